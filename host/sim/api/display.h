/* Displays: running the kernel that writes a viewer's vertex buffer. */
#pragma once

#include "sim/state/world.h"

/* Fails if the world is NULL, or was created without BaizeWorldDef.display. */
BaizeStatus world_require_display(const BaizeWorld *world, BaizeError *error);
