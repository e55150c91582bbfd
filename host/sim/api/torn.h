/* Reading torn cloth, which has more particles than vertices. */
#pragma once

#include "sim/state/world.h"

typedef struct Torn {
    double *positions; /* x, y, z for every slot */
    int *links;        /* a copy of triangle_links */
} Torn;

/* Reads the positions and the current topology. Call torn_free even after a failure. */
BaizeStatus torn_read(BaizeWorld *world, Torn *torn, BaizeError *error);
void torn_free(Torn *torn);
/* Builds the current mesh of a tearable cloth. With `velocities`, those replace its positions. */
BaizeStatus torn_mesh_read(BaizeWorld *world, uint32_t cloth, bool velocities, BaizeMesh **mesh,
                           BaizeError *error);
