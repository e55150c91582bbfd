/* Eases a camera to its goal, on a critically damped spring. */
#pragma once

#include "draw/camera.h"

enum {
    GLIDE_AXES = 7 /* the numbers of a Camera */
};

/* Zeroed, it has no camera yet, and takes its first goal at once. */
typedef struct Glide {
    Camera camera; /* where it has got to; exactly the goal, once it has arrived */
    double values[GLIDE_AXES];
    double speeds[GLIDE_AXES];
    double time_ms; /* of those */
    bool has_camera;
    bool is_moving;
} Glide;

/* The goal may differ from one call to the next. */
void glide_follow(Glide *glide, const Camera *goal, double now_ms);
/* Takes whole turns out of the way to a goal. The picture stays the same. */
void glide_unwind(Glide *glide, const Camera *goal);
