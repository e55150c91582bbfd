#include "stage/history.h"

#include "base/error.h"

BaizeStatus history_begin(History *history, BaizeWorld *world, uint64_t bytes, BaizeError *error)
{
    history_free(history);
    TRY(baize_world_snapshot(world, &history->start, error));
    uint64_t frames = bytes / baize_snapshot_bytes(history->start);
    history->capacity = frames < HISTORY_LIMIT ? (uint32_t)frames : HISTORY_LIMIT;
    return baize_world_info(world)->substep == 0 ? history_record(history, world, error) : BAIZE_OK;
}

BaizeStatus history_record(History *history, BaizeWorld *world, BaizeError *error)
{
    if (history->capacity == 0) {
        return BAIZE_OK;
    }
    uint32_t frame = baize_world_info(world)->frame;
    if (frame < history->first || frame > history->first + history->count) {
        history->first = frame;
    }
    /* The slot is given up first, so that a failure leaves only whole frames. */
    history->first += frame - history->first == history->capacity;
    history->count = frame - history->first;
    TRY(baize_world_snapshot(world, &history->ring[frame % history->capacity], error));
    ++history->count;
    return BAIZE_OK;
}

BaizeStatus history_seek(History *history, BaizeWorld *world, uint32_t frame, BaizeError *error)
{
    return baize_world_restore(world, history->ring[frame % history->capacity], error);
}

BaizeStatus history_restart(History *history, BaizeWorld *world, BaizeError *error)
{
    TRY(baize_world_restore(world, history->start, error));
    return history_record(history, world, error);
}

void history_free(History *history)
{
    baize_snapshot_destroy(history->start);
    for (uint32_t i = 0; i < history->capacity; ++i) {
        baize_snapshot_destroy(history->ring[i]);
    }
    *history = (History){0};
}
