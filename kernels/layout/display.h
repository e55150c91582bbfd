/* Records for display vertices and the mouse joint. kernels/layout.h has the conventions. */
#pragma once

/* BaizeDisplayVertex. It is in float on every back end. */
typedef struct DisplayVertex {
    float position[3];
    float normal[3];
    float strain;
    float speed;
    float contact;
    float tile;
} DisplayVertex;

/* Where a DisplayVertex comes from. */
typedef struct Shown {
    int cloth;
    int source; /* a slot; if negative, ~source is the index of one in triangle_links */
    int tile;
    int others[2]; /* With `lod`, the slots of its triangle's other corners; or else -1. */
} Shown;

/* A detail vertex's coordinates on its coarse triangle: see kernels/display/lod_vertex.h. */
typedef struct DetailReals {
    Real along[2]; /* along the two edges from the first corner */
    Real height;
} DetailReals;

typedef struct Grabbed {
    int cloth;
    int slot; /* -1 if none */
} Grabbed;

#define GRABBED_PER_TASK 256
#define MAX_GRABBED 4096
