/* Records: see ../layout.h. What a viewer is shown, and what its hand holds. */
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
    int source; /* a slot; or if negative, ~source is where triangle_links has one */
    int tile;
    int others[2]; /* With `lod`, the slots of its triangle's other corners; or else -1. */
} Shown;

/* Where a vertex is on its triangle: see display/lod_vertex.h. */
typedef struct DetailReals {
    Real along[2]; /* the edges from the first corner */
    Real height;
} DetailReals;

typedef struct Grabbed {
    int cloth;
    int slot; /* -1 if none */
} Grabbed;

#define GRABBED_PER_TASK 256
#define MAX_GRABBED 4096
