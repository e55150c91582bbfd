/* The state that a device has. What a substep works out afresh is left out: `next`, `push` and
 * `clearance`. */
#include <stdlib.h>

#include "io/checkpoint.h"

#define REALS_IN(Record) (sizeof(Record) / sizeof(Real))
#define WORDS_IN(Record) (sizeof(Record) / sizeof(uint32_t))

_Static_assert(REALS_IN(Ball) == 28 && REALS_IN(BallContact) == 13 && BALL_CONTACTS == 10 &&
                   WORDS_IN(BallSums) == 14 && REALS_IN(TieState) == 6 && WORDS_IN(Play) == 5 &&
                   STATE_FIELDS == 12 && BACKING_PLANES == 5 && CROWDING_PLANES == 5,
               "these are as format 1 has them");

#define IS_STATE(name, Record, kind, life)                                                         \
    +((life) == STATE || (life) == TOPOLOGY) // NOLINT(bugprone-macro-parentheses)
_Static_assert(0 BUFFERS(IS_STATE) == 23,
               "a checkpoint must hold, or know to leave out, all state");

static void *buffer_of(const Passage *passage, BufferId buffer)
{
    return snapshot_buffer(passage->world, passage->snapshot, buffer);
}

static BaizeStatus add_corners(Passage *passage, const ClothPlan *plan, BaizeError *error)
{
    Roll *roll = &passage->roll;
    const Wedge *wedges = buffer_of(passage, BUFFER_wedges);
    for (int w = plan->first_wedge; w < plan->wedge_end; ++w) {
        roll->wedges.items[wedges[w].corner] = w;
    }
    for (int k = 3 * plan->first_triangle; k < 3 * (plan->first_triangle + plan->triangles); ++k) {
        int wedge = roll->wedges.items[k];
        TRY(wedge >= 0 ? ARRAY_PUSH(roll->slots, wedge + plan->ints.spare_offset, error)
                       : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus roll_create(Passage *passage, BaizeError *error)
{
    const Model *model = &passage->world->model;
    Roll *roll = &passage->roll;
    TRY(ARRAY_APPEND(roll->slots, model->vertex_slots, error));
    TRY(ARRAY_GROW(roll->wedges, model->can_tear ? 3 * model->triangle_vertices.count : 0, error));
    for (size_t k = 0; k < roll->wedges.count; ++k) {
        roll->wedges.items[k] = -1;
    }
    for (size_t c = 0; c < model->plans.count; ++c) {
        TRY(model->plans.items[c].torn != NULL ? add_corners(passage, &model->plans.items[c], error)
                                               : BAIZE_OK);
    }
    for (size_t h = 0; h < model->hulls.count; ++h) {
        for (uint32_t v = 0; v < model->hulls.items[h].vertex_count; ++v) {
            TRY(ARRAY_PUSH(roll->slots, model->hulls.items[h].first_slot + (int)v, error));
        }
    }
    TRY(ARRAY_GROW(roll->numbers, (size_t)model->stride, error));
    memset(roll->numbers.items, 0xFF, roll->numbers.count * sizeof(uint32_t));
    for (size_t n = roll->slots.count; n > 0; --n) {
        roll->numbers.items[roll->slots.items[n - 1]] = (uint32_t)n - 1;
    }
    return BAIZE_OK;
}

void roll_free(Roll *roll)
{
    free(roll->slots.items);
    free(roll->numbers.items);
    free(roll->wedges.items);
}

void code_slot(const Passage *passage, size_t cloth, int *slot)
{
    Codec *codec = passage->codec;
    ClothInts ints = passage->world->model.plans.items[cloth].ints;
    uint32_t number = codec->is_reading ? 0 : passage->roll.numbers.items[*slot];
    code_index(codec, &number, passage->roll.slots.count);
    int found = passage->roll.slots.items[number];
    if (codec_require(codec, found >= ints.first_slot && found < ints.first_slot + ints.slots,
                      "a particle is not of its cloth")) {
        *slot = found;
    }
}

/* A buffer that the world has no use for has no planes. */
static void code_planes(const Passage *passage, BufferId buffer, size_t planes)
{
    void *data = buffer_of(passage, buffer);
    planes = data != NULL ? planes : 0;
    code_same(passage->codec, planes, "its particles have other fields");
    for (size_t plane = 0; plane < planes && codec_is_sound(passage->codec); ++plane) {
        size_t first = plane * (size_t)passage->world->model.stride;
        for (size_t n = 0; n < passage->roll.slots.count; ++n) {
            code_real(passage->codec, passage->world->backend, data,
                      first + (size_t)passage->roll.slots.items[n]);
        }
    }
}

static void code_reals(const Passage *passage, BufferId buffer, size_t first, size_t count)
{
    void *data = buffer_of(passage, buffer);
    for (size_t i = first; i < first + count; ++i) {
        code_real(passage->codec, passage->world->backend, data, i);
    }
}

static void code_words(const Passage *passage, BufferId buffer, size_t count)
{
    void *data = buffer_of(passage, buffer);
    code_same(passage->codec, data != NULL ? count : 0, "it has other counts of things");
    if (data != NULL) {
        code_bytes(passage->codec, data, count * sizeof(uint32_t));
    }
}

static void code_triangles(const Passage *passage)
{
    const Model *model = &passage->world->model;
    void *data = buffer_of(passage, BUFFER_triangle_state);
    for (const ClothPlan *plan = model->plans.items; plan < model->plans.items + model->plans.count;
         ++plan) {
        code_same(passage->codec, (uint64_t)plan->triangles, "a cloth has other triangles");
        for (int t = plan->first_triangle; t < plan->first_triangle + plan->triangles; ++t) {
            for (int field = 0; field < STATE_FIELDS; ++field) {
                code_real(passage->codec, passage->world->backend, data,
                          (size_t)TRIANGLE_AT(t, STATE_FIELDS, field));
            }
        }
    }
}

static bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

/* Kernels look things up by these. */
static void check_scene(const Passage *passage, size_t scene)
{
    const BaizeWorld *world = passage->world;
    const SceneClock *clock = &world->model.clocks.items[scene];
    const Play *plays = buffer_of(passage, BUFFER_plays);
    bool is_sound = plays == NULL || is_within(plays[scene].shots_played, 0, clock->shot_count);
    for (uint32_t b = clock->first_ball; b < clock->ball_end; ++b) {
        Ball ball = world_ball(world, buffer_of(passage, BUFFER_balls), b);
        is_sound = is_sound && is_within(ball.contact_count, 0, BALL_CONTACTS - 1) &&
                   is_within(ball.motion, 0, MOTION_POCKETED) &&
                   is_within(ball.pocket, 0, POCKETS + 1);
    }
    const void *backing = buffer_of(passage, BUFFER_backing);
    size_t first = BACKING_COLLIDER * (size_t)world->model.stride;
    for (size_t c = 0; backing != NULL && c < world->model.plans.count; ++c) {
        ClothInts ints = world->model.plans.items[c].ints;
        for (int i = 0; ints.scene == (int)scene && i < ints.slots; ++i) {
            double backer =
                backend_real(world->backend, backing, first + (size_t)(ints.first_slot + i));
            is_sound = is_sound && is_within(backer, 0, fmax(clock->backer_count - 1, 0));
        }
    }
    codec_require(passage->codec, is_sound, "a number in it is out of range");
}

void code_state(const Passage *passage)
{
    Codec *codec = passage->codec;
    const Model *model = &passage->world->model;
    size_t balls = passage->world->info.ball_count;
    code_same(codec, passage->roll.slots.count, "it has other particles");
    code_planes(passage, BUFFER_position, 3);
    code_planes(passage, BUFFER_low, 3);
    code_planes(passage, BUFFER_move, 3);
    code_planes(passage, BUFFER_inverse_mass, 1);
    code_planes(passage, BUFFER_backing, BACKING_PLANES);
    code_planes(passage, BUFFER_crowding, CROWDING_PLANES);
    code_planes(passage, BUFFER_slumber, SLUMBER_INVERSE_MASS);
    code_triangles(passage);
    code_words(passage, BUFFER_tear_counts, model->plans.count);
    code_same(codec, balls, "it has other balls");
    code_reals(passage, BUFFER_balls, 0, balls * REALS_IN(Ball));
    code_reals(passage, BUFFER_ball_contacts, 0, balls * BALL_CONTACTS * REALS_IN(BallContact));
    code_words(passage, BUFFER_ball_sums, balls * WORDS_IN(BallSums));
    code_words(passage, BUFFER_ball_travel, model->clocks.count);
    code_words(passage, BUFFER_plays, model->clocks.count * WORDS_IN(Play));
    code_same(codec, model->tie_places.count, "it has other springs");
    for (size_t t = 0; t < model->tie_places.count; ++t) {
        code_reals(passage, BUFFER_tie_states,
                   model->tie_places.items[t].index * REALS_IN(TieState), REALS_IN(TieState));
    }
    code_same(codec, model->stitch_places.count, "it has other stitches");
    for (size_t s = 0; s < model->stitch_places.count; ++s) {
        code_reals(passage, BUFFER_stitch_states,
                   model->stitch_places.items[s] * REALS_IN(StitchState), REALS_IN(StitchState));
    }
    for (size_t s = 0; codec->is_reading && s < model->clocks.count; ++s) {
        check_scene(passage, s);
    }
    void *clearance = buffer_of(passage, BUFFER_clearance);
    if (codec->is_reading && clearance != NULL) {
        memset(clearance, 0, passage->world->backend->buffer_bytes[BUFFER_clearance]);
    }
}
