/* Finding the edges that pass through triangles, and the triangles that reach into shapes. */
#pragma once

#include "backend/buffers.h"
#include "baize/crossings.h"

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

/* Likewise: the cloth's triangles that reach into a collider that is no mesh, as it is posed. */
void crossings_find_in_shape(const BaizeMeshDef *triangles, const Collider *shape, int32_t collider,
                             Crossings *found);

/* Whether a triangle counts as that. If so, *point is within both. */
bool crosses_shape(const Collider *shape, const double *const corners[3], double point[3]);
