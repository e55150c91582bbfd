/* The host's side of the contact pair lists: rebuilding them, and growing their buffers. They are
 * rebuilt at the start of each frame, so they are not state. */
#pragma once

#include "sim/state/world.h"

/* Allocates the lists, if the world has contact between triangles. */
BaizeStatus pair_lists_create(BaizeWorld *world, BaizeError *error);
/* Runs collision detection from scratch, unless world->has_pair_lists is set. */
BaizeStatus pair_lists_rebuild(BaizeWorld *world, BaizeError *error);
/* Sets *has_overflowed if this attempt at the frame lacks pairs, and so will be made again. */
BaizeStatus pair_lists_note_overflow(BaizeWorld *world, bool *has_overflowed, BaizeError *error);
/* At the end of a frame: invalidates the lists. On overflow, grows them and sets *again. */
BaizeStatus pair_lists_check_capacity(BaizeWorld *world, bool *again, BaizeError *error);
