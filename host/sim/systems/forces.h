/* The forces on colliders and pins, frame by frame. */
#pragma once

#include "sim/state/world.h"

/* Takes the frame's sums from the device; or with `keeping` false, throws
 * them away. */
BaizeStatus forces_collect(BaizeWorld *world, bool keeps_sums, BaizeError *error);
