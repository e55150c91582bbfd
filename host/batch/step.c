/* Stepping a batch. A task of the pool is one world's whole frame, so the world stays in one core's
 * cache, and a frame that it must repeat holds up no other. */
#include <stdatomic.h>

#include "base/system.h"
#include "batch/batch.h"
#include "sim/step/step.h"

uint32_t baize_batch_preroll_frames(const BaizeBatch *batch)
{
    uint32_t most = 0;
    for (uint32_t g = 0; g < baize_batch_world_count(batch); ++g) {
        const BaizeWorld *world = batch->groups.items[g].world;
        if (!world->not_finite && world->info.preroll_frames > most) {
            most = world->info.preroll_frames;
        }
    }
    return most;
}

static void begin_frame(BaizeBatch *batch)
{
    bool is_preroll = baize_batch_preroll_frames(batch) > 0;
    for (size_t g = 0; g < batch->groups.count; ++g) {
        Group *group = &batch->groups.items[g];
        group->is_due = !is_preroll || group->world->info.preroll_frames > 0;
        group->status = BAIZE_OK;
        group->seconds = 0;
    }
    batch->is_in_frame = true;
}

typedef struct Slice {
    double seconds;
    double deadline;
    atomic_bool has_begun; /* Some world has run a substep, so the call has made progress. */
} Slice;

static BaizeStatus run_frame(Group *group, const Slice *slice, BaizeError *error)
{
    /* Frames that fit in a slice are not worth waiting for a device in. */
    bool waits = slice->seconds < (group->frame_seconds > 0 ? group->frame_seconds : HUGE_VAL);
    bool is_done = false;
    double start = system_seconds();
    TRY(step_until(group->world, slice->deadline, waits, &is_done, error));
    group->seconds += system_seconds() - start;
    group->frame_seconds = is_done ? group->seconds : group->frame_seconds;
    group->is_due = !is_done;
    return is_done ? group_keep_start(group, error) : BAIZE_OK;
}

/* A failure waits in the group until the others have finished the frame. */
static BaizeStatus step_group(BaizeBatch *batch, uint32_t index, void *context, BaizeError *error)
{
    (void)error;
    Slice *slice = context;
    Group *group = &batch->groups.items[index];
    if (group->is_due &&
        !(atomic_exchange(&slice->has_begun, true) && system_seconds() >= slice->deadline)) {
        group->status = run_frame(group, slice, &group->error);
        group->is_due = group->is_due && group->status == BAIZE_OK;
    }
    return BAIZE_OK;
}

static BaizeStatus report_failure(const BaizeBatch *batch, BaizeError *error)
{
    for (uint32_t g = 0; g < batch->groups.count; ++g) {
        const Group *group = &batch->groups.items[g];
        if (group->status != BAIZE_OK) {
            error_set(error, group->status, group->error.key, "%s", group->error.message);
            return group_fail(batch, g, group->status, error);
        }
        TRY(group_check_members(batch, g, error));
    }
    return BAIZE_OK;
}

BaizeStatus baize_batch_step_for(BaizeBatch *batch, double seconds, bool *is_done,
                                 BaizeError *error)
{
    REQUIRE(is_done, error);
    *is_done = false;
    REQUIRE(batch, error);
    if (!(seconds >= 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "seconds is %g; use 0 or more", seconds);
    }
    if (!batch->is_in_frame) {
        begin_frame(batch);
    }
    Slice slice = {.seconds = seconds, .deadline = system_seconds() + seconds};
    TRY(batch_run(batch, NULL, step_group, &slice, error));
    for (size_t g = 0; g < batch->groups.count; ++g) {
        if (batch->groups.items[g].is_due) {
            return BAIZE_OK;
        }
    }
    batch->is_in_frame = false;
    *is_done = true;
    return report_failure(batch, error);
}

BaizeStatus baize_batch_step(BaizeBatch *batch, BaizeError *error)
{
    REQUIRE(batch, error);
    bool is_done = false;
    return baize_batch_step_for(batch, HUGE_VAL, &is_done, error);
}
