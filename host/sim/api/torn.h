/* Reading cloth that has torn, whose particles are no longer only its vertices. */
#pragma once

#include "sim/state/world.h"

/* The positions of all slots, and the triangles' links. The caller frees both, also
 * after a failure. */
typedef struct Torn {
    double *positions;
    int *links;
} Torn;
BaizeStatus torn_read(BaizeWorld *world, Torn *torn, BaizeError *error);
/* Of a cloth that can tear. With `velocities`, the mesh has those in place of its positions. */
BaizeStatus torn_mesh_read(BaizeWorld *world, uint32_t cloth, bool velocities, BaizeMesh **mesh,
                           BaizeError *error);
