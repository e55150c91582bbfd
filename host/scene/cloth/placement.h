/* Where a cloth's vertices start, worked out one at a time so that a grid needs no array. */
#pragma once

#include "baize/scene.h"
#include "base/maths.h"

typedef struct Placement {
    const BaizeClothDef *cloth;
    Rotation rotation;
} Placement;

Placement placement_of(const BaizeClothDef *cloth);

/* In world space. */
void placement_vertex(const Placement *placement, uint32_t vertex, double position[3]);
