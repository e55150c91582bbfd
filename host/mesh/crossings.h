/* Finding the edges that pass through triangles. */
#pragma once

#include "baize/crossings.h"

/* m. It is far under any cloth's thickness, and over what rounding moves a vertex by. */
#define TOUCHING 1e-6

/* The count so far, and the first `capacity` of those counted. */
typedef struct Crossings {
    BaizeCrossing *places;
    size_t capacity;
    uint64_t count;
    uint32_t first_fixed; /* The vertices from here on are of mesh colliders, which may cross each
                             other. */
} Crossings;

/* Of a public function's arguments. */
BaizeStatus crossings_check_room(const Crossings *found, const uint64_t *count, BaizeError *error);

/* Adds to `found`. `triangles` has finite positions, and no face_starts. */
BaizeStatus crossings_find(const BaizeMeshDef *triangles, Crossings *found, BaizeError *error);
