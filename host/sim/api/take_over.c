/* Transferring one world's state to another of the same scene with more balls, for the viewer. */
#include "baize/display.h"
#include "sim/state/rescale.h"
#include "sim/step/preroll.h"
#include "sim/step/rewind.h"
#include "sim/systems/attachments.h"
#include "sim/systems/events.h"
#include "sim/systems/freeze.h"
#include "sim/systems/substeps.h"

/* Copies a buffer between worlds, as far as both sizes allow. Added balls keep their own state. */
static BaizeStatus copy_across(Backend *to, Backend *from, BufferId buffer, BaizeError *error)
{
    if ((BUFFER_INFO[buffer].flags & DERIVED) != 0 || from->is_unused[buffer]) {
        return BUFFER_INFO[buffer].when != BY_MODEL ? backend_write(to, buffer, NULL, 0, error)
                                                    : BAIZE_OK;
    }
    size_t bytes =
        (size_t)fmin((double)from->buffer_bytes[buffer], (double)to->buffer_bytes[buffer]);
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
         from->info.ball_count + from->model.joint_indices.count > 0) ||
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
    TRY(rewind_host_state(world, &from->host_state, from->info.ball_count, error));
    /* The first ball may raise the nominal count. world_disturb then rescales the moves. */
    for (size_t d = 0;
         model->substeps != from->model.substeps && d < from->host_state.attachments.count; ++d) {
        attachment_retime(&world->host_state.attachments.items[d], from->model.substeps,
                          model->substeps);
    }
    TRY(ARRAY_GROW(
        world->host_state.ball_positions,
        model->sleep_block_plans.count > 0 ? world->info.ball_count - from->info.ball_count : 0,
        error));
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        TRY(world_has_state(world, buffer)
                ? copy_across(world->backend, from->backend, buffer, error)
                : BAIZE_OK);
    }
    TRY(world_wake_balls(world, 0, error));
    TRY(rescale_new_balls(world, from->info.ball_count, error));
    world->info.frame = from->info.frame;
    TRY(events_reset(world, error));
    TRY(world_disturb(world, 0, error));
    world->info.substep = (uint32_t)((uint64_t)from->info.substep *
                                     world->host_state.adaptive_substeps.items->substeps /
                                     from->host_state.adaptive_substeps.items->substeps);
    return attachments_update(world, error);
}
