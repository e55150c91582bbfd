/* The host's part in the lists of contact pairs: having them made anew, and finding them room.
 *
 * They are made anew as each frame starts, so they are no part of the state. */
#pragma once

#include "sim/state/world.h"

BaizeStatus pair_lists_create(BaizeWorld *world, BaizeError *error);
/* It does nothing while the world has_lists. */
BaizeStatus pair_lists_rebuild(BaizeWorld *world, BaizeError *error);
/* At a frame's end. If they overflowed, it sets *overflowed, and there is more room now. */
BaizeStatus pair_lists_check_capacity(BaizeWorld *world, bool *overflowed, BaizeError *error);
