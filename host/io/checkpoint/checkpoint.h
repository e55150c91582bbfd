/* Checkpoints in memory, for batches. */
#pragma once

#include "baize/checkpoint.h"
#include "io/checkpoint/sections.h"

/* Gives the bytes that baize_world_save would write, for the caller to free. */
BaizeStatus checkpoint_encode(BaizeWorld *world, void **bytes, size_t *size, BaizeError *error);
/* Reads a checkpoint over a snapshot of the world from before any tear. The world is unchanged. */
BaizeStatus checkpoint_decode(const BaizeCheckpoint *checkpoint, BaizeWorld *world,
                              BaizeSnapshot *snapshot, History *history, BaizeError *error);
