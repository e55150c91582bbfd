/* The preroll: frames before frame 0, in which cloth settles. Kernels get a negative frame
 * number, at which paths, caches and gusts stand still. Balls are fixed in place. */
#pragma once

#include "sim/state/world.h"

/* Starts the preroll, if the scenes have one. Call it once the world is otherwise complete. */
BaizeStatus preroll_begin(BaizeWorld *world, BaizeError *error);
/* Ends the preroll: gives the balls their initial velocities, and starts the paths. */
BaizeStatus preroll_end(BaizeWorld *world, BaizeError *error);
