/* Dropping what the solver remembers of particles that the host has moved or sped up. */
#pragma once

#include "sim/state/world.h"

/* `is_changed` has a flag for each slot. With `have_jumped` the particles have new positions, and
 * otherwise only new velocities. The state of all other particles keeps its bits. */
BaizeStatus forget_history(BaizeWorld *world, const bool *is_changed, bool have_jumped,
                           BaizeError *error);
