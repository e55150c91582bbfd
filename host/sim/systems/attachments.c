#include "sim/systems/attachments.h"

#include <stdio.h>
#include <stdlib.h>

#include "motion/create.h"
#include "scene/constraints/path.h"
#include "sim/systems/freeze.h"
#include "sim/systems/upload.h"

/* m: how far outside a region a particle may lie. */
#define REGION_SLACK 1e-6

/* The buffers that an update works in. */
enum {
    MAPPING_POSITION,
    MAPPING_LOW,
    MAPPING_MOVE,
    MAPPING_NEXT,
    MAPPING_MASS,
    MAPPING_BALLS,
    MAPPING_BVHS,
    MAPPING_COUNT
};

typedef struct Update {
    BaizeWorld *world;
    void *data[MAPPING_COUNT];
    bool *marks; /* per slot; all false between uses */
} Update;

static Vec3 slot_position(const Update *update, int slot)
{
    return add(world_slot_vector(update->world, update->data[MAPPING_POSITION], slot),
               world_slot_vector(update->world, update->data[MAPPING_LOW], slot));
}

static bool is_in_region(const Update *update, const Attachment *attachment, int slot)
{
    double position[3];
    vector_put(position, slot_position(update, slot));
    return pin_region_holds(&attachment->pin, position, REGION_SLACK);
}

/* A region takes the particles that have been torn off too, which are no vertices. */
static BaizeStatus select_region(const Update *update, Attachment *attachment, BaizeError *error)
{
    const Model *model = &update->world->model;
    uint32_t cloth = attachment->pin.cloth;
    for (uint32_t v = cloth_first_vertex(model, cloth); v < model->cloth_ends.items[cloth]; ++v) {
        TRY(is_in_region(update, attachment, model->vertex_slots.items[v])
                ? ARRAY_PUSH(attachment->vertices, v, error)
                : BAIZE_OK);
    }
    ClothInts ints = model->cloth_plans.items[cloth].ints;
    for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
        if (backend_real(update->world->backend, update->data[MAPPING_MASS], (size_t)slot) > 0 &&
            is_in_region(update, attachment, slot)) {
            TRY(ARRAY_PUSH(attachment->members, (Member){.index = slot}, error));
        }
    }
    return BAIZE_OK;
}

/* Welded vertices share a slot. */
static BaizeStatus select_listed(const Update *update, Attachment *attachment, BaizeError *error)
{
    for (size_t k = 0; k < attachment->vertices.count; ++k) {
        int slot = update->world->model.vertex_slots.items[attachment->vertices.items[k]];
        TRY(update->marks[slot] ? BAIZE_OK
                                : ARRAY_PUSH(attachment->members, (Member){.index = slot}, error));
        update->marks[slot] = true;
    }
    FOR_MEMBERS (member, attachment) {
        update->marks[member->index] = false;
    }
    return BAIZE_OK;
}

static BaizeStatus select_members(const Update *update, Attachment *attachment, double now,
                                  BaizeError *error)
{
    attachment->has_selected = true;
    TRY(attachment->pin.select == BAIZE_SELECT_VERTICES ? select_listed(update, attachment, error)
                                                        : select_region(update, attachment, error));
    if (attachment->members.count > 0) {
        return BAIZE_OK;
    }
    Model *model = &update->world->model;
    TRY(text_list_add(&model->warnings, error,
                      "pin %s grasped nothing: at %.6g s, no vertex of cloth '%s' was in its %s",
                      attachment->name, now / attachment->trajectory.rate,
                      model->cloth_plans.items[attachment->pin.cloth].name,
                      attachment->pin.select == BAIZE_SELECT_BOX ? "box" : "sphere"));
    text_list_drop_repeat(&model->warnings); /* after a restore */
    return BAIZE_OK;
}

static void attach(const Update *update, Attachment *attachment, double now)
{
    BaizeWorld *world = update->world;
    Vec3 middle = zero3();
    Vec3 move = zero3();
    FOR_MEMBERS (member, attachment) {
        if (attachment->kind == BAIZE_DRIVEN_PIN) {
            member->arm = slot_position(update, member->index);
            member->is_active = true;
            double weight = 1 / (double)attachment->members.count;
            middle = add_scaled(middle, member->arm, weight);
            move = add_scaled(move,
                              world_slot_vector(world, update->data[MAPPING_MOVE], member->index),
                              weight / (attachment->trajectory.rate *
                                        world_substep_seconds(world, (size_t)attachment->scene)));
        } else if (attachment->kind == BAIZE_DRIVEN_BALL) {
            Ball ball = world_ball(world, update->data[MAPPING_BALLS], (size_t)member->index);
            middle = member->arm = add(splat3(ball.position), splat3(ball.low));
            move = scale(
                splat3(ball.move),
                (double)world->host_state.adaptive_substeps.items[attachment->scene].substeps /
                    world->model.scene_plans.items[attachment->scene].substeps);
        } else {
            const RestCollider *rest = &world->model.rest_colliders.items[member->index];
            member->arm = add(splat3(rest->collider.center), splat3(rest->collider.center_low));
            middle = splat3(rest->middle);
        }
    }
    /* A pivot is given for the first time, and then goes with the members. */
    if (attachment->priority == 0) {
        attachment->pivot_offset =
            attachment->trajectory.has_pivot ? sub(attachment->trajectory.pivot, middle) : zero3();
    }
    attachment->is_attached = true;
    attachment->priority = ++world->host_state.last_priority;
    attachment->start_pivot = add(middle, attachment->pivot_offset);
    attachment_anchor(attachment, attachment->start_pivot, move, now,
                      now == 0 && attachment->is_from_scene);
}

static BaizeStatus visit_attachments(const Update *update, bool with_paths, BaizeError *error)
{
    HostState *host_state = &update->world->host_state;
    FOR_ATTACHMENTS (attachment, host_state) {
        if ((attachment->had_path || attachment->pin.follows) != with_paths) {
            continue;
        }
        double now = scene_now(update->world, attachment->scene);
        double next = attachment->has_selected ? HUGE_VAL : ceil(attachment->life.begin);
        if (next <= now) {
            TRY(select_members(update, attachment, now, error));
            next = HUGE_VAL;
        }
        bool due = attachment_is_due(attachment, now, &next) && attachment->members.count > 0;
        if (due != attachment->is_attached && attachment->kind != BAIZE_DRIVEN_BALL &&
            update->world->model.patch_count > 0) {
            ((ContactFlags *)update->data[MAPPING_BVHS])[attachment->scene].is_stale = true;
        }
        if (due && !attachment->is_attached) {
            attach(update, attachment, now);
        }
        attachment->is_attached = due;
        double ticks = update->world->model.scene_plans.items[attachment->scene].substeps;
        double frame = floor(next / ticks);
        double substep =
            fmod(next, ticks) *
            fmax(host_state->adaptive_substeps.items[attachment->scene].substeps / ticks, 1);
        if (next < HUGE_VAL &&
            (frame < host_state->next_frame ||
             (frame == host_state->next_frame && substep < host_state->next_substep))) {
            host_state->next_frame = frame;
            host_state->next_substep = (uint32_t)substep;
        }
    }
    return BAIZE_OK;
}

/* A particle that comes back from another pin to a hard one is held where that has left it. */
static void pin_members(const Update *update, Attachment *attachment)
{
    BaizeWorld *world = update->world;
    Motion motion = attachment_motion(attachment, scene_now(world, attachment->scene));
    FOR_MEMBERS (member, attachment) {
        size_t slot = (size_t)member->index;
        bool was_active = member->is_active;
        member->is_active = !update->marks[slot];
        update->marks[slot] = true;
        if (!member->is_active) {
            continue;
        }
        if (!was_active && !is_soft(attachment->pin.softness)) {
            member->arm = rotated(undoing(motion.orientation),
                                  sub(slot_position(update, member->index), motion.at.high));
        }
        if (!is_soft(attachment->pin.softness)) {
            member->inverse_mass = backend_real(world->backend, update->data[MAPPING_MASS], slot);
            backend_set_real(world->backend, update->data[MAPPING_MASS], slot, 0);
            world_set_slot_vector(world, update->data[MAPPING_MOVE], member->index, zero3());
            world_set_slot_vector(world, update->data[MAPPING_NEXT], member->index, zero3());
        }
    }
}

static void unpin(const BaizeWorld *world, void *inverse_masses)
{
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        FOR_MEMBERS (member, attachment) {
            if (member->inverse_mass > 0) {
                backend_set_real(world->backend, inverse_masses, (size_t)member->index,
                                 member->inverse_mass);
            }
        }
    }
}

BaizeStatus attachments_unpin(BaizeWorld *world, BaizeError *error)
{
    TRY(sleep_thaw(world, error));
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_inverse_mass, ACCESS_CHANGE, &data, error));
    unpin(world, data);
    return world->backend->ops->unmap(world->backend, BUFFER_inverse_mass, data, error);
}

static int compare_priorities(const void *first, const void *second)
{
    uint64_t a = (*(const Attachment *const *)first)->priority;
    uint64_t b = (*(const Attachment *const *)second)->priority;
    return (a < b) - (a > b);
}

/* `pins` has room for every driver. */
static BaizeStatus update_in(const Update *update, Attachment **pins, BaizeError *error)
{
    HostState *host_state = &update->world->host_state;
    unpin(update->world, update->data[MAPPING_MASS]);
    host_state->next_frame = HUGE_VAL;
    /* Of two that take hold at once, the one that moves ranks higher. */
    TRY(visit_attachments(update, false, error));
    TRY(visit_attachments(update, true, error));
    size_t count = 0;
    FOR_ATTACHMENTS (attachment, host_state) {
        FOR_MEMBERS (member, attachment) {
            member->inverse_mass = 0;
        }
        if (attachment->kind == BAIZE_DRIVEN_PIN && attachment->is_attached) {
            pins[count++] = attachment;
        }
    }
    qsort(pins, count, sizeof(Attachment *), compare_priorities);
    for (size_t p = 0; p < count; ++p) {
        pin_members(update, pins[p]);
    }
    return BAIZE_OK;
}

BaizeStatus attachments_update(BaizeWorld *world, BaizeError *error)
{
    static const Mapping mappings[MAPPING_COUNT] = {
        {BUFFER_position, ACCESS_READ},       {BUFFER_low, ACCESS_READ},
        {BUFFER_move, ACCESS_CHANGE},         {BUFFER_next, ACCESS_CHANGE},
        {BUFFER_inverse_mass, ACCESS_CHANGE}, {BUFFER_balls, ACCESS_READ},
        {BUFFER_contact_flags, ACCESS_CHANGE}};
    TRY(sleep_thaw(world, error));
    Update update = {world, {0}, calloc((size_t)world->model.stride, sizeof(bool))};
    Attachment **pins = calloc(world->host_state.attachments.count + 1, sizeof(Attachment *));
    BaizeStatus status =
        update.marks != NULL && pins != NULL
            ? backend_map(world->backend, mappings, MAPPING_COUNT, update.data, error)
            : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = backend_unmap(world->backend, mappings, MAPPING_COUNT, update.data,
                               update_in(&update, pins, error), error);
    }
    free(update.marks);
    free(pins);
    TRY(status);

    TRY(upload_pins(world, error));
    return upload_host_state(world, error);
}

/* Takes the driver over, or frees it. */
static BaizeStatus add_attachment(BaizeWorld *world, Attachment *attachment,
                                  const BaizePathDef *path, BaizeStatus status, BaizeError *error)
{
    attachment->had_path = path != NULL;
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

BaizeStatus attachments_add_body(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                 const BaizePathDef *path, BaizeError *error)
{
    Attachment attachment = {
        .kind = kind, .index = index, .life = {0, HUGE_VAL}, .has_selected = true};
    attachment.scene = body_scene(&world->model, kind, index);
    BaizeStatus status =
        ARRAY_PUSH(attachment.members, ((Member){.index = (int)index, .is_active = true}), error);
    return add_attachment(world, &attachment, path, status, error);
}

static BaizeStatus add_scene_bodies(BaizeWorld *world, const BaizeScene *scene,
                                    ScenePlan scene_plan, BaizeError *error)
{
    uint32_t colliders = baize_scene_collider_count(scene);
    for (uint32_t c = 0; c < colliders; ++c) {
        const BaizePathDef *path = baize_scene_collider(scene, c)->path;
        TRY(path != NULL
                ? attachments_add_body(world, BAIZE_DRIVEN_COLLIDER,
                                       scene_plan.collider_end - colliders + c, path, error)
                : BAIZE_OK);
    }
    uint32_t balls = baize_scene_ball_count(scene);
    for (uint32_t b = 0; b < balls; ++b) {
        const BaizePathDef *path = baize_scene_ball(scene, b)->path;
        TRY(path != NULL ? attachments_add_body(world, BAIZE_DRIVEN_BALL, scene_plan.first_ball + b,
                                                path, error)
                         : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus attachments_create(BaizeWorld *world, const BaizeScene *const *scenes,
                               BaizeError *error)
{
    uint32_t first_cloth = 0;
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        Environment environment;
        memcpy(environment.gravity, baize_scene_def(scenes[s])->gravity,
               sizeof environment.gravity);
        memcpy(environment.wind, baize_scene_air(scenes[s])->wind, sizeof environment.wind);
        TRY(ARRAY_PUSH(world->host_state.environment, environment, error));
        TRY(ARRAY_PUSH(world->host_state.adaptive_substeps,
                       first_substeps(&world->model.scene_plans.items[s]), error));
        for (uint32_t p = 0; p < baize_scene_pin_count(scenes[s]); ++p) {
            const BaizePinDef *pin = baize_scene_pin(scenes[s], p);
            TRY(attachments_add_pin(world, pin, first_cloth + pin->cloth, error));
        }
        first_cloth += baize_scene_cloth_count(scenes[s]);
    }
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        TRY(add_scene_bodies(world, scenes[s], world->model.scene_plans.items[s], error));
    }
    size_t sleep_blocks = world->model.sleep_block_plans.count;
    TRY(ARRAY_GROW(world->host_state.rest_frames, sleep_blocks, error));
    TRY(ARRAY_GROW(world->host_state.ball_positions, sleep_blocks > 0 ? world->info.ball_count : 0,
                   error));
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        attachment->is_from_scene = true;
    }
    return attachments_update(world, error);
}
