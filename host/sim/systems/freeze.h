/* Skipping the work of sleeping cloth. For the length of a frame, sleeping blocks are frozen
 * (pinned), and the tasks that cover only those are skipped. The lists of awake tasks follow the
 * model's full lists in the task buffers. sleep.h decides which blocks sleep. */
#pragma once

#include "sim/state/world.h"

/* Copies the model's tasks. Call it before the model's buffers are moved to the back end. */
BaizeStatus sleep_create(BaizeWorld *world, BaizeError *error);
void sleep_free(Sleep *sleep);
/* Whether a block has been at rest for long enough to sleep. */
bool block_sleeps(const BaizeWorld *world, int block);
/* Freezes the sleeping blocks and updates the task lists, unless they are frozen already. */
BaizeStatus sleep_freeze(BaizeWorld *world, BaizeError *error);
/* Gives frozen particles their masses back, if there are any. Call it before reading masses. */
BaizeStatus sleep_thaw(BaizeWorld *world, BaizeError *error);
