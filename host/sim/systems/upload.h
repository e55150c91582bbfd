/* Writing a host state to the device. */
#pragma once

#include "sim/state/world.h"

BaizeStatus upload_substeps(BaizeWorld *world, BaizeError *error);
/* The first is enough if no more has changed than paths or the
 * weather. */
BaizeStatus upload_host_state(BaizeWorld *world, BaizeError *error);
BaizeStatus upload_pins(BaizeWorld *world, BaizeError *error);
