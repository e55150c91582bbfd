/* A scene's cloths as triangles to draw. Nothing here changes while the scene runs. */
#pragma once

#include "baize/scene.h"

#include "stage/geometry/vectors.h"

/* A vertex with one of its UVs: a vertex on a UV seam has several corners. */
typedef struct Corner {
    uint32_t vertex; /* among the display's */
    float uv[2];
    uint32_t origin; /* among the scene's: the same, unless its cloth can tear */
} Corner;

/* 8-bit RGB, top row first. */
typedef struct Image {
    unsigned char *pixels;
    int width;
    int height;
} Image;

/* One cloth. */
typedef struct Submesh {
    size_t first_index;
    size_t index_count;
    vec3s color;
    vec2s squares; /* of the checker, along u and v */
    float cell;    /* m: a typical edge */
    float tear;    /* the strain at which its yarns part; 0 if they never do */
    bool is_net;   /* under a pocket. Its UVs are from its lowest point, in its own radii. */
    Image texture; /* no pixels if there is none */
} Submesh;

typedef struct Surface {
    uint32_t vertex_count;
    uint32_t display_count;
    vec3s *rest; /* where each vertex starts */
    Corner *corners;
    size_t corner_count;
    uint32_t *indices; /* three corners for each triangle */
    size_t index_count;
    Submesh *submeshes;
    uint32_t submesh_count;
} Surface;

/* Start with it zeroed, and free it even after a failure. */
BaizeStatus surface_build(Surface *surface, const BaizeScene *scene, BaizeError *error);
void surface_free(Surface *surface);

/* Whether baize_scene_add_nets made it. */
bool surface_is_net(const BaizeScene *scene, const BaizeClothDef *cloth);
