/* Making, copying and freeing a host state. */
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "sim/state/world.h"

static void attachment_free(Attachment *attachment)
{
    trajectory_free(&attachment->trajectory);
    free(attachment->members.items);
    free(attachment->vertices.items);
}

void attachments_free(HostState *host_state)
{
    FOR_ATTACHMENTS (attachment, host_state) {
        attachment_free(attachment);
    }
    free(host_state->attachments.items);
    memset(&host_state->attachments, 0, sizeof host_state->attachments);
}

void host_state_free(HostState *host_state)
{
    attachments_free(host_state);
    free(host_state->weather.items);
    free(host_state->adaptive_substeps.items);
    free(host_state->calms.items);
    free(host_state->ball_places.items);
    *host_state = (HostState){0};
}

BaizeStatus attachment_copy(const Attachment *from, Attachment *to, BaizeError *error)
{
    *to = *from;
    memset(&to->members, 0, sizeof to->members);
    memset(&to->vertices, 0, sizeof to->vertices);
    TRY(trajectory_copy(&from->trajectory, &to->trajectory, error));
    TRY(ARRAY_APPEND(to->members, from->members, error));
    return ARRAY_APPEND(to->vertices, from->vertices, error);
}

BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error)
{
    *to = (HostState){.pin_count = from->pin_count, .last_rank = from->last_rank};
    TRY(ARRAY_APPEND(to->weather, from->weather, error));
    TRY(ARRAY_APPEND(to->adaptive_substeps, from->adaptive_substeps, error));
    TRY(ARRAY_APPEND(to->calms, from->calms, error));
    TRY(ARRAY_APPEND(to->ball_places, from->ball_places, error));
    TRY(ARRAY_GROW(to->attachments, from->attachments.count, error));
    for (size_t d = 0; d < from->attachments.count; ++d) {
        TRY(attachment_copy(&from->attachments.items[d], &to->attachments.items[d], error));
    }
    return BAIZE_OK;
}

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

static void mix_attachment(uint64_t *hash, const Attachment *attachment)
{
    const BaizePinDef *pin = &attachment->pin;
    const double numbers[] = {attachment->is_holding,
                              (double)attachment->rank,
                              attachment->life.begin,
                              attachment->life.end,
                              attachment->kind,
                              attachment->index,
                              attachment->trajectory.is_absolute,
                              pin->cloth,
                              pin->select,
                              pin->radius};
    const Vec3 vectors[] = {attachment->origin,
                            attachment->home,
                            attachment->lever,
                            attachment->orientation.v,
                            attachment->trajectory.pivot,
                            splat3(pin->center),
                            splat3(pin->box_min),
                            splat3(pin->box_max)};
    mix(hash, numbers, sizeof numbers);
    mix(hash, vectors, sizeof vectors);
    mix(hash, &pin->softness, sizeof pin->softness);
    mix(hash, attachment->vertices.items, attachment->vertices.count * sizeof(uint32_t));
    mix(hash, attachment->trajectory.intervals.items,
        attachment->trajectory.intervals.count * sizeof(Interval));
    for (int track = 0; track < TRACK_COUNT; ++track) {
        mix(hash, attachment->trajectory.tracks[track].items,
            attachment->trajectory.tracks[track].count * sizeof(Segment));
    }
    /* Where a still pin holds them is in the positions. */
    for (size_t m = 0;
         (attachment->has_moved || is_soft(pin->softness)) && m < attachment->members.count; ++m) {
        mix(hash, &attachment->members.items[m].arm, sizeof(Vec3));
    }
}

uint64_t host_state_hash(const HostState *host_state)
{
    uint64_t hash = 0;
    mix(&hash, host_state->weather.items, host_state->weather.count * sizeof(Weather));
    mix(&hash, host_state->adaptive_substeps.items,
        host_state->adaptive_substeps.count * sizeof(AdaptiveSubsteps));
    mix(&hash, host_state->calms.items, host_state->calms.count * sizeof(uint32_t));
    mix(&hash, host_state->ball_places.items, host_state->ball_places.count * sizeof(Vec3));
    FOR_ATTACHMENTS (attachment, host_state) {
        mix_attachment(&hash, attachment);
    }
    return hash;
}

Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index)
{
    /* A pin is at its own number, or not far after it. */
    for (size_t d = kind == BAIZE_DRIVEN_PIN ? index : 0; d < host_state->attachments.count; ++d) {
        if (host_state->attachments.items[d].kind == kind &&
            host_state->attachments.items[d].index == index) {
            return &host_state->attachments.items[d];
        }
    }
    return NULL;
}

double scene_now(const BaizeWorld *world, int scene)
{
    double ticks = world->model.scene_plans.items[scene].substeps;
    double done =
        ticks * world->info.substep / world->host_state.adaptive_substeps.items[scene].substeps;
    return world->info.preroll_frames > 0 ? 0 : world->info.frame * ticks + fmin(done, ticks);
}

Interval frame_interval(const BaizeWorld *world, size_t scene, uint32_t frame)
{
    double substeps = world->model.scene_plans.items[scene].substeps;
    return (Interval){frame * substeps, (frame + 1.0) * substeps};
}

/* Takes the driver over, or frees it. */
static BaizeStatus add_attachment(BaizeWorld *world, Attachment *attachment,
                                  const BaizePathDef *path, BaizeStatus status, BaizeError *error)
{
    attachment->has_moved = path != NULL;
    attachment->orientation = quaternion(zero3(), 1);
    if (status == BAIZE_OK) {
        status = trajectory_create(path, world->model.scene_plans.items[attachment->scene].rate,
                                   &attachment->trajectory, error);
    }
    if (status == BAIZE_OK) {
        status = ARRAY_PUSH(world->host_state.attachments, *attachment, error);
    }
    if (status != BAIZE_OK) {
        attachment_free(attachment);
    }
    return status;
}

BaizeStatus attachments_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t cloth,
                                BaizeError *error)
{
    const Model *model = &world->model;
    int scene = model->cloth_plans.items[cloth].ints.scene;
    double rate = model->scene_plans.items[scene].rate;
    Attachment attachment = {.kind = BAIZE_DRIVEN_PIN,
                             .index = world->host_state.pin_count,
                             .scene = scene,
                             .pin = *def,
                             .life = {ticks_of(def->begin, rate), ticks_of(def->end, rate)}};
    attachment.pin.cloth = cloth;
    attachment.pin.name = attachment.pin.group = NULL;
    attachment.pin.vertices = NULL;
    attachment.pin.path = NULL;
    if (def->name != NULL) {
        snprintf(attachment.name, sizeof attachment.name, "'%.60s'", def->name);
    } else {
        snprintf(attachment.name, sizeof attachment.name, "%u", attachment.index);
    }
    uint32_t count = def->select == BAIZE_SELECT_VERTICES ? def->vertex_count : 0;
    BaizeStatus status = ARRAY_GROW(attachment.vertices, count, error);
    for (uint32_t k = 0; status == BAIZE_OK && k < count; ++k) {
        attachment.vertices.items[k] = cloth_first_vertex(model, cloth) + def->vertices[k];
    }
    TRY(add_attachment(world, &attachment, def->path, status, error));
    ++world->host_state.pin_count;
    return BAIZE_OK;
}

int body_scene(const Model *model, BaizeDriven kind, uint32_t index)
{
    const ScenePlan *scene_plans = model->scene_plans.items;
    int scene = 0;
    while (index >= (kind == BAIZE_DRIVEN_BALL ? scene_plans[scene].ball_end
                                               : scene_plans[scene].collider_end)) {
        ++scene;
    }
    return scene;
}

BaizeStatus attachments_add_body(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                 const BaizePathDef *path, BaizeError *error)
{
    Attachment attachment = {
        .kind = kind, .index = index, .life = {0, HUGE_VAL}, .has_selected = true};
    attachment.scene = body_scene(&world->model, kind, index);
    BaizeStatus status =
        ARRAY_PUSH(attachment.members, ((Member){.index = (int)index, .obeys = true}), error);
    return add_attachment(world, &attachment, path, status, error);
}

static BaizeStatus add_scene_solids(BaizeWorld *world, const BaizeScene *scene, ScenePlan clock,
                                    BaizeError *error)
{
    uint32_t colliders = baize_scene_collider_count(scene);
    for (uint32_t c = 0; c < colliders; ++c) {
        const BaizePathDef *path = baize_scene_collider(scene, c)->path;
        TRY(path != NULL ? attachments_add_body(world, BAIZE_DRIVEN_COLLIDER,
                                                clock.collider_end - colliders + c, path, error)
                         : BAIZE_OK);
    }
    uint32_t balls = baize_scene_ball_count(scene);
    for (uint32_t b = 0; b < balls; ++b) {
        const BaizePathDef *path = baize_scene_ball(scene, b)->path;
        TRY(path != NULL
                ? attachments_add_body(world, BAIZE_DRIVEN_BALL, clock.first_ball + b, path, error)
                : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus host_state_create(BaizeWorld *world, const BaizeScene *const *scenes, BaizeError *error)
{
    uint32_t first_cloth = 0;
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        Weather weather;
        memcpy(weather.gravity, baize_scene_def(scenes[s])->gravity, sizeof weather.gravity);
        memcpy(weather.wind, baize_scene_air(scenes[s])->wind, sizeof weather.wind);
        TRY(ARRAY_PUSH(world->host_state.weather, weather, error));
        TRY(ARRAY_PUSH(world->host_state.adaptive_substeps,
                       first_substeps(&world->model.scene_plans.items[s]), error));
        for (uint32_t p = 0; p < baize_scene_pin_count(scenes[s]); ++p) {
            const BaizePinDef *pin = baize_scene_pin(scenes[s], p);
            TRY(attachments_add_pin(world, pin, first_cloth + pin->cloth, error));
        }
        first_cloth += baize_scene_cloth_count(scenes[s]);
    }
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        TRY(add_scene_solids(world, scenes[s], world->model.scene_plans.items[s], error));
    }
    size_t sleep_blocks = world->model.sleep_block_plans.count;
    TRY(ARRAY_GROW(world->host_state.calms, sleep_blocks, error));
    TRY(ARRAY_GROW(world->host_state.ball_places, sleep_blocks > 0 ? world->info.ball_count : 0,
                   error));
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        attachment->is_scenes = true;
    }
    return attachments_update(world, error);
}

/* A time that was on a frame's edge, or is on a new tick, stays exactly there. */
static double convert_time(double ticks, uint32_t from, uint32_t to)
{
    return ticks_of(ticks / from, to);
}

static void convert_interval(Interval *interval, uint32_t from, uint32_t to)
{
    *interval =
        (Interval){convert_time(interval->begin, from, to), convert_time(interval->end, from, to)};
}

/* A piece's shape is in its own time u, so only its start and its rate change. */
void attachment_retime(Attachment *attachment, uint32_t from, uint32_t to)
{
    Trajectory *trajectory = &attachment->trajectory;
    convert_interval(&attachment->life, from, to);
    for (size_t s = 0; s < trajectory->intervals.count; ++s) {
        convert_interval(&trajectory->intervals.items[s], from, to);
    }
    for (int t = 0; t < TRACK_COUNT; ++t) {
        for (size_t p = 0; p < trajectory->tracks[t].count; ++p) {
            Real *start = trajectory->tracks[t].items[p].start;
            Real *rate = trajectory->tracks[t].items[p].rate;
            split_coordinate(convert_time(start[0] + start[1], from, to), &start[0], &start[1]);
            split_coordinate((rate[0] + rate[1]) * from / to, &rate[0], &rate[1]);
        }
    }
}
