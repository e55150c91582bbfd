#include "sim/state/scene_state.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/state/state_view.h"

typedef struct Copy {
    const char *from; /* NULL: zeros */
    char *to;
    StateView view;
} Copy;

static void copy_numbers(const Copy *copy, size_t first, size_t count)
{
    size_t at = first * copy->view.number_bytes;
    if (copy->from != NULL) {
        memcpy(copy->to + at, copy->from + at, count * copy->view.number_bytes);
    } else {
        memset(copy->to + at, 0, count * copy->view.number_bytes);
    }
}

/* Triangles and patches must be in whole groups of MAX_LANES. */
static void copy_items(const Copy *copy, size_t first, size_t count)
{
    size_t numbers = copy->view.numbers;
    if (copy->view.per != PLANES) {
        copy_numbers(copy, first * numbers, count * numbers);
        return;
    }
    for (size_t plane = 0; plane < numbers; ++plane) {
        copy_numbers(copy, plane * copy->view.stride + first, count);
    }
}

static void copy_slots(const Copy *copy, const Model *model, const StateOrder *order)
{
    copy_items(copy, order->cloth_slots.first, range_count(order->cloth_slots));
    for (size_t h = 0; h < model->mesh_colliders.count; ++h) {
        const MeshCollider *mesh = &model->mesh_colliders.items[h];
        if (range_has(order->scenes, (size_t)mesh->scene)) {
            copy_items(copy, (size_t)mesh->first_slot, pad_to_lanes(mesh->vertex_count));
        }
    }
}

void scenes_copy_buffer(const BaizeWorld *world, const StateOrder *order, BufferId buffer,
                        const void *from, void *to)
{
    const Copy copy = {from, to, state_view_of(world, order, buffer)};
    Dimension per = copy.view.per;
    if (per == PLANES || per == PER_SLOT) {
        copy_slots(&copy, &world->model, order);
    } else if (per == PER_TRIANGLE || buffer == BUFFER_corners) {
        for (size_t c = order->cloths.first; c < order->cloths.end; ++c) {
            const ClothPlan *plan = &world->model.cloth_plans.items[c];
            /* Only the corners of cloth that can tear ever change. */
            int first = per == PER_TRIANGLE ? plan->first_triangle : plan->first_corner;
            int count = per == PER_TRIANGLE ? plan->triangles : plan->corner_end - first;
            copy_items(&copy, (size_t)first, (size_t)count);
        }
    } else if (buffer == BUFFER_patch_slots) {
        copy_items(&copy, order->patches.first * (PATCH_VERTICES + 1),
                   range_count(order->patches) * (PATCH_VERTICES + 1));
    } else {
        assert(per != PER_RECORD && "the table cannot say which records are a scene's");
        IndexRange range = state_range(order, per);
        copy_items(&copy, range.first, range_count(range));
    }
}

/* Numbers the pins in their order, and counts each scene's pins and priorities. */
static void recount(HostState *host_state)
{
    host_state->pin_count = 0;
    for (size_t s = 0; s < host_state->tallies.count; ++s) {
        host_state->tallies.items[s].pin_count = 0;
        host_state->tallies.items[s].last_priority = 0;
    }
    FOR_ATTACHMENTS (attachment, host_state) {
        SceneTally *tally = &host_state->tallies.items[attachment->scene];
        if (attachment->kind == BAIZE_DRIVEN_PIN) {
            attachment->index = host_state->pin_count++;
            ++tally->pin_count;
        }
        if (attachment->priority > tally->last_priority) {
            tally->last_priority = attachment->priority;
        }
    }
}

/* The scenes' own pins come first in a world's attachments, and keep their places and numbers,
 * which the model refers to. All else goes to the end, in its order, as if it had just been added.
 */
BaizeStatus scenes_take_attachments(const StateOrder *order, HostState *source, HostState *to,
                                    BaizeError *error)
{
    size_t before = to->attachments.count;
    TRY(ARRAY_GROW(to->attachments, source->attachments.count, error));
    Attachment *items = to->attachments.items;
    size_t count = 0;
    for (size_t a = 0; a < before; ++a) {
        bool is_replaced = range_has(order->scenes, (size_t)items[a].scene);
        if (is_replaced) {
            attachment_free(&items[a]);
        }
        if (!is_replaced || range_has(order->pins, a)) {
            items[count++] = items[a];
        }
    }
    size_t own_pin = order->pins.first;
    FOR_ATTACHMENTS (attachment, source) {
        bool is_own = attachment->kind == BAIZE_DRIVEN_PIN && own_pin < order->pins.end;
        items[is_own ? own_pin++ : count++] = *attachment;
    }
    to->attachments.count = count;
    source->attachments.count = 0;
    recount(to);
    return BAIZE_OK;
}

static BaizeStatus copy_attachments(const StateOrder *order, const HostState *from,
                                    HostState *copies, BaizeError *error)
{
    FOR_ATTACHMENTS (attachment, from) {
        if (range_has(order->scenes, (size_t)attachment->scene)) {
            TRY(ARRAY_GROW(copies->attachments, 1, error));
            TRY(attachment_copy(attachment, &ARRAY_LAST(copies->attachments), error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus copy_host_state(const StateOrder *order, const HostState *from, HostState *to,
                                   BaizeError *error)
{
    for (size_t s = order->scenes.first; s < order->scenes.end; ++s) {
        to->tallies.items[s].fault = from->tallies.items[s].fault;
        to->environment.items[s] = from->environment.items[s];
        to->adaptive_substeps.items[s] = from->adaptive_substeps.items[s];
    }
    for (size_t b = order->sleep_blocks.first; b < order->sleep_blocks.end; ++b) {
        to->rest_frames.items[b] = from->rest_frames.items[b];
    }
    for (size_t b = order->balls.first; b < order->balls.end && b < to->ball_positions.count; ++b) {
        to->ball_positions.items[b] = from->ball_positions.items[b];
    }
    HostState copies = {0};
    BaizeStatus status = copy_attachments(order, from, &copies, error);
    status = status == BAIZE_OK ? scenes_take_attachments(order, &copies, to, error) : status;
    host_state_free(&copies);
    return status;
}

BaizeStatus scenes_copy(const BaizeWorld *world, const StateOrder *order, BaizeSnapshot *from,
                        BaizeSnapshot *to, BaizeError *error)
{
    MappedBuffers sources = snapshot_buffers(world, from);
    MappedBuffers targets = snapshot_buffers(world, to);
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (targets.data[buffer] != NULL) {
            scenes_copy_buffer(world, order, buffer, sources.data[buffer], targets.data[buffer]);
        }
    }
    for (size_t s = order->scenes.first; s < order->scenes.end; ++s) {
        snapshot_set_scene_frames(to, s, snapshot_scene_frames(from, s));
    }
    return copy_host_state(order, &from->host_state, &to->host_state, error);
}

uint32_t snapshot_scene_frames(const BaizeSnapshot *snapshot, size_t scene)
{
    return snapshot->frame - (uint32_t)snapshot->host_state.tallies.items[scene].lag;
}

void snapshot_set_scene_frames(BaizeSnapshot *snapshot, size_t scene, uint32_t frames)
{
    size_t count = snapshot->host_state.tallies.count;
    uint32_t latest = frames;
    for (size_t s = 0; s < count; ++s) {
        uint32_t own = snapshot_scene_frames(snapshot, s);
        latest = s != scene && own > latest ? own : latest;
    }
    for (size_t s = 0; s < count; ++s) {
        uint32_t own = s == scene ? frames : snapshot_scene_frames(snapshot, s);
        snapshot->host_state.tallies.items[s].lag = (int32_t)(latest - own);
    }
    snapshot->frame = latest;
}
