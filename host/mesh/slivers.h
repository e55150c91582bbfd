/* Removes slivers by edge collapse: triangles that are thin for their length, and far thinner than
 * most of the mesh. A needle loses its short edge, and a cap its obtuse corner. */
#pragma once

#include "mesh/edge_collapse.h"

/* No collapse moves the surface, its boundary or a line of labelled vertices by over `tolerance`.
 * With `welds_only`, no collapsed edge is longer than that. */
BaizeStatus collapse_slivers(Decimation *mesh, double tolerance, bool welds_only,
                             BaizeError *error);
