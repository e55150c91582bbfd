/* Reaction forces and torques on colliders and pins, which kernels sum in fixed point over each
 * frame. */
#pragma once

#include "sim/state/world.h"

/* Moves the device's sums into world->forces, or zeroes both if `keeps_sums` is false. */
BaizeStatus forces_collect(BaizeWorld *world, bool keeps_sums, BaizeError *error);
