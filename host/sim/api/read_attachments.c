/* Reading pins, colliders and springs. */
#include "sim/state/world.h"

static uint32_t held_vertices(const Driver *driver)
{
    return driver->is_holding ? (uint32_t)driver->vertices.count : 0;
}

/* A pin that follows a collider has no path, and its pivot is the middle of its particles. */
static BaizeStatus find_middle(BaizeWorld *world, const Driver *driver, BaizePose *pose,
                               BaizeError *error)
{
    const Loan loans[] = {{BUFFER_position, ACCESS_READ}, {BUFFER_move, ACCESS_READ}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    Vec3 position = zero3();
    Vec3 move = zero3();
    FOR_MEMBERS (member, driver) {
        position = add(position, world_slot_vector(world, data[0], member->index));
        move = add(move, world_slot_vector(world, data[1], member->index));
    }
    double share = 1 / (double)driver->members.count;
    vector_put(pose->position, scale(position, share));
    vector_put(pose->velocity, scale(move, share / pace_step(world, (size_t)driver->scene)));
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}

BaizeStatus baize_world_read_pin(BaizeWorld *world, uint32_t pin, BaizePinState *state,
                                 BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(state, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    const Driver *driver = rig_find(&world->rig, BAIZE_DRIVEN_PIN, pin);
    BaizePinState found = {.size = sizeof found,
                           .is_holding = driver->is_holding,
                           .vertex_count = held_vertices(driver)};
    if (driver->rank > 0) {
        vector_put(found.origin, driver->origin);
        found.pivot =
            pose_of(driver_motion(driver, scene_now(world, driver->scene)), driver->course.rate);
    }
    TRY(driver->pin.follows && driver->is_holding ? find_middle(world, driver, &found.pivot, error)
                                                  : BAIZE_OK);
    return result_deliver(state, &found, "BaizePinState", error);
}

BaizeStatus baize_world_read_pin_vertices(BaizeWorld *world, uint32_t pin, uint32_t *vertices,
                                          uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    const Driver *driver = rig_find(&world->rig, BAIZE_DRIVEN_PIN, pin);
    TRY(check_room(vertices, vertex_count, held_vertices(driver), "vertices in that pin", error));
    for (uint32_t k = 0; k < vertex_count; ++k) {
        vertices[k] = lod_original(&world->model.lod, driver->vertices.items[k]);
    }
    return BAIZE_OK;
}

BaizeStatus baize_world_read_collider(BaizeWorld *world, uint32_t collider, BaizePose *pose,
                                      BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(pose, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    const RestCollider *rest = &world->model.rest_colliders.items[collider];
    const Driver *driver = rig_find(&world->rig, BAIZE_DRIVEN_COLLIDER, collider);
    if (driver == NULL) {
        *pose = (BaizePose){.orientation = {0, 0, 0, 1}};
        vector_put(pose->position, spread3(rest->middle));
        return BAIZE_OK;
    }
    /* The arm goes to the kernels' centre, which for a plane may be another of its points. */
    Vec3 aside = sub(sub(spread3(rest->middle), spread3(rest->collider.center)),
                     spread3(rest->collider.center_low));
    Motion motion = motion_carrying(
        course_motion(&driver->course, scene_now(world, driver->scene)), driver->origin,
        add(driver->members.items->arm, rotated(driver->orientation, aside)));
    motion.orientation = followed_by(driver->orientation, motion.orientation);
    *pose = pose_of(motion, driver->course.rate);
    return BAIZE_OK;
}

BaizeStatus baize_world_read_spring(BaizeWorld *world, uint32_t spring, BaizeSpringState *state,
                                    BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(state, error);
    TRY(check_index("spring", spring, world->model.tie_places.count, error));
    TiePlace place = world->model.tie_places.items[spring];
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_tie_states, ACCESS_READ, &data, error));
    TieState tie;
    backend_read_record(world->backend, data, place.index, &tie, sizeof tie);
    TRY(world->backend->ops->unmap(world->backend, BUFFER_tie_states, data, error));
    double step = pace_step(world, place.scene);
    const BaizeSpringState found = {sizeof found, tie.is_broken != 0, tie.pull / (step * step)};
    return result_deliver(state, &found, "BaizeSpringState", error);
}
