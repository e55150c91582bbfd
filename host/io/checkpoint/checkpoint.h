/* Checkpoints in memory, for batches. */
#pragma once

#include "baize/checkpoint.h"
#include "io/checkpoint/sections.h"

/* What a checkpoint holds: one scene of a world, or all of them. Its file is that of a world that
 * has only those. */
typedef struct CheckpointScope {
    BaizeWorld *world;
    const StateOrder *order;
    const Identity *identity; /* of the order's scenes */
    BaizeSnapshot *snapshot;  /* of the world */
} CheckpointScope;

/* Gives the bytes that baize_world_save would write, for the caller to free. */
BaizeStatus checkpoint_encode(CheckpointScope scope, void **bytes, size_t *size, BaizeError *error);
/* Reads a checkpoint into the snapshot, in which its scenes must not have torn yet. The world is
 * unchanged. */
BaizeStatus checkpoint_decode(const BaizeCheckpoint *checkpoint, CheckpointScope scope,
                              History *history, BaizeError *error);
