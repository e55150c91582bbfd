/* What an OBJ file says of seams. */
#pragma once

#include "mesh/mesh.h"

/* Gives a mesh a stitch for each of these edges that no face has, once. It reorders them. */
BaizeStatus mesh_stitch_loose_edges(BaizeMesh *mesh, BaizeStitch *edges, size_t count,
                                    BaizeError *error);
