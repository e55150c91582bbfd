/* Making a mesh of triangles coarser, by merging the ends of its short edges. It keeps its
 * outline's corners. */
#pragma once

#include "mesh/edge_collapse.h"

/* Leaves edges of about `length`. */
BaizeStatus decimate(Decimation *mesh, double length, BaizeError *error);
