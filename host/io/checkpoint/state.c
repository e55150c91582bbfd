/* The state that a device has. What a substep works out afresh is left out: `next`, `push` and
 * `clearance`. */
#include "io/checkpoint/checkpoint.h"

#define REALS_IN(Record) (sizeof(Record) / sizeof(Real))
#define WORDS_IN(Record) (sizeof(Record) / sizeof(uint32_t))

_Static_assert(REALS_IN(Ball) == 28 && REALS_IN(BallContact) == 13 && BALL_CONTACTS == 10 &&
                   REALS_IN(JointState) == 6 && REALS_IN(StitchState) == 6 &&
                   WORDS_IN(BallSystemState) == 5 && STATE_FIELDS == 12 && MULTIPLIER_WAYS == 8,
               "these are as their sections have them");

/* A buffer with planes of one Real for each slot. */
typedef struct ParticleState {
    const char *section; /* Give it a new name if its planes change their number or meaning. */
    uint64_t planes;
    BufferId buffer;
    bool is_needed; /* If not, it starts from zero when a file lacks it. */
} ParticleState;

static const ParticleState PARTICLE_STATE[] = {
    {"position", 3, BUFFER_position, true},
    {"low", 3, BUFFER_low, true},
    {"move", 3, BUFFER_move, true},
    {"inverse_mass", 1, BUFFER_inverse_mass, true},
    {"backing", 5, BUFFER_backing, false},
    {"crowding", 5, BUFFER_contact_history, false},
    {"slumber", 3, BUFFER_sleep_state, false},
    {"pinches", 9, BUFFER_pinches, false},
};

_Static_assert(BACKING_ADVANCE == 3 && BACKING_PLANES == 5 && HISTORY_PLANES == 5 &&
                   SLEEP_INVERSE_MASS == 3 && PINCH_PLANES == 9,
               "these are as their sections have them");

/* Of the other buffers, 10 have sections below, 3 follow from the tears, and 4 are left out: those
 * that a substep works out, and `not_finite`. */
#define IS_STATE(name, Record, kind, life)                                                         \
    +((life) == STATE || (life) == TOPOLOGY) // NOLINT(bugprone-macro-parentheses)
_Static_assert(0 BUFFERS(IS_STATE) == COUNT_OF(PARTICLE_STATE) + 10 + 3 + 4,
               "a checkpoint must hold, or know to leave out, all state");

/* Returns whether the file has it. Format 1 gives a buffer that had no use no planes. */
static bool code_planes(const Passage *passage, const ParticleState *state, void *data)
{
    Codec *codec = passage->codec;
    if (!codec_enter(codec, state->section)) {
        return false;
    }
    const uint64_t own = state->planes;
    uint64_t planes = own;
    code_u64(codec, &planes);
    codec_require(codec, planes == 0 || planes == own, "its particles have other fields");
    for (size_t plane = 0; plane < planes && codec_is_sound(codec); ++plane) {
        size_t first = plane * (size_t)passage->world->model.stride;
        for (size_t n = 0; n < passage->roll.slots.count; ++n) {
            code_real(codec, passage->world->backend, data,
                      first + (size_t)passage->roll.slots.items[n]);
        }
    }
    codec_leave(codec);
    return planes > 0;
}

/* 0.1.0 had none. What it kept in HISTORY_WARM only has these looked at once. */
static void code_multipliers(const Passage *passage)
{
    Codec *codec = passage->codec;
    uint32_t *words = passage_buffer(passage, BUFFER_multipliers);
    if (words != NULL && codec->is_reading) {
        memset(words, 0, passage->world->backend->buffer_bytes[BUFFER_multipliers]);
    }
    if (words != NULL && codec_enter(codec, "multipliers")) {
        for (size_t n = 0; n < passage->roll.slots.count; ++n) {
            code_bytes(codec, words + (size_t)passage->roll.slots.items[n] * MULTIPLIER_WAYS,
                       MULTIPLIER_WAYS * sizeof *words);
        }
        codec_leave(codec);
    }
}

static void code_particles(const Passage *passage)
{
    Codec *codec = passage->codec;
    if (codec_enter_needed(codec, "particles")) {
        code_same(codec, passage->roll.slots.count, "it has other particles");
        codec_leave(codec);
    }
    for (size_t s = 0; s < COUNT_OF(PARTICLE_STATE); ++s) {
        const ParticleState *state = &PARTICLE_STATE[s];
        void *data = passage_buffer(passage, state->buffer);
        if (data != NULL && !code_planes(passage, state, data)) {
            codec_require(codec, !state->is_needed, "a part of the state is missing");
            memset(data, 0, passage->world->backend->buffer_bytes[state->buffer]);
        }
    }
}

static void code_reals(const Passage *passage, BufferId buffer, size_t first, size_t count)
{
    void *data = passage_buffer(passage, buffer);
    for (size_t i = first; i < first + count; ++i) {
        code_real(passage->codec, passage->world->backend, data, i);
    }
}

static void code_words(const Passage *passage, const char *section, BufferId buffer, size_t count)
{
    Codec *codec = passage->codec;
    void *data = passage_buffer(passage, buffer);
    if (data != NULL && codec_enter_needed(codec, section)) {
        code_same(codec, count, "it has other counts of things");
        code_bytes(codec, data, count * sizeof(uint32_t));
        codec_leave(codec);
    }
}

/* A mesh of springs has triangles only if there is air, and then their state bears on nothing. */
static void code_triangles(const Passage *passage, const ClothPlan *plan)
{
    Codec *codec = passage->codec;
    void *data = passage_buffer(passage, BUFFER_triangle_state);
    uint64_t count = (uint64_t)plan->triangles;
    code_u64(codec, &count);
    if (count != (uint64_t)plan->triangles) {
        codec_require(codec, count == 0 || plan->triangles == 0, "a cloth has other triangles");
        codec_skip(codec, count, (size_t)STATE_FIELDS * codec->real_bytes);
        return;
    }
    for (int i = 0; i < plan->triangles; ++i) {
        int t = plan->triangle_places.items[i];
        for (int field = 0; field < STATE_FIELDS; ++field) {
            code_real(codec, passage->world->backend, data,
                      (size_t)TRIANGLE_AT(t, STATE_FIELDS, field));
        }
    }
}

/* Nothing else in a ball's sums bears on the next substep. */
static void code_ball_depths(const Passage *passage, size_t balls)
{
    Codec *codec = passage->codec;
    BallSums *sums = passage_buffer(passage, BUFFER_ball_sums);
    if (sums != NULL && codec->is_reading) {
        memset(sums, 0, balls * sizeof *sums);
    }
    if (sums != NULL && codec_enter(codec, "ball_depths")) {
        code_same(codec, balls, "it has other balls");
        for (size_t b = 0; b < balls; ++b) {
            code_bytes(codec, &sums[b].last_depth, sizeof sums->last_depth);
            codec_require(codec, sums[b].last_depth <= DEEPEST_TOUCH, "a ball is pressed too hard");
        }
        codec_leave(codec);
    }
}

static void code_balls(const Passage *passage)
{
    Codec *codec = passage->codec;
    size_t balls = passage->world->info.ball_count;
    size_t scenes = passage->world->model.scene_plans.count;
    if (codec_enter_needed(codec, "balls")) {
        code_same(codec, balls, "it has other balls");
        code_reals(passage, BUFFER_balls, 0, balls * REALS_IN(Ball));
        code_reals(passage, BUFFER_ball_contacts, 0, balls * BALL_CONTACTS * REALS_IN(BallContact));
        codec_leave(codec);
    }
    code_ball_depths(passage, balls);
    code_words(passage, "ball_travel", BUFFER_ball_travel, scenes);
    code_words(passage, "plays", BUFFER_ball_systems, scenes * WORDS_IN(BallSystemState));
}

/* Some of the Reals of each. */
static void code_stitches(const Passage *passage, size_t first, size_t end)
{
    const Model *model = &passage->world->model;
    for (size_t s = 0; s < model->stitch_places.count; ++s) {
        code_reals(passage, BUFFER_stitch_states,
                   model->stitch_places.items[s] * REALS_IN(StitchState) + first, end - first);
    }
}

static void code_joints(const Passage *passage)
{
    const size_t preload = offsetof(StitchState, preload) / sizeof(Real);
    Codec *codec = passage->codec;
    const Model *model = &passage->world->model;
    if (codec_enter_needed(codec, "springs")) {
        code_same(codec, model->joint_places.count, "it has other springs");
        for (size_t t = 0; t < model->joint_places.count; ++t) {
            code_reals(passage, BUFFER_joint_states,
                       model->joint_places.items[t].index * REALS_IN(JointState),
                       REALS_IN(JointState));
        }
        codec_leave(codec);
    }
    if (codec_enter_needed(codec, "stitches")) {
        code_same(codec, model->stitch_places.count, "it has other stitches");
        code_stitches(passage, 0, preload);
        codec_leave(codec);
    }
    if (codec_enter(codec, "stitch_preloads")) {
        code_stitches(passage, preload, REALS_IN(StitchState));
        codec_leave(codec);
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
    const ScenePlan *clock = &world->model.scene_plans.items[scene];
    const BallSystemState *ball_systems = passage_buffer(passage, BUFFER_ball_systems);
    bool is_sound =
        ball_systems == NULL || is_within(ball_systems[scene].shots_played, 0, clock->shot_count);
    for (uint32_t b = clock->first_ball; b < clock->ball_end; ++b) {
        Ball ball = world_ball(world, passage_buffer(passage, BUFFER_balls), b);
        is_sound = is_sound && is_within(ball.contact_count, 0, BALL_CONTACTS - 1) &&
                   is_within(ball.motion, 0, MOTION_POCKETED) &&
                   is_within(ball.pocket, 0, POCKETS + 1);
    }
    const void *backing = passage_buffer(passage, BUFFER_backing);
    size_t first = BACKING_COLLIDER * (size_t)world->model.stride;
    for (size_t c = 0; backing != NULL && c < world->model.cloth_plans.count; ++c) {
        ClothInts ints = world->model.cloth_plans.items[c].ints;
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
    code_particles(passage);
    code_multipliers(passage);
    if (codec_enter_needed(codec, "triangles")) {
        for (size_t c = 0; c < model->cloth_plans.count; ++c) {
            code_triangles(passage, &model->cloth_plans.items[c]);
        }
        codec_leave(codec);
    }
    code_words(passage, "tear_counts", BUFFER_tear_counts, model->cloth_plans.count);
    code_balls(passage);
    code_joints(passage);
    for (size_t s = 0; codec->is_reading && s < model->scene_plans.count; ++s) {
        check_scene(passage, s);
    }
    void *clearance = passage_buffer(passage, BUFFER_clearance);
    if (codec->is_reading && clearance != NULL) {
        memset(clearance, 0, passage->world->backend->buffer_bytes[BUFFER_clearance]);
    }
}
