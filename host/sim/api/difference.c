/* Debugging determinism: finding the first number in which two worlds differ, and the kernel after
 * which it does. */
#include <string.h>

#include "sim/state/state_view.h"
#include "sim/step/step.h"
#include "sim/systems/pair_lists.h"

static double number_at(BufferId buffer, const void *data, size_t index)
{
    return BUFFER_INFO[buffer].holds_reals ? (double)((const float *)data)[index]
                                           : (double)((const uint32_t *)data)[index];
}

/* Identifies an item in the user's numbering. A triangle is identified by its first vertex. */
static BaizeDifference name_item(const BaizeWorld *world, const StateView *view, size_t item)
{
    static const char *const names[] = {
        [PER_SLOT] = "slot",     [PLANES] = "slot",      [PER_BALL] = "ball",
        [PER_SCENE] = "scene",   [PER_CLOTH] = "cloth",  [PER_SPRING] = "spring",
        [PER_STITCH] = "stitch", [PER_RECORD] = "record"};
    bool is_slot = view->per == PER_SLOT || view->per == PLANES;
    if (view->per == PER_TRIANGLE || (is_slot && item < world->info.particle_count)) {
        uint32_t vertex =
            is_slot ? (uint32_t)item : world->model.triangle_vertices.items[view->indices[item]];
        return (BaizeDifference){.item = "particle",
                                 .index = lod_original(&world->model.lod, vertex)};
    }
    return (BaizeDifference){.item = names[view->per],
                             .is_ball = view->per == PER_BALL,
                             .index = (uint32_t)(is_slot ? (size_t)view->indices[item] : item)};
}

/* If several buffers differ after the same kernel, the one with the lowest item is reported. */
static void find_first(BaizeWorld *world, BufferId buffer, const uint32_t *a, const uint32_t *b)
{
    StateView view = state_view(world, buffer);
    BaizeDifference *first = &world->difference;
    for (size_t item = 0; item < view.items; ++item) {
        for (size_t k = 0; k < view.numbers; ++k) {
            size_t at = state_index(&view, item, k);
            if (a[at] == b[at]) {
                continue;
            }
            BaizeDifference found = name_item(world, &view, item);
            if (first->field == NULL ||
                (strcmp(found.item, first->item) == 0 && found.index < first->index)) {
                *first = found;
                first->field = BUFFER_INFO[buffer].name;
                first->a = number_at(buffer, a, at);
                first->b = number_at(buffer, b, at);
            }
            return;
        }
    }
}

static BaizeStatus compare_buffer(BaizeWorld *a, BaizeWorld *b, BufferId buffer, BaizeError *error)
{
    void *in_a = NULL;
    void *in_b = NULL;
    TRY(a->backend->ops->map(a->backend, buffer, ACCESS_READ, &in_a, error));
    BaizeStatus status = b->backend->ops->map(b->backend, buffer, ACCESS_READ, &in_b, error);
    if (status == BAIZE_OK) {
        if (memcmp(in_a, in_b, a->backend->buffer_bytes[buffer]) != 0) {
            find_first(a, buffer, in_a, in_b);
        }
        status = b->backend->ops->unmap(b->backend, buffer, in_b, error);
    }
    BaizeStatus unmapped = a->backend->ops->unmap(a->backend, buffer, in_a, error);
    return status != BAIZE_OK ? status : unmapped;
}

static bool is_compared_scratch(BufferId buffer)
{
    return (BUFFER_INFO[buffer].flags & COMPARED) != 0;
}

/* Fills a->difference, unless one has been found already. */
static BaizeStatus compare_after(BaizeWorld *a, BaizeWorld *b, const char *kernel,
                                 bool with_scratch, BaizeError *error)
{
    if (a->difference.field != NULL) {
        return BAIZE_OK;
    }
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (!a->backend->is_unused[buffer] &&
            (world_has_state(a, buffer) || (with_scratch && is_compared_scratch(buffer)))) {
            TRY(compare_buffer(a, b, buffer, error));
        }
    }
    a->difference.kernel = kernel;
    return BAIZE_OK;
}

static BaizeStatus compare_start(BaizeWorld *a, BaizeWorld *b, const BaizeDifference **difference,
                                 BaizeError *error)
{
    REQUIRE(a, error);
    REQUIRE(b, error);
    REQUIRE(difference, error);
    *difference = NULL;
    if (a == b || a->identity.hash != b->identity.hash || a->info.frame != b->info.frame ||
        a->info.substep != b->info.substep || a->info.preroll_frames != b->info.preroll_frames ||
        a->backend->machine.real_bytes != sizeof(float) ||
        b->backend->machine.real_bytes != sizeof(float)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "finding a difference takes two float worlds of one scene at one substep");
    }
    a->difference = (BaizeDifference){0};
    TRY(compare_after(a, b, "start", false, error));
    a->difference.frame = a->info.frame + 1;
    a->difference.substep = a->info.substep;
    return BAIZE_OK;
}

BaizeStatus baize_world_compare(BaizeWorld *a, BaizeWorld *b, const BaizeDifference **difference,
                                BaizeError *error)
{
    TRY(compare_start(a, b, difference, error));
    if (a->difference.field == NULL &&
        host_state_hash(&a->host_state) != host_state_hash(&b->host_state)) {
        a->difference.field = "host_state";
        a->difference.item = "world";
    }
    *difference = a->difference.field != NULL ? &a->difference : NULL;
    return BAIZE_OK;
}

/* Runs one pass, or a whole stage if its passes depend on the back end. */
static BaizeStatus launch_next(BaizeWorld *world, size_t *launch, BaizeError *error)
{
    const Pass *passes = world->substep.items;
    KernelStage stage = KERNEL_INFO[passes[*launch].kernel].stage;
    bool is_whole = stage == STAGE_GRID_FILTER || stage == STAGE_REFIT || stage == STAGE_DETECTION;
    do {
        TRY(step_launch(world, (*launch)++, error));
    } while (is_whole && *launch < world->substep.count &&
             KERNEL_INFO[passes[*launch].kernel].stage == stage);
    return BAIZE_OK;
}

/* A state that is not finite can still be compared. */
static BaizeStatus even_if_not_finite(BaizeStatus status)
{
    return status == BAIZE_NOT_FINITE ? BAIZE_OK : status;
}

/* Runs a substep in both worlds, and reports whether each has finished its frame, and whether
 * either has run out of room for pairs. */
static BaizeStatus compare_substep(BaizeWorld *a, BaizeWorld *b, bool has_ended[2],
                                   bool *has_overflowed, BaizeError *error)
{
    uint32_t frame = a->info.frame + 1;
    uint32_t substep = a->info.substep;
    TRY(step_begin_substep(a, error));
    TRY(step_begin_substep(b, error));
    for (size_t in_a = 0, in_b = 0; in_a < a->substep.count;) {
        const Pass *pass = &a->substep.items[in_a];
        TRY(launch_next(a, &in_a, error));
        TRY(launch_next(b, &in_b, error));
        TRY(pass->tasks > 0
                ? compare_after(a, b, KERNEL_INFO[a->substep.items[in_a - 1].kernel].name, true,
                                error)
                : BAIZE_OK);
    }
    for (int side = 0; side < 2; ++side) {
        BaizeWorld *world = side == 0 ? a : b;
        bool is_rewound = false;
        TRY(pair_lists_note_overflow(world, has_overflowed, error));
        TRY(even_if_not_finite(step_end_substep(world, &is_rewound, error)));
        has_ended[side] = !is_rewound && world->info.substep == 0;
    }
    TRY(compare_after(a, b, "end", false, error));
    a->difference.frame = frame;
    a->difference.substep = substep;
    return BAIZE_OK;
}

BaizeStatus baize_world_find_difference(BaizeWorld *a, BaizeWorld *b,
                                        const BaizeDifference **difference, BaizeError *error)
{
    TRY(compare_start(a, b, difference, error));
    /* Snapshots do not restore scratch buffers, so stale contents could differ. */
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (is_compared_scratch(buffer)) {
            TRY(backend_write(a->backend, buffer, NULL, 0, error));
            TRY(backend_write(b->backend, buffer, NULL, 0, error));
        }
    }
    bool has_ended[2] = {false, false};
    bool has_overflowed = false;
    while (a->difference.field == NULL && !has_ended[0] && !has_ended[1]) {
        TRY(compare_substep(a, b, has_ended, &has_overflowed, error));
    }
    TRY(has_ended[0] ? BAIZE_OK : even_if_not_finite(baize_world_step(a, error)));
    TRY(has_ended[1] ? BAIZE_OK : even_if_not_finite(baize_world_step(b, error)));
    /* Back ends differ in which pairs they leave out, so then only the frame's end counts. */
    if (has_overflowed) {
        a->difference.field = NULL;
        TRY(compare_after(a, b, "end", false, error));
    }
    *difference = a->difference.field != NULL ? &a->difference : NULL;
    return BAIZE_OK;
}
