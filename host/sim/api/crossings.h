/* Counting a world's crossings, scene by scene. */
#pragma once

#include "sim/state/world.h"

/* Sets start_crossings, and warns of each scene that has any. */
BaizeStatus crossings_count_start(BaizeWorld *world, BaizeError *error);
