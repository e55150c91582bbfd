/* Whether a triangle reaches into an analytic collider. */
#pragma once

#include "mesh/crossings.h"
#include "scene/colliders/shapes.h"

/* The surface is taken to be `margin` further out; a box keeps its sharp edges. If they overlap,
 * *point is a point that they have in common. Nothing overlaps a table or a mesh collider. */
bool triangle_overlaps(const Collider *collider, const Vec3 corners[3], double margin, Vec3 *point);

/* Whether a triangle reaches in far enough to count as a crossing. If so, *point is within both. */
bool crosses_shape(const Collider *shape, const double *const corners[3], double point[3]);

/* Adds the cloth's triangles that do, as crossings_find adds those of its edges. */
void crossings_find_in_shape(const BaizeMeshDef *triangles, const Collider *shape, int32_t collider,
                             Crossings *found);
