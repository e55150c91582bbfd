/* The inputs of one rendered picture. */
#pragma once

#include "draw/camera.h"
#include "draw/draw_data.h"
#include "draw/draw_options.h"
#include "gl/target.h"
#include "stage/aim.h"

typedef struct Picture {
    const DrawData *draw_data; /* may be closed, which leaves the backdrop */
    const DrawOptions *draw_options;
    const Camera *camera;
    const Aim *aim; /* may be NULL */
    Size size;
    float zoom; /* pixels to a point, for marks and text */
} Picture;

/* The sides of a comparison share the width. */
int picture_side_width(const Picture *picture);
float picture_aspect(const Picture *picture);
/* 0 if it has no aim. */
uint64_t picture_aim_revision(const Picture *picture);
/* The camera that it starts with. */
Camera picture_home(const Picture *picture);
/* The scene's own camera, or a default that fits it into this aspect ratio. */
Camera default_camera(const DrawData *draw_data, float aspect);
