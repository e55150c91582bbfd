/* Draws the picture of draw data, for a window or a file alike. */
#pragma once

#include "draw/depth_map.h"
#include "draw/meshes/facet_mesh.h"
#include "draw/meshes/primitive_mesh.h"
#include "draw/meshes/stroke_mesh.h"
#include "draw/meshes/wire_mesh.h"
#include "draw/picture.h"

typedef struct Shadows {
    DepthMap sun_map; /* Both are made when first needed. */
    DepthMap sky_map;
    uint64_t revision; /* of the draw data that they hold */
    uint64_t aim_revision;
} Shadows;

/* All of it lasts as long as the context. */
typedef struct Renderer {
    Programs programs;
    Target target;
    PrimitiveMesh primitive_mesh;
    FacetMesh facet_mesh;
    WireMesh wire_mesh;
    StrokeMesh stroke_mesh;
    GLuint numerals;
    GLuint uniforms; /* the uniform buffer */
    GLuint no_array; /* for shaders with no inputs */
    Shadows shadows[MAX_WORLDS];
} Renderer;

/* Rows of a picture, from the bottom. */
typedef struct Band {
    int first_row;
    int rows;
    bool is_draft; /* quicker: no antialiasing, and grainy shadows */
} Band;

BaizeStatus renderer_open(Renderer *renderer, BaizeError *error);

/* Leaves the picture in the target's finished framebuffer, bound for text to be drawn over it. */
BaizeStatus renderer_draw(Renderer *renderer, const Picture *picture, BaizeError *error);

/* The same, one band of rows at a time. The draft and fine framebuffers keep their contents, so
 * either can be shown again. */
BaizeStatus renderer_draw_band(Renderer *renderer, const Picture *picture, Band band,
                               BaizeError *error);
void renderer_show(const Renderer *renderer, bool is_draft);
