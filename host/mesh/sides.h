/* What the sides of a mesh's triangles are to its edges. */
#pragma once

#include "base/array.h"

/* Per corner, for the side that leaves it. Zeroed, it is empty. */
typedef struct Sides {
    ARRAY(bool) leads; /* It stands for its edge, as just one of them does. */
    /* RIM_OPEN if it is alone, RIM_NONE if just one other runs back along it, or RIM_TANGLED. */
    ARRAY(char) rims;
} Sides;

/* `sides` needs freeing also after a failure. */
BaizeStatus sides_survey(const uint32_t *corners, uint32_t triangles, uint32_t vertices,
                         Sides *sides, BaizeError *error);
void sides_free(Sides *sides);
