/* Sleeping. A sleep block that has lain calm and undisturbed for long enough is frozen while a
 * frame lasts, and the tasks that have nothing else are left out. If something that moved in the
 * frame may have touched it, it wakes, and the frame is made again. Between frames nothing is
 * frozen. */
#pragma once

#include "sim/state/world.h"

/* Particles that are asleep. The second brings the world's info up to date. */
uint32_t sleep_count_scene(const BaizeWorld *world, size_t scene);
void sleep_count(BaizeWorld *world);
void sleep_wake_scene(BaizeWorld *world, size_t scene);
/* Wakes the cloths that pins or a hand will disturb. */
void sleep_begin_frame(BaizeWorld *world);
/* At a frame's end. If it sets *again, the world's `start` has had some sleep blocks woken. */
BaizeStatus sleep_review(BaizeWorld *world, bool *again, BaizeError *error);
