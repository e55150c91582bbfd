/* The frames before frame 0. They are made like any other, but kernels get a negative frame, at
 * which paths, caches and gusts stand still. Balls stand too, and nothing can move them. */
#pragma once

#include "sim/state/world.h"

/* The first is the last of making a world. */
BaizeStatus preroll_begin(BaizeWorld *world, BaizeError *error);
/* Sets the balls and the paths going. */
BaizeStatus preroll_end(BaizeWorld *world, BaizeError *error);
