/* Copying a world's state: to a snapshot and back, or to another world. Slots do not depend on the
 * back end, so state moves between them. */
#include <stdlib.h>
#include <string.h>

#include "baize/display.h"
#include "sim/state/world.h"

struct BaizeSnapshot {
    uint64_t scenes;
    size_t real_bytes;
    uint32_t preroll_frames;
    uint32_t frame;
    uint32_t substep;
    bool is_kept; /* by its world's back end, and not in `bytes` */
    ARRAY(char) bytes;
    HostState host_state;
};

static bool is_state(const BaizeWorld *world, BufferId buffer)
{
    return BUFFER_INFO[buffer].life == STATE ||
           (BUFFER_INFO[buffer].life == TOPOLOGY && world->model.can_tear);
}

static BaizeStatus keep_buffers(BaizeWorld *world, bool back, BaizeError *error)
{
    Backend *backend = world->backend;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        TRY(is_state(world, buffer) && !backend->is_unused[buffer]
                ? backend->ops->keep(backend, buffer, back, error)
                : BAIZE_OK);
    }
    return BAIZE_OK;
}

static BaizeStatus copy_buffers(BaizeWorld *world, char *bytes, Access access, BaizeError *error)
{
    Backend *backend = world->backend;
    for (BufferId buffer = 0; bytes != NULL && buffer < BUFFER_COUNT; ++buffer) {
        if (is_state(world, buffer)) {
            void *data = NULL;
            TRY(backend->ops->map(backend, buffer, access, &data, error));
            memcpy(access == ACCESS_READ ? bytes : data, access == ACCESS_READ ? data : bytes,
                   backend->buffer_bytes[buffer]);
            TRY(backend->ops->unmap(backend, buffer, data, error));
            bytes += backend->buffer_bytes[buffer];
        }
    }
    return BAIZE_OK;
}

static size_t state_bytes(const BaizeWorld *world)
{
    size_t size = 0;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        size += is_state(world, buffer) ? world->backend->buffer_bytes[buffer] : 0;
    }
    return size;
}

static BaizeStatus fill_snapshot(BaizeWorld *world, BaizeSnapshot *snapshot, BaizeError *error)
{
    TRY(sleep_thaw(world, error));
    size_t size = snapshot->is_kept ? 0 : state_bytes(world);
    if (size > snapshot->bytes.count) {
        TRY(ARRAY_GROW(snapshot->bytes, size - snapshot->bytes.count, error));
    }
    snapshot->real_bytes = 0; /* If the copy fails, no world takes what is left. */
    TRY(snapshot->is_kept ? keep_buffers(world, false, error)
                          : copy_buffers(world, snapshot->bytes.items, ACCESS_READ, error));
    host_state_free(&snapshot->host_state);
    TRY(host_state_copy(&world->host_state, &snapshot->host_state, error));
    snapshot->scenes = world->identity.hash;
    snapshot->real_bytes = world->backend->machine.real_bytes;
    snapshot->preroll_frames = world->info.preroll_frames;
    snapshot->frame = world->info.frame;
    snapshot->substep = world->info.substep;
    return BAIZE_OK;
}

BaizeStatus snapshot_create_start(BaizeWorld *world, BaizeError *error)
{
    world->start = calloc(1, sizeof *world->start);
    if (world->start == NULL) {
        return FAIL_MEMORY(error);
    }
    world->start->is_kept = true;
    world->info.buffer_bytes += state_bytes(world);
    return BAIZE_OK;
}

HostState *snapshot_host_state(BaizeSnapshot *snapshot)
{
    return &snapshot->host_state;
}

bool snapshot_is_between_frames(const BaizeSnapshot *snapshot)
{
    return snapshot->substep == 0;
}

void *snapshot_buffer(const BaizeWorld *world, BaizeSnapshot *snapshot, BufferId buffer)
{
    size_t before = 0;
    for (BufferId other = 0; other < buffer; ++other) {
        before += is_state(world, other) ? world->backend->buffer_bytes[other] : 0;
    }
    return is_state(world, buffer) && !world->backend->is_unused[buffer]
               ? snapshot->bytes.items + before
               : NULL;
}

void snapshot_set_frame(BaizeSnapshot *snapshot, uint32_t frame)
{
    snapshot->preroll_frames = snapshot->substep = 0;
    snapshot->frame = frame;
}

BaizeStatus baize_world_snapshot(BaizeWorld *world, BaizeSnapshot **snapshot, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(snapshot, error);
    if (*snapshot != NULL) {
        return fill_snapshot(world, *snapshot, error);
    }
    BaizeSnapshot *made = calloc(1, sizeof *made);
    BaizeStatus status = made != NULL ? fill_snapshot(world, made, error) : FAIL_MEMORY(error);
    if (status != BAIZE_OK) {
        baize_snapshot_destroy(made);
        return status;
    }
    *snapshot = made;
    return BAIZE_OK;
}

/* Swaps in a copy of a host state. The caller then brings the state that goes with it, and updates
 * it. */
static BaizeStatus replace_host_state(BaizeWorld *world, const HostState *host_state,
                                      uint32_t first_kept_ball, BaizeError *error)
{
    HostState copy;
    BaizeStatus status = host_state_copy(host_state, &copy, error);
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        if (status == BAIZE_OK && attachment->kind == BAIZE_DRIVEN_BALL &&
            attachment->index >= first_kept_ball) {
            status = ARRAY_GROW(copy.attachments, 1, error);
            status = status == BAIZE_OK
                         ? attachment_copy(attachment, &ARRAY_LAST(copy.attachments), error)
                         : status;
        }
    }
    status = status == BAIZE_OK ? attachments_unpin(world, error) : status;
    host_state_free(status == BAIZE_OK ? &world->host_state : &copy);
    TRY(status);
    world->host_state = copy;
    world->has_lists = false;
    return forces_collect(world, false, error);
}

BaizeStatus snapshot_restore(BaizeWorld *world, const BaizeSnapshot *snapshot, BaizeError *error)
{
    TRY(replace_host_state(world, &snapshot->host_state, UINT32_MAX, error));
    TRY(snapshot->is_kept ? keep_buffers(world, true, error)
                          : copy_buffers(world, snapshot->bytes.items, ACCESS_OVERWRITE, error));
    world->info.preroll_frames = snapshot->preroll_frames;
    world->info.frame = snapshot->frame;
    world->info.substep = snapshot->substep;
    return attachments_update(world, error);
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
    world->sleep.wakings = 0;
    TRY(world->not_finite ? step_clear_filter(world, error) : BAIZE_OK);
    TRY(snapshot_restore(world, snapshot, error));
    TRY(events_reset(world, error));
    /* A state that is not finite can be restored, to be looked at. */
    BaizeStatus status = step_check_finite(world, error);
    return status == BAIZE_NOT_FINITE ? BAIZE_OK : status;
}

/* Writes the start of one world's buffer over the start of the other's. */
static BaizeStatus copy_across(Backend *to, Backend *from, BufferId buffer, size_t bytes,
                               BaizeError *error)
{
    void *source = NULL;
    void *target = NULL;
    TRY(from->ops->map(from, buffer, ACCESS_READ, &source, error));
    BaizeStatus status = to->ops->map(to, buffer, ACCESS_CHANGE, &target, error);
    if (status == BAIZE_OK) {
        memcpy(target, source, bytes);
        status = to->ops->unmap(to, buffer, target, error);
    }
    BaizeStatus unmapped = from->ops->unmap(from, buffer, source, error);
    return status != BAIZE_OK ? status : unmapped;
}

BaizeStatus baize_world_take_over(BaizeWorld *world, BaizeWorld *from, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(from, error);
    const Model *model = &world->model;
    size_t vertices = model->vertex_slots.count;
    size_t real_bytes = world->backend->machine.real_bytes;
    if (world == from || model->scene_plans.count != 1 || from->model.scene_plans.count != 1 ||
        model->scene_plans.items->fps != from->model.scene_plans.items->fps ||
        (model->substeps != from->model.substeps &&
         from->info.ball_count + from->model.joint_places.count > 0) ||
        model->stride != from->model.stride || real_bytes != from->backend->machine.real_bytes ||
        world->info.ball_count < from->info.ball_count ||
        world->info.collider_count != from->info.collider_count ||
        model->cloth_plans.count != from->model.cloth_plans.count ||
        vertices != from->model.vertex_slots.count ||
        model->sleep_block_plans.count != from->model.sleep_block_plans.count ||
        (vertices > 0 && memcmp(model->vertex_slots.items, from->model.vertex_slots.items,
                                vertices * sizeof(int)) != 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "a world can take over only from one of the same scene with no more balls");
    }
    if (from->info.preroll_frames > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "a world cannot take over from one in its preroll");
    }
    TRY(world->info.preroll_frames > 0 ? preroll_end(world, error) : BAIZE_OK);
    world->rest_monitor.is_on = false;
    TRY(sleep_thaw(from, error));
    TRY(replace_host_state(world, &from->host_state, from->info.ball_count, error));
    /* A first ball may ask for more substeps. step_disturb will bring the moves to those. */
    for (size_t d = 0;
         model->substeps != from->model.substeps && d < from->host_state.attachments.count; ++d) {
        attachment_retime(&world->host_state.attachments.items[d], from->model.substeps,
                          model->substeps);
    }
    TRY(ARRAY_GROW(
        world->host_state.ball_places,
        model->sleep_block_plans.count > 0 ? world->info.ball_count - from->info.ball_count : 0,
        error));
    const BufferId cloth[] = {BUFFER_ball_systems,    BUFFER_joint_states, BUFFER_stitch_states,
                              BUFFER_position,        BUFFER_low,          BUFFER_move,
                              BUFFER_triangle_state,  BUFFER_tear_counts,  BUFFER_triangle_links,
                              BUFFER_corners,         BUFFER_inverse_mass, BUFFER_patch_slots,
                              BUFFER_contact_history, BUFFER_pinches,      BUFFER_multipliers};
    for (size_t i = 0; i < COUNT_OF(cloth); ++i) {
        size_t bytes = world->backend->buffer_bytes[cloth[i]];
        if (is_state(world, cloth[i]) && bytes == from->backend->buffer_bytes[cloth[i]]) {
            TRY(copy_across(world->backend, from->backend, cloth[i], bytes, error));
        }
    }
    if (!from->backend->is_unused[BUFFER_backing]) {
        TRY(copy_across(world->backend, from->backend, BUFFER_backing,
                        BACKING_PLANES * (size_t)model->stride * real_bytes, error));
    }
    TRY(copy_across(world->backend, from->backend, BUFFER_balls,
                    from->info.ball_count * (sizeof(Ball) / sizeof(Real)) * real_bytes, error));
    TRY(copy_across(world->backend, from->backend, BUFFER_ball_contacts,
                    from->backend->buffer_bytes[BUFFER_ball_contacts], error));
    TRY(rescale_new_balls(world, from->info.ball_count, error));
    /* The clearances are those of other positions; zero has them all measured again. */
    TRY(backend_write(world->backend, BUFFER_clearance, NULL, 0, error));
    world->info.frame = from->info.frame;
    TRY(events_reset(world, error));
    TRY(step_disturb(world, 0, error));
    world->info.substep = (uint32_t)((uint64_t)from->info.substep *
                                     world->host_state.adaptive_substeps.items->substeps /
                                     from->host_state.adaptive_substeps.items->substeps);
    return attachments_update(world, error);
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
