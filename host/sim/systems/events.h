/* Taking a frame's events from the device. If they did not fit, the frame is run again. */
#pragma once

#include "sim/state/world.h"

/* The first forgets all events so far. */
BaizeStatus events_reset(BaizeWorld *world, BaizeError *error);
/* At a frame's end, as pair_lists_check_capacity. It keeps no events once *overflowed is set. */
BaizeStatus events_collect(BaizeWorld *world, bool *overflowed, BaizeError *error);
void events_free(EventLog *log);
