/* The sections for the host state. Times are in the file's ticks; substeps.c converts them. */
#include "io/checkpoint/sections.h"
#include "scene/limits.h"

#define SEGMENT_NUMBERS 39
#define MIN_ATTACHMENT_BYTES 256

_Static_assert(sizeof(Segment) == SEGMENT_NUMBERS * sizeof(double), "it is as its section has it");

static void code_vector(Codec *codec, Vec3 *vector)
{
    double xyz[3];
    vector_put(xyz, *vector);
    code_doubles(codec, xyz, 3);
    *vector = splat3(xyz);
}

static void code_interval(Codec *codec, Interval *interval)
{
    code_doubles(codec, &interval->begin, 1);
    code_doubles(codec, &interval->end, 1);
}

static void code_trajectory(Codec *codec, Trajectory *trajectory)
{
    for (int t = 0; t < TRACK_COUNT; ++t) {
        CODE_COUNT(codec, trajectory->tracks[t], sizeof(Segment));
        for (size_t p = 0; p < trajectory->tracks[t].count; ++p) {
            double numbers[SEGMENT_NUMBERS];
            memcpy(numbers, &trajectory->tracks[t].items[p], sizeof numbers);
            code_doubles(codec, numbers, SEGMENT_NUMBERS);
            memcpy(&trajectory->tracks[t].items[p], numbers, sizeof numbers);
        }
    }
    CODE_COUNT(codec, trajectory->intervals, sizeof(Interval));
    for (size_t s = 0; s < trajectory->intervals.count; ++s) {
        code_interval(codec, &trajectory->intervals.items[s]);
    }
    code_flag(codec, &trajectory->is_absolute);
    code_flag(codec, &trajectory->gathers);
    code_flag(codec, &trajectory->has_pivot);
    code_vector(codec, &trajectory->pivot);
    code_flag(codec, &trajectory->has_spring);
    code_doubles(codec, &trajectory->spring.begin, 1);
    code_doubles(codec, trajectory->spring.target, 3);
    code_doubles(codec, &trajectory->spring.frequency, 1);
    code_doubles(codec, &trajectory->spring.damping_ratio, 1);
    codec_require(codec, !trajectory->has_spring || trajectory->tracks[TRACK_POSITION].count == 2,
                  "a spring has no path");
}

static void code_pin(const Archive *archive, Attachment *attachment)
{
    Codec *codec = archive->codec;
    const Model *model = &archive->world->model;
    BaizePinDef *pin = &attachment->pin;
    code_index(codec, &pin->cloth, model->cloth_plans.count);
    uint32_t select = pin->select;
    code_index(codec, &select, BAIZE_SELECT_GROUP);
    pin->select = (BaizeSelection)select;
    double *numbers[] = {&pin->radius, &pin->softness.frequency, &pin->softness.damping_ratio,
                         &pin->softness.stiffness, &pin->softness.damping};
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        code_doubles(codec, numbers[i], 1);
    }
    code_doubles(codec, pin->box_min, 3);
    code_doubles(codec, pin->box_max, 3);
    code_doubles(codec, pin->center, 3);
    code_bytes(codec, attachment->name, sizeof attachment->name - 1);
    CODE_COUNT(codec, attachment->vertices, sizeof(uint32_t));
    for (size_t k = 0; k < attachment->vertices.count && codec_is_ok(codec); ++k) {
        code_index(codec, &attachment->vertices.items[k], model->cloth_ends.items[pin->cloth]);
        codec_require(codec, attachment->vertices.items[k] >= cloth_first_vertex(model, pin->cloth),
                      "a particle is not of its cloth");
    }
    if (codec_is_ok(codec)) {
        attachment->scene = model->cloth_plans.items[pin->cloth].ints.scene;
    }
}

static void code_members(const Archive *archive, Attachment *attachment)
{
    Codec *codec = archive->codec;
    CODE_COUNT(codec, attachment->members, 4 * sizeof(double));
    FOR_MEMBERS (member, attachment) {
        if (attachment->kind != BAIZE_DRIVEN_PIN) {
            member->index = (int)attachment->index;
        } else if (codec_is_ok(codec)) {
            code_slot(archive, attachment->pin.cloth, &member->index);
        }
        code_flag(codec, &member->is_active);
        code_doubles(codec, &member->inverse_mass, 1);
        code_vector(codec, &member->arm);
        codec_require(codec, attachment->kind == BAIZE_DRIVEN_PIN || member->inverse_mass == 0,
                      "a number in it is out of range");
    }
    codec_require(codec, attachment->kind == BAIZE_DRIVEN_PIN || attachment->members.count == 1,
                  "a path drives nothing");
}

/* The points of a pin that follows a collider were baked for the scene's own vertices, so the file
 * must have the same ones. */
static void restore_following(const Archive *archive, Attachment *attachment)
{
    const Attachment *own =
        attachments_find(&archive->world->host_state, BAIZE_DRIVEN_PIN, attachment->index);
    if (own == NULL || !own->pin.follows) {
        return;
    }
    attachment->pin.follows = true;
    attachment->pin.collider = own->pin.collider;
    bool is_same = attachment->vertices.count == own->vertices.count &&
                   attachment->members.count == own->members.count && attachment->has_selected &&
                   memcmp(attachment->vertices.items, own->vertices.items,
                          own->vertices.count * sizeof(uint32_t)) == 0;
    for (size_t m = 0; is_same && m < own->members.count; ++m) {
        is_same = attachment->members.items[m].index == own->members.items[m].index;
    }
    codec_require(archive->codec, is_same, "a pin follows with other vertices");
}

static void code_attachment(const Archive *archive, Attachment *attachment, uint32_t *pins)
{
    Codec *codec = archive->codec;
    const BaizeWorld *world = archive->world;
    uint32_t kind = attachment->kind;
    code_index(codec, &kind, BAIZE_DRIVEN_BALL + 1);
    attachment->kind = (BaizeDriven)kind;
    if (kind == BAIZE_DRIVEN_PIN) {
        attachment->index = (*pins)++;
        code_pin(archive, attachment);
    } else {
        code_index(codec, &attachment->index,
                   kind == BAIZE_DRIVEN_BALL ? world->info.ball_count : world->info.collider_count);
        attachment->scene =
            codec_is_ok(codec) ? body_scene(&world->model, attachment->kind, attachment->index) : 0;
    }
    code_interval(codec, &attachment->life);
    code_trajectory(codec, &attachment->trajectory);
    attachment->trajectory.rate = world_scene(world, attachment->scene)->rate;
    bool *flags[] = {&attachment->is_from_scene, &attachment->has_selected, &attachment->had_path,
                     &attachment->is_attached};
    for (size_t i = 0; i < COUNT_OF(flags); ++i) {
        code_flag(codec, flags[i]);
    }
    code_bytes(codec, &attachment->priority, sizeof attachment->priority);
    code_vector(codec, &attachment->start_pivot);
    code_vector(codec, &attachment->pivot_offset);
    code_vector(codec, &attachment->origin);
    code_vector(codec, &attachment->orientation.v);
    code_doubles(codec, &attachment->orientation.w, 1);
    code_members(archive, attachment);
    codec_require(codec, kind == BAIZE_DRIVEN_PIN || attachment->has_selected,
                  "a path drives nothing");
    if (kind == BAIZE_DRIVEN_PIN && codec->is_reading && codec_is_ok(codec)) {
        restore_following(archive, attachment);
    }
}

static void code_clock(const Archive *archive, HostState *host_state, size_t scene)
{
    Codec *codec = archive->codec;
    uint64_t ticks = world_scene(archive->world, scene)->substeps;
    code_u64(codec, &ticks);
    codec_require(codec, ticks <= SCENE_MAX_SUBSTEPS, "a number in it is out of range");
    code_doubles(codec, host_state->environment.items[scene].gravity, 3);
    code_doubles(codec, host_state->environment.items[scene].wind, 3);
    AdaptiveSubsteps *adaptive = &host_state->adaptive_substeps.items[scene];
    code_index(codec, &adaptive->substeps, SCENE_MAX_SUBSTEPS + 1);
    code_index(codec, &adaptive->wanted, SCENE_MAX_SUBSTEPS + 1);
    code_u32(codec, &adaptive->frames);
    code_index(codec, &adaptive->max_needed, ticks + 1);
    codec_require(codec, adaptive->substeps > 0 && adaptive->wanted > 0,
                  "a number in it is out of range");
    archive->clocks.items[scene] = (SavedClock){(uint32_t)ticks, adaptive->substeps};
}

/* Sleep blocks depend on the slot layout. If the file has a different number, all cloth wakes. */
static void code_sleep(const Archive *archive, HostState *host_state)
{
    Codec *codec = archive->codec;
    uint32_t count = (uint32_t)host_state->rest_frames.count;
    code_u32(codec, &count);
    for (uint32_t b = 0; b < count && codec_is_ok(codec); ++b) {
        uint32_t unwanted = 0;
        code_u32(codec, count == host_state->rest_frames.count ? &host_state->rest_frames.items[b]
                                                               : &unwanted);
    }
    for (size_t b = 0; count > 0 && b < archive->world->info.ball_count; ++b) {
        Vec3 unwanted = zero3();
        code_vector(codec, b < host_state->ball_positions.count
                               ? &host_state->ball_positions.items[b]
                               : &unwanted);
    }
}

static void code_attachments(const Archive *archive, HostState *host_state)
{
    Codec *codec = archive->codec;
    code_bytes(codec, &host_state->last_priority, sizeof host_state->last_priority);
    if (codec->is_reading) {
        attachments_free(host_state);
    }
    CODE_COUNT(codec, host_state->attachments, MIN_ATTACHMENT_BYTES);
    host_state->pin_count = 0;
    FOR_ATTACHMENTS (attachment, host_state) {
        code_attachment(archive, attachment, &host_state->pin_count);
    }
    codec_require(codec, host_state->pin_count >= archive->world->model.followers.count,
                  "it lacks a pin");
}

BaizeStatus code_host_state(const Archive *archive, History *history, BaizeError *error)
{
    Codec *codec = archive->codec;
    HostState *host_state = &archive->snapshot->host_state;
    if (codec_enter_required(codec, "clocks")) {
        for (size_t s = 0; s < host_state->adaptive_substeps.count; ++s) {
            code_clock(archive, host_state, s);
        }
        codec_leave(codec);
    }
    AdaptiveSubsteps *adaptive = host_state->adaptive_substeps.items;
    size_t scenes = host_state->adaptive_substeps.count;
    for (size_t s = 0; codec->is_reading && s < scenes; ++s) {
        adaptive[s].extra_iteration_frames = adaptive[s].tolerated = adaptive[s].warning_timer = 0;
    }
    if (codec_enter(codec, "overloads")) {
        for (size_t s = 0; s < scenes; ++s) {
            code_u32(codec, &adaptive[s].extra_iteration_frames);
            code_u32(codec, &adaptive[s].tolerated);
            code_u32(codec, &adaptive[s].warning_timer);
        }
        codec_leave(codec);
    }
    for (size_t b = 0; codec->is_reading && b < host_state->rest_frames.count; ++b) {
        host_state->rest_frames.items[b] = 0;
    }
    if (codec_enter(codec, "sleep")) {
        code_sleep(archive, host_state);
        codec_leave(codec);
    }
    if (codec_enter_required(codec, "rig")) {
        code_attachments(archive, host_state);
        TRY(code_history(archive, history, error));
        codec_leave(codec);
    }
    return BAIZE_OK;
}
