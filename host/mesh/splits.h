/* Finds where an exporter has cut a surface open, as it does along UV seams and hard edges.
 *
 * Coincident vertices are not enough, since panels and layers touch too. A split shows as open
 * sides that lie on each other, and whose faces carry on from one another:
 *
 *     ----o o----         o----------         ----o
 *                         o----------              \
 *     ----o o----                                   o o----
 *
 *       a split        layers, seen edge on      a touching corner
 */
#pragma once

#include "mesh/weld.h"

/* Lets the caller forbid welding two coincident vertices. */
typedef bool MayJoin(const void *context, uint32_t a, uint32_t b);

/* The welds that close the splits. A mesh that has none gets none, whatever its defects. */
BaizeStatus splits_find(const BaizeMeshDef *mesh, MayJoin *may_join, const void *context,
                        Welds *welds, BaizeError *error);
