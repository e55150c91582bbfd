/* Snapshots of one world: its start, and a ring of its latest frames. */
#pragma once

#include "baize/world.h"

enum {
    HISTORY_LIMIT = 1200
};

/* Zeroed, it keeps nothing. */
typedef struct History {
    BaizeSnapshot *start;
    BaizeSnapshot *ring[HISTORY_LIMIT]; /* frame f is at f % capacity */
    uint32_t capacity;
    uint32_t first; /* It holds frames first to first + count - 1. */
    uint32_t count;
} History;

/* Forgets everything, and starts from the world as it is. The ring may take `bytes`. */
BaizeStatus history_begin(History *history, BaizeWorld *world, uint64_t bytes, BaizeError *error);
/* Call at the end of a frame. Any later frames are forgotten: they may no longer follow. */
BaizeStatus history_record(History *history, BaizeWorld *world, BaizeError *error);
/* The frame must be in the ring. */
BaizeStatus history_seek(History *history, BaizeWorld *world, uint32_t frame, BaizeError *error);
BaizeStatus history_restart(History *history, BaizeWorld *world, BaizeError *error);
void history_free(History *history);
