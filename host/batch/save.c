#include "batch/save.h"

#include <stdlib.h>

#include "sim/systems/faults.h"

typedef struct MemberScope {
    CheckpointScope scope;
    StateOrder order;
    Identity identity;
} MemberScope;

/* Free own->order even after a failure. */
static BaizeStatus scope_open(Place place, MemberScope *own, BaizeError *error)
{
    BaizeWorld *world = place.world;
    own->order = (StateOrder){0};
    if (!world->is_shared) {
        own->scope = (CheckpointScope){world, &world->order, &world->identity, place.snapshot};
        return BAIZE_OK;
    }
    own->scope = (CheckpointScope){world, &own->order, &own->identity, place.snapshot};
    own->identity = (Identity){0};
    identity_add(&own->identity, place.scene);
    return state_order_create(world, place.index, &own->order, error);
}

BaizeStatus place_encode(Place place, void **bytes, size_t *size, BaizeError *error)
{
    TRY(scene_check_finite(place.world, place.index, error));
    MemberScope own;
    BaizeStatus status = scope_open(place, &own, error);
    status = status == BAIZE_OK ? checkpoint_encode(own.scope, bytes, size, error) : status;
    state_order_free(&own.order);
    return status;
}

BaizeStatus place_decode(const BaizeCheckpoint *checkpoint, Place place, History *history,
                         BaizeError *error)
{
    MemberScope own;
    BaizeStatus status = scope_open(place, &own, error);
    status = status == BAIZE_OK ? checkpoint_decode(checkpoint, own.scope, history, error) : status;
    state_order_free(&own.order);
    return status;
}

/* The arguments of baize_batch_save_members. */
typedef struct Saving {
    Selection selection;
    void **bytes;
    size_t *sizes;
} Saving;

/* One snapshot serves all members of a world, since taking it reads the whole device. */
static BaizeStatus save_group(BaizeBatch *batch, uint32_t group, void *context, BaizeError *error)
{
    const Saving *saving = context;
    Place place = {.world = batch->groups.items[group].world};
    BaizeStatus status = baize_world_snapshot(place.world, &place.snapshot, error);
    for (; status == BAIZE_OK && place.index < batch->group_size; ++place.index) {
        uint32_t member = group * batch->group_size + place.index;
        uint32_t i = saving->selection.positions.items[member];
        place.scene = batch->scenes.items[member];
        if (i != NOT_SELECTED) {
            status = place_encode(place, &saving->bytes[i], &saving->sizes[i], error);
            status = member_fail(batch, member, status, error);
        }
    }
    baize_snapshot_destroy(place.snapshot);
    return status;
}

BaizeStatus baize_batch_save_members(BaizeBatch *batch, const uint32_t *members, uint32_t count,
                                     void **bytes, size_t *sizes, BaizeError *error)
{
    REQUIRE(batch, error);
    for (uint32_t i = 0; i < count; ++i) {
        REQUIRE(bytes, error);
        REQUIRE(sizes, error);
        bytes[i] = NULL;
        sizes[i] = 0;
    }
    if (batch->is_in_frame || baize_batch_preroll_frames(batch) > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the batch is in %s; step it to the end of that",
                    batch->is_in_frame ? "the middle of a frame" : "its preroll");
    }
    Saving saving = {.bytes = bytes, .sizes = sizes};
    BaizeStatus status = selection_create(batch, members, count, &saving.selection, error);
    if (status == BAIZE_OK) {
        status = batch_run(batch, &saving.selection, save_group, &saving, error);
    }
    selection_free(&saving.selection);
    for (uint32_t i = 0; status != BAIZE_OK && i < count; ++i) {
        free(bytes[i]);
        bytes[i] = NULL;
        sizes[i] = 0;
    }
    return status;
}

BaizeStatus baize_batch_save(BaizeBatch *batch, uint32_t member, void **bytes, size_t *size,
                             BaizeError *error)
{
    return baize_batch_save_members(batch, &member, 1, bytes, size, error);
}
