/* Running the kernel that writes vertices for a viewer. */
#pragma once

#include "sim/state/world.h"

BaizeStatus world_require_display(const BaizeWorld *world, BaizeError *error);
