/* The public API for snapshots. */
#include <stdlib.h>

#include "sim/step/rewind.h"
#include "sim/systems/events.h"
#include "sim/systems/faults.h"
#include "sim/systems/freeze.h"

BaizeStatus baize_world_snapshot(BaizeWorld *world, BaizeSnapshot **snapshot, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(snapshot, error);
    TRY(sleep_thaw(world, error));
    if (*snapshot != NULL) {
        return snapshot_fill(world, *snapshot, error);
    }
    BaizeSnapshot *made = calloc(1, sizeof *made);
    BaizeStatus status = made != NULL ? snapshot_fill(world, made, error) : FAIL_MEMORY(error);
    if (status != BAIZE_OK) {
        baize_snapshot_destroy(made);
        return status;
    }
    *snapshot = made;
    return BAIZE_OK;
}

BaizeStatus baize_world_restore(BaizeWorld *world, const BaizeSnapshot *snapshot, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(snapshot, error);
    if (snapshot->scenes != world->identity.hash) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the snapshot is of another scene");
    }
    if (snapshot->real_bytes != world->backend->machine.real_bytes) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "the snapshot is from a back end of another precision");
    }
    world->rest_monitor.is_on = false;
    world->sleep.wake_retries = 0;
    TRY(faults_clear_scratch(world, error));
    TRY(rewind_to(world, snapshot, error));
    TRY(events_reset(world, error));
    /* A state that is not finite may be restored, so that it can be inspected. */
    BaizeStatus status = world_check_finite(world, error);
    return status == BAIZE_NOT_FINITE ? BAIZE_OK : status;
}

uint64_t baize_snapshot_bytes(const BaizeSnapshot *snapshot)
{
    return snapshot != NULL ? sizeof *snapshot + snapshot->bytes.count : 0;
}

void baize_snapshot_destroy(BaizeSnapshot *snapshot)
{
    if (snapshot != NULL) {
        free(snapshot->bytes.items);
        host_state_free(&snapshot->host_state);
        free(snapshot);
    }
}
