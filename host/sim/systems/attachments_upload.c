/* Writing a rig to the device. */
#include <stdlib.h>

#include "model/cloth/sheet.h"
#include "sim/state/world.h"

typedef struct Upload {
    ARRAY(Grip) grips;
    ARRAY(GripReals) grip_reals;
    ARRAY(Piece) pieces;
    ARRAY(Hold) holds;
    ARRAY(int) hold_targets;
    ARRAY(Collider) colliders;
    ARRAY(BallBody) ball_bodies;
    ARRAY(SceneReals) scene_reals;
} Upload;

/* Grips are in this order. `drive` takes the first two kinds, and `pull_pins` the second, or all
 * where forces are measured. */
typedef enum Duty {
    DUTY_DRIVEN,
    DUTY_SOFT,
    DUTY_STILL,
    DUTY_COUNT
} Duty;

static Hold hold_of(const Driver *driver, const Member *member)
{
    /* An arm that never turns goes into the anchor, which keeps all of its precision. */
    bool turns = driver->course.tracks[TRACK_ROTATION].count > 0;
    double anchor[3];
    vector_put(anchor, turns ? driver->origin : add(driver->origin, member->arm));
    Hold hold = {.mass = member->inverse_mass > 0 ? 1 / member->inverse_mass : 0};
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(anchor[axis], &hold.anchor[axis], &hold.anchor_low[axis]);
    }
    vector_put(hold.arm, turns ? member->arm : zero3());
    return hold;
}

static BaizeStatus add_grips(const Model *model, const Driver *driver, Upload *upload,
                             BaizeError *error)
{
    const int kinds[] = {is_soft(driver->pin.softness) ? GRIP_SOFT_PIN : GRIP_PIN, GRIP_COLLIDER,
                         GRIP_BALL};
    Grip grip = {
        .kind = kinds[driver->kind], .scene = driver->scene, .cloth = (int)driver->pin.cloth};
    GripReals reals = {
        .softness = softness_of(driver->pin.softness, model->clocks.items[driver->scene].step)};
    for (int k = 0; driver->kind == BAIZE_DRIVEN_COLLIDER && k < 3; ++k) {
        vector_put(reals.axes[k], rotated(driver->orientation,
                                          spread3(upload->colliders.items[driver->index].axes[k])));
    }
    if (driver->kind == BAIZE_DRIVEN_BALL) {
        upload->ball_bodies.items[driver->index].inverse_mass = 0;
    }
    for (int track = 0; track < TRACK_COUNT; ++track) {
        grip.tracks.first[track] = (int)upload->pieces.count;
        grip.tracks.count[track] = (int)driver->course.tracks[track].count;
        TRY(ARRAY_APPEND(upload->pieces, driver->course.tracks[track], error));
    }
    size_t added = 0;
    FOR_MEMBERS (member, driver) {
        if (!member->obeys) {
            continue;
        }
        if (added++ % HOLDS_PER_TASK == 0) {
            grip.first_hold = (int)upload->holds.count;
            TRY(ARRAY_PUSH(upload->grips, grip, error));
            TRY(ARRAY_PUSH(upload->grip_reals, reals, error));
        }
        ++ARRAY_LAST(upload->grips).hold_count;
        TRY(ARRAY_PUSH(upload->holds, hold_of(driver, member), error));
        TRY(ARRAY_PUSH(upload->hold_targets, member->index, error));
    }
    return BAIZE_OK;
}

static BaizeStatus fill_upload(BaizeWorld *world, Upload *upload, BaizeError *error)
{
    const Model *model = &world->model;
    for (size_t s = 0; s < model->clocks.count; ++s) {
        const Weather *weather = &world->rig.weather.items[s];
        SceneReals reals =
            scene_reals_at(&model->clocks.items[s], world->rig.paces.items[s].substeps,
                           weather->gravity, weather->wind);
        TRY(ARRAY_PUSH(upload->scene_reals, reals, error));
    }
    for (size_t c = 0; c < model->rest_colliders.count; ++c) {
        TRY(ARRAY_PUSH(upload->colliders, model->rest_colliders.items[c].collider, error));
    }
    TRY(ARRAY_APPEND(upload->ball_bodies, model->free_balls, error));
    for (size_t b = 0; world->info.preroll_frames > 0 && b < upload->ball_bodies.count; ++b) {
        upload->ball_bodies.items[b].inverse_mass = 0;
    }
    int ends[DUTY_COUNT] = {0};
    for (Duty duty = 0; duty < DUTY_COUNT; ++duty) {
        FOR_DRIVERS (driver, &world->rig) {
            Duty own = is_soft(driver->pin.softness) ? DUTY_SOFT
                       : driver->has_moved           ? DUTY_DRIVEN
                                                     : DUTY_STILL;
            if (driver->is_holding && own == duty &&
                (duty != DUTY_STILL || model->measures_forces)) {
                TRY(add_grips(model, driver, upload, error));
            }
        }
        ends[duty] = (int)upload->grips.count;
    }
    TRY(world_set_tasks(world, KERNEL_drive, 0, ends[DUTY_SOFT], error));
    return world_set_tasks(world, KERNEL_pull_pins, model->measures_forces ? 0 : ends[DUTY_DRIVEN],
                           ends[DUTY_STILL], error);
}

/* Launches a kernel as the substep before this one would have. */
static BaizeStatus catch_up(BaizeWorld *world, KernelId kernel, BaizeError *error)
{
    const Pass *pass = world_pass(world, kernel);
    Work work = world_work(world, pass);
    --work.substep;
    return pass->tasks > 0 ? world->backend->ops->launch(world->backend, pass, work, error)
                           : BAIZE_OK;
}

BaizeStatus rig_upload(BaizeWorld *world, BaizeError *error)
{
    Upload upload = {0};
    BaizeStatus status = fill_upload(world, &upload, error);
#define PART(name)                                                                                 \
    {                                                                                              \
        BUFFER_##name, upload.name.items, upload.name.count                                        \
    }
    const struct {
        BufferId buffer;
        void *records;
        size_t count;
    } parts[] = {PART(grips),        PART(grip_reals), PART(pieces),      PART(holds),
                 PART(hold_targets), PART(colliders),  PART(ball_bodies), PART(scene_reals)};
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        if (status == BAIZE_OK) {
            status = world_refill(world, parts[i].buffer, parts[i].records, parts[i].count, error);
        }
        free(parts[i].records);
    }
    TRY(status);
    sleep_count(world);
    TRY(pace_upload(world, error));
    int moving = 0;
    TRY(carries_upload(world, &moving, error));
    TRY(catch_up(world, KERNEL_drive, error));
    TRY(catch_up(world, KERNEL_pose_hulls, error));
    return world_set_tasks(world, KERNEL_pose_hulls, 0, moving, error);
}

static BaizeStatus upload_holders(BaizeWorld *world, BaizeError *error)
{
    size_t sums = world->info.collider_count + world->rig.pin_count;
    if (sums > world->forces.count) {
        /* Pins are added only between frames, when every sum is zero. */
        TRY(world_clear(world, BUFFER_force_sums, sums, error));
        TRY(ARRAY_GROW(world->forces, sums - world->forces.count, error));
    }
    int *holders = calloc((size_t)world->model.stride, sizeof *holders);
    if (holders == NULL) {
        return FAIL_MEMORY(error);
    }
    FOR_DRIVERS (driver, &world->rig) {
        FOR_MEMBERS (member, driver) {
            if (driver->kind == BAIZE_DRIVEN_PIN && driver->is_holding && member->obeys) {
                holders[member->index] = (int)(world->info.collider_count + driver->index);
            }
        }
    }
    for (size_t h = 0; h < world->model.hulls.count; ++h) {
        const Hull *hull = &world->model.hulls.items[h];
        for (int v = 0; v < (int)hull->vertex_count; ++v) {
            holders[hull->first_slot + v] = hull->collider;
        }
    }
    BaizeStatus status =
        world_refill(world, BUFFER_holders, holders, (size_t)world->model.stride, error);
    free(holders);
    return status;
}

/* A triangle of a mesh that starts as a clamp stays one for as long as its corners are pinned. */
static BaizeStatus upload_clamps(BaizeWorld *world, BaizeError *error)
{
    const Loan loans[] = {{BUFFER_inverse_mass, ACCESS_READ},
                          {BUFFER_triangle_links, ACCESS_READ},
                          {BUFFER_triangle_state, ACCESS_CHANGE},
                          {BUFFER_triangle_rest, ACCESS_CHANGE}};
    void *data[COUNT_OF(loans)];
    Backend *backend = world->backend;
    TRY(backend_borrow(backend, loans, COUNT_OF(loans), data, error));
    for (size_t i = 0; i < world->model.clamped_hinges.count; ++i) {
        const ClampedHinge *hinge = &world->model.clamped_hinges.items[i];
        const int *links = data[1];
        bool clamps[2];
        for (int side = 0; side < 2; ++side) {
            clamps[side] = hinge->starts_as_clamp[side];
            for (int k = 0; k < 3; ++k) {
                int slot = links[TRIANGLE_AT(hinge->triangles[side], LINK_FIELDS, LINK_SLOT + k)];
                clamps[side] = clamps[side] && backend_real(backend, data[0], (size_t)slot) == 0;
            }
        }
        int own = hinge->triangles[0];
        bool is_torn = links[TRIANGLE_AT(own, LINK_FIELDS, LINK_NEIGHBOUR + hinge->edge)] == 0;
        backend_set_real(backend, data[2],
                         (size_t)TRIANGLE_AT(own, STATE_FIELDS, STATE_SHARE + hinge->edge),
                         is_torn ? 0 : clamped_share(clamps[0], clamps[1], hinge->share));
        backend_set_real(backend, data[3],
                         (size_t)TRIANGLE_AT(own, REST_FIELDS, REST_EASE + hinge->edge),
                         clamps[0] || clamps[1] ? 0 : hinge->ease);
    }
    return backend_give_back(backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}

BaizeStatus rig_upload_pins(BaizeWorld *world, BaizeError *error)
{
    world->info.pin_count = world->rig.pin_count;
    TRY(world->model.measures_forces ? upload_holders(world, error) : BAIZE_OK);
    return world->model.clamped_hinges.count > 0 ? upload_clamps(world, error) : BAIZE_OK;
}
