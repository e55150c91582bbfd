/* Classifies a triangle mesh's half-edges as boundary, manifold, or non-manifold or miswound. */
#pragma once

#include "base/array.h"

/* Per corner, for the half-edge that leaves it. Zeroed, it is empty. */
typedef struct Sides {
    ARRAY(bool) leads; /* true for exactly one half-edge of each edge */
    /* RIM_OPEN on the boundary, RIM_NONE with exactly one opposite twin, or else RIM_TANGLED. */
    ARRAY(char) rims;
} Sides;

/* Free `sides` even after a failure. */
BaizeStatus sides_survey(const uint32_t *corners, uint32_t triangles, uint32_t vertices,
                         Sides *sides, BaizeError *error);
void sides_free(Sides *sides);
