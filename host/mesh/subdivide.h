/* Linear (midpoint) subdivision, which refines a mesh without smoothing it. */
#pragma once

#include "mesh/mesh.h"

/* Replaces *mesh with one that has four times the corners, which must fit 32 bits. Its vertices are
 * the old ones, then the middles of edges in the order of their ends, then the centres of the faces
 * that are not triangles. On failure, *mesh is as it was. */
BaizeStatus mesh_subdivide(BaizeMesh **mesh, BaizeError *error);
