/* Freezing the sleep blocks that sleep, and leaving out the tasks that have only those. The tasks
 * that are left follow the model's own in their buffers. */
#pragma once

#include "sim/state/world.h"

bool block_sleeps(const BaizeWorld *world, int block);
/* The first comes before the model's buffers are handed over. */
BaizeStatus sleep_create(BaizeWorld *world, BaizeError *error);
void sleep_free(Sleep *sleep);
/* Each does nothing if it has been done. */
BaizeStatus sleep_freeze(BaizeWorld *world, BaizeError *error);
BaizeStatus sleep_thaw(BaizeWorld *world, BaizeError *error);
