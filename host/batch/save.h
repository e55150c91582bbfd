/* Members' checkpoints. */
#pragma once

#include "batch/batch.h"
#include "io/checkpoint/checkpoint.h"

/* A member's place in a snapshot of its world. */
typedef struct Place {
    BaizeWorld *world;
    BaizeSnapshot *snapshot;
    uint32_t index; /* of its scene in the world */
    const BaizeScene *scene;
} Place;

/* checkpoint_encode and checkpoint_decode, for that one scene. */
BaizeStatus place_encode(Place place, void **bytes, size_t *size, BaizeError *error);
BaizeStatus place_decode(const BaizeCheckpoint *checkpoint, Place place, History *history,
                         BaizeError *error);
