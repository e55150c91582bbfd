/* Taking the slivers out of a mesh of triangles: those that are thin for their length, and far
 * thinner than most of the mesh. A needle loses its short edge, and a cap its blunt corner. */
#pragma once

#include "mesh/edge_collapse.h"

/* No collapse moves the surface, its outline or a line of labelled vertices by over `tolerance`.
 * With `only_welds`, none joins vertices that are farther apart than that. */
BaizeStatus collapse_slivers(Decimation *mesh, double tolerance, bool only_welds,
                             BaizeError *error);
