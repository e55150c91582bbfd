/* The ball event log: reading a frame's events from the device, in a deterministic order. */
#pragma once

#include "sim/state/world.h"

/* Discards all events, and invalidates world->frame_start. */
BaizeStatus events_reset(BaizeWorld *world, BaizeError *error);
/* Reads the events at the end of a frame. If they did not fit, it grows the buffer and sets *again.
 * Whenever *again is set, it discards them, since the frame will be repeated. */
BaizeStatus events_collect(BaizeWorld *world, bool *again, BaizeError *error);
void events_free(EventLog *log);
