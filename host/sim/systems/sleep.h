/* Sleeping (docs/adaptive.md). A block of particles sleeps once it has been at rest, with nothing
 * moving near it, for long enough. After each frame, the bounding boxes of sleeping blocks are
 * tested against those of everything that moved. A block that may have been touched wakes, and the
 * frame is repeated. freeze.h skips the work of the sleeping blocks. */
#pragma once

#include "sim/state/world.h"

/* The number of sleeping particles in a scene. */
uint32_t sleep_count_scene(const BaizeWorld *world, size_t scene);
/* Updates info.sleeping_particles. */
void sleep_count(BaizeWorld *world);
void sleep_wake_scene(BaizeWorld *world, size_t scene);
/* Wakes the cloths that pins, seams or the mouse joint will move in this frame. */
void sleep_begin_frame(BaizeWorld *world);
/* Updates the sleep timers at the end of a frame. If a sleeping block was touched, it wakes that
 * block in world->frame_start and sets *again. */
BaizeStatus sleep_review(BaizeWorld *world, bool *again, BaizeError *error);
