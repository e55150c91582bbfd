/* Turns an OBJ file's loose edges into stitches. */
#pragma once

#include "mesh/mesh.h"

/* Adds one stitch for each distinct edge that belongs to no face. Reorders `edges`. */
BaizeStatus mesh_stitch_loose_edges(BaizeMesh *mesh, BaizeStitch *edges, size_t count,
                                    BaizeError *error);
