/* Finds the first kernel after which two worlds differ, and the first vertex or ball that does. */
#include <string.h>

#include "sim/state/world.h"

typedef struct Field {
    BufferId buffer;
    size_t planes;          /* for a vertex; 0 for a ball */
    size_t record_words;    /* for a ball */
    size_t triangle_fields; /* for a triangle, which is named by its first vertex */
} Field;

static const Field FIELDS[] = {
    {BUFFER_position, 3, 0, 0},
    {BUFFER_low, 3, 0, 0},
    {BUFFER_move, 3, 0, 0},
    {BUFFER_next, 3, 0, 0},
    {BUFFER_push, 3, 0, 0},
    {BUFFER_contact_history, HISTORY_PLANES, 0, 0},
    {BUFFER_clearance, 1, 0, 0},
    {BUFFER_backing, BACKING_PLANES, 0, 0},
    {BUFFER_pinches, PINCH_PLANES, 0, 0},
    {BUFFER_balls, 0, sizeof(Ball) / sizeof(Real), 0},
    {BUFFER_ball_sums, 0, sizeof(BallSums) / sizeof(unsigned), 0},
    {BUFFER_triangle_work, 0, 0, WORK_FIELDS},
    {BUFFER_triangle_state, 0, 0, STATE_FIELDS},
    {BUFFER_triangle_links, 0, 0, LINK_FIELDS},
};

static double word_value(Field field, uint32_t word)
{
    float real = 0;
    memcpy(&real, &word, sizeof real);
    return BUFFER_INFO[field.buffer].holds_reals ? (double)real : (double)word;
}

/* Lowers `first` to the first thing that differs in this field, if that comes before it. */
static void scan(const BaizeWorld *world, Field field, const uint32_t *a, const uint32_t *b,
                 BaizeDifference *first)
{
    bool is_ball = field.planes == 0;
    uint32_t count = is_ball ? world->info.ball_count : world->info.particle_count;
    if (first->field != NULL) {
        count = first->is_ball == is_ball ? first->index : 0;
    }
    for (uint32_t index = 0; index < count; ++index) {
        for (size_t k = 0; k < field.planes + field.record_words; ++k) {
            size_t at = is_ball ? index * field.record_words + k
                                : k * (size_t)world->model.stride +
                                      (size_t)world->model.vertex_slots.items[index];
            if (a[at] != b[at]) {
                *first = (BaizeDifference){.field = BUFFER_INFO[field.buffer].name,
                                           .is_ball = is_ball,
                                           .index = index,
                                           .a = word_value(field, a[at]),
                                           .b = word_value(field, b[at])};
                return;
            }
        }
    }
}

static void scan_triangles(const BaizeWorld *world, Field field, const uint32_t *a,
                           const uint32_t *b, BaizeDifference *first)
{
    size_t at = 0;
    while (a[at] == b[at]) {
        ++at;
    }
    size_t triangle = at / MAX_LANES / field.triangle_fields * MAX_LANES + at % MAX_LANES;
    if (first->field == NULL) {
        *first = (BaizeDifference){.field = BUFFER_INFO[field.buffer].name,
                                   .index = world->model.triangle_vertices.items[triangle],
                                   .a = word_value(field, a[at]),
                                   .b = word_value(field, b[at])};
    }
}

static BaizeStatus compare_field(BaizeWorld *a, BaizeWorld *b, Field field, BaizeError *error)
{
    void *in_a = NULL;
    void *in_b = NULL;
    TRY(a->backend->ops->map(a->backend, field.buffer, ACCESS_READ, &in_a, error));
    BaizeStatus status = b->backend->ops->map(b->backend, field.buffer, ACCESS_READ, &in_b, error);
    if (status == BAIZE_OK) {
        /* Buffers that a scene has no use for are equal, and too short to scan. */
        if (memcmp(in_a, in_b, a->backend->buffer_bytes[field.buffer]) != 0) {
            (field.triangle_fields > 0 ? scan_triangles : scan)(a, field, in_a, in_b,
                                                                &a->difference);
        }
        status = b->backend->ops->unmap(b->backend, field.buffer, in_b, error);
    }
    BaizeStatus unmapped = a->backend->ops->unmap(a->backend, field.buffer, in_a, error);
    return status != BAIZE_OK ? status : unmapped;
}

/* Does nothing once a difference has been found. */
static BaizeStatus compare_after(BaizeWorld *a, BaizeWorld *b, const char *kernel,
                                 BaizeError *error)
{
    if (a->difference.field != NULL) {
        return BAIZE_OK;
    }
    for (size_t i = 0; i < COUNT_OF(FIELDS); ++i) {
        TRY(compare_field(a, b, FIELDS[i], error));
    }
    a->difference.frame = a->info.frame + 1;
    a->difference.substep = a->info.substep;
    a->difference.kernel = kernel;
    return BAIZE_OK;
}

static bool filters_grids(const BaizeWorld *world, size_t launch)
{
    KernelId kernel =
        launch < world->substep.count ? world->substep.items[launch].kernel : KERNEL_COUNT;
    return kernel == KERNEL_linearize_grid || kernel == KERNEL_filter_grid;
}

/* Makes one launch, or all those of the grids' filter, whose number differs between machines. */
static BaizeStatus run_stage(BaizeWorld *world, size_t *launch, BaizeError *error)
{
    do {
        TRY(step_launch(world, (*launch)++, error));
    } while (filters_grids(world, *launch - 1) && filters_grids(world, *launch));
    return BAIZE_OK;
}

/* A state that is not finite is still one to compare. */
static BaizeStatus end_substep(BaizeWorld *world, BaizeError *error)
{
    BaizeStatus status = step_end_substep(world, error);
    return status == BAIZE_NOT_FINITE ? BAIZE_OK : status;
}

BaizeStatus baize_world_find_difference(BaizeWorld *a, BaizeWorld *b,
                                        const BaizeDifference **difference, BaizeError *error)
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
    TRY(compare_after(a, b, "start", error));
    do {
        TRY(step_begin_substep(a, error));
        TRY(step_begin_substep(b, error));
        for (size_t in_a = 0, in_b = 0; in_a < a->substep.count;) {
            TRY(run_stage(a, &in_a, error));
            TRY(run_stage(b, &in_b, error));
            TRY(compare_after(a, b, KERNEL_INFO[a->substep.items[in_a - 1].kernel].name, error));
        }
        TRY(end_substep(a, error));
        TRY(end_substep(b, error));
    } while (a->info.substep != 0 && b->info.substep != 0);
    if (a->difference.field != NULL && !a->difference.is_ball) {
        a->difference.index = lod_original(&a->model.lod, a->difference.index);
    }
    *difference = a->difference.field != NULL ? &a->difference : NULL;
    return BAIZE_OK;
}
