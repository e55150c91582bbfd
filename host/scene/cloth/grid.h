/* The mesh of a grid. */
#pragma once

#include "baize/mesh.h"

/* Everything but the positions. Corners go counter-clockwise as seen from +y:
 *
 *     0 -- 3    -> +x
 *     |    |
 *     1 -- 2
 *     v +z
 */
BaizeStatus grid_topology(uint32_t columns, uint32_t rows, BaizeMesh **mesh, BaizeError *error);
