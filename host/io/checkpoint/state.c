/* The sections for state buffers. A buffer that names a section in kernels/buffer_table.h needs no
 * code here. The other sections are those that are not exactly one whole buffer. */
#include "io/checkpoint/sections.h"

_Static_assert(sizeof(Ball) == 28 * sizeof(Real) && sizeof(BallContact) == 13 * sizeof(Real) &&
                   BALL_CONTACTS == 10 && sizeof(JointState) == 6 * sizeof(Real) &&
                   sizeof(StitchState) == 6 * sizeof(Real) && STATE_FIELDS == 12 &&
                   MULTIPLIERS_PER_SLOT == 8 && SLEEP_INVERSE_MASS == 3 && SUPPORT_PLANES == 5 &&
                   SUPPORT_ADVANCE == 3 && HISTORY_PLANES == 5 && PINCH_PLANES == 9 &&
                   sizeof(BallSystemState) == 5 * sizeof(int),
               "stored files have these sizes: give a section that changes a new name");

void code_index_in(Codec *codec, uint32_t *index, IndexRange range)
{
    uint32_t number = codec->is_reading ? 0 : *index - (uint32_t)range.first;
    code_index(codec, &number, range_count(range));
    *index = (uint32_t)range.first + number;
}

void code_slot(const Archive *archive, size_t cloth, int *slot)
{
    Codec *codec = archive->codec;
    const StateOrder *order = archive->order;
    ClothInts ints = archive->world->model.cloth_plans.items[cloth].ints;
    uint32_t number =
        codec->is_reading ? 0 : archive->particles.items[(size_t)*slot - order->cloth_slots.first];
    code_index(codec, &number, order->slots.count);
    int found = order->slots.items[number];
    if (codec_require(codec, found >= ints.first_slot && found < ints.first_slot + ints.slots,
                      "a particle is not of its cloth")) {
        *slot = found;
    }
}

static StateView view_of(const Archive *archive, BufferId buffer)
{
    return state_view_of(archive->world, archive->order, buffer);
}

/* Codes the numbers [first, end) of each item. `end` may be past the last. */
static void code_items(const Archive *archive, BufferId buffer, size_t first, size_t end)
{
    StateView view = view_of(archive, buffer);
    void *data = archive->buffers.data[buffer];
    for (size_t item = 0; item < view.items; ++item) {
        for (size_t k = first; k < end && k < view.numbers; ++k) {
            size_t index = state_index(&view, item, k);
            if (BUFFER_INFO[buffer].holds_reals) {
                code_real(archive->codec, archive->world->backend, data, index);
            } else {
                code_u32(archive->codec, (uint32_t *)data + index);
            }
        }
    }
}

/* Codes a section: a count of planes and then each plane, or a count of all numbers and then each
 * item. Returns whether it has data. In format 1, an unused buffer has a section with no planes. */
static bool code_buffer(const Archive *archive, BufferId buffer, const char *section,
                        size_t numbers)
{
    Codec *codec = archive->codec;
    if (!codec_enter(codec, section)) {
        return false;
    }
    uint64_t planes = numbers;
    if (BUFFER_INFO[buffer].per == PLANES) {
        code_u64(codec, &planes);
        codec_require(codec, planes == 0 || planes == numbers, "its particles have other fields");
        for (size_t plane = 0; plane < planes && codec_is_ok(codec); ++plane) {
            code_items(archive, buffer, plane, plane + 1);
        }
    } else {
        code_same(codec, view_of(archive, buffer).items * numbers, "it has other counts of things");
        code_items(archive, buffer, 0, numbers);
    }
    codec_leave(codec);
    return planes > 0;
}

/* Whether a file must have the buffer's section. One scene of a world may have no use for a buffer
 * that another needs, and its part is then all zeros. */
static bool is_required(const Archive *archive, BufferId buffer)
{
    if ((BUFFER_INFO[buffer].flags & REQUIRED) == 0) {
        return false;
    }
    StateView view = view_of(archive, buffer);
    const char *data = archive->buffers.data[buffer];
    bool is_used = archive_is_whole(archive);
    for (size_t i = 0; !is_used && i < view.items * view.numbers; ++i) {
        size_t index = state_index(&view, i / view.numbers, i % view.numbers);
        is_used = memcmp(data + index * view.number_bytes, &(uint64_t){0}, view.number_bytes) != 0;
    }
    return is_used;
}

/* Codes the buffers that name a section, and zeroes those that a file lacks. Buffers with custom
 * sections are zeroed too, unless the model gave them initial values. */
static void code_table(const Archive *archive)
{
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        const BufferInfo *info = &BUFFER_INFO[buffer];
        void *data = archive->buffers.data[buffer];
        if (data == NULL) {
            continue;
        }
        bool is_coded = info->section != NULL && code_buffer(archive, buffer, info->section,
                                                             view_of(archive, buffer).numbers);
        codec_require(archive->codec, is_coded || !is_required(archive, buffer),
                      "a part of the state is missing");
        if (archive->codec->is_reading && !is_coded &&
            (info->section != NULL || info->when != BY_MODEL)) {
            scenes_copy_buffer(archive->world, archive->order, buffer, NULL, data);
        }
    }
}

/* A mesh of springs has triangles only if the scene has air, and their state has no effect. */
static void code_triangles(const Archive *archive, const ClothPlan *plan)
{
    Codec *codec = archive->codec;
    void *data = archive->buffers.triangle_state;
    uint64_t count = (uint64_t)plan->triangles;
    code_u64(codec, &count);
    if (count != (uint64_t)plan->triangles) {
        codec_require(codec, count == 0 || plan->triangles == 0, "a cloth has other triangles");
        codec_skip(codec, count, (size_t)STATE_FIELDS * codec->real_bytes);
        return;
    }
    for (int i = 0; i < plan->triangles; ++i) {
        int t = plan->triangle_indices.items[i];
        for (int field = 0; field < STATE_FIELDS; ++field) {
            code_real(codec, archive->world->backend, data,
                      (size_t)TRIANGLE_AT(t, STATE_FIELDS, field));
        }
    }
}

static void code_balls(const Archive *archive)
{
    Codec *codec = archive->codec;
    size_t balls = range_count(archive->order->balls);
    if (codec_enter_required(codec, "balls")) {
        code_same(codec, balls, "it has other balls");
        code_items(archive, BUFFER_balls, 0, SIZE_MAX);
        code_items(archive, BUFFER_ball_contacts, 0, SIZE_MAX);
        codec_leave(codec);
    }
    /* Only last_depth, of a ball's sums, affects the next substep. */
    if (balls > 0 && codec_enter(codec, "ball_depths")) {
        const size_t depth = offsetof(BallSums, last_depth) / sizeof(unsigned);
        code_same(codec, balls, "it has other balls");
        code_items(archive, BUFFER_ball_sums, depth, depth + 1);
        codec_leave(codec);
    }
    const BallSums *sums = archive->buffers.ball_sums;
    for (size_t b = archive->order->balls.first; b < archive->order->balls.end; ++b) {
        codec_require(codec, sums[b].last_depth <= DEEPEST_TOUCH, "a ball is pressed too hard");
    }
}

static void code_joints(const Archive *archive)
{
    const size_t preload = offsetof(StitchState, preload) / sizeof(Real);
    Codec *codec = archive->codec;
    if (codec_enter_required(codec, "springs")) {
        code_same(codec, range_count(archive->order->springs), "it has other springs");
        code_items(archive, BUFFER_joint_states, 0, SIZE_MAX);
        codec_leave(codec);
    }
    if (codec_enter_required(codec, "stitches")) {
        code_same(codec, range_count(archive->order->stitches), "it has other stitches");
        code_items(archive, BUFFER_stitch_states, 0, preload);
        codec_leave(codec);
    }
    if (codec_enter(codec, "stitch_preloads")) {
        code_items(archive, BUFFER_stitch_states, preload, SIZE_MAX);
        codec_leave(codec);
    }
}

static bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

/* Checks the values that kernels use as indices. */
static void check_scene(const Archive *archive, size_t scene)
{
    const BaizeWorld *world = archive->world;
    const ScenePlan *plan = world_scene(world, scene);
    const BallSystemState *ball_systems = archive->buffers.ball_systems;
    bool is_valid =
        ball_systems == NULL || is_within(ball_systems[scene].shots_played, 0, plan->shot_count);
    for (uint32_t b = plan->first_ball; b < plan->ball_end; ++b) {
        Ball ball = world_ball(world, archive->buffers.balls, b);
        is_valid = is_valid && is_within(ball.contact_count, 0, BALL_CONTACTS - 1) &&
                   is_within(ball.motion, 0, MOTION_POCKETED) &&
                   is_within(ball.pocket, 0, POCKETS + 1);
    }
    const void *supports = archive->buffers.supports;
    size_t first = SUPPORT_COLLIDER * (size_t)world->model.stride;
    for (size_t c = plan->first_cloth; supports != NULL && c < plan->cloth_end; ++c) {
        ClothInts ints = world->model.cloth_plans.items[c].ints;
        for (int i = 0; i < ints.slots; ++i) {
            double supporter =
                backend_real(world->backend, supports, first + (size_t)(ints.first_slot + i));
            is_valid = is_valid && is_within(supporter, 0, fmax(plan->support_count - 1, 0));
        }
    }
    codec_require(archive->codec, is_valid, "a number in it is out of range");
}

void code_state(const Archive *archive)
{
    Codec *codec = archive->codec;
    const Model *model = &archive->world->model;
    const StateOrder *order = archive->order;
    if (codec_enter_required(codec, "particles")) {
        code_same(codec, order->slots.count, "it has other particles");
        codec_leave(codec);
    }
    code_table(archive);
    /* The last plane is used only within a frame. */
    if (archive->buffers.sleep_state != NULL) {
        code_buffer(archive, BUFFER_sleep_state, "slumber", SLEEP_INVERSE_MASS);
    }
    if (archive->buffers.multipliers != NULL && codec_enter(codec, "multipliers")) {
        code_items(archive, BUFFER_multipliers, 0, SIZE_MAX);
        codec_leave(codec);
    }
    if (codec_enter_required(codec, "triangles")) {
        for (size_t c = order->cloths.first; c < order->cloths.end; ++c) {
            code_triangles(archive, &model->cloth_plans.items[c]);
        }
        codec_leave(codec);
    }
    code_balls(archive);
    code_joints(archive);
    for (size_t s = order->scenes.first; codec->is_reading && s < order->scenes.end; ++s) {
        check_scene(archive, s);
    }
}
