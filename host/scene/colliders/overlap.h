/* Whether a triangle reaches into a plane, a box, a capsule or a sphere. */
#pragma once

#include "backend/buffers.h"
#include "backend/host_lanes.h"

/* The surface is taken to be `margin` further out; a box keeps its sharp edges. If they overlap,
 * *point is a point that they have in common. Nothing overlaps a collider of another shape. */
bool triangle_overlaps(const Collider *collider, const Vec3 corners[3], double margin, Vec3 *point);
