/* What colliders carry: the tasks of pose_hulls, and reading where a hull is. */
#include <stdlib.h>

#include "model/colliders/mesh_colliders.h"
#include "sim/state/world.h"

typedef struct Carries {
    ARRAY(Carry) tasks;
    ARRAY(CarryClock) clocks;
    int last_slot;
} Carries;

/* What stands still costs nothing. */
static bool is_moved(const BaizeWorld *world, const Cargo *cargo)
{
    return cargo->carry.frames > 1 ||
           rig_find(&world->rig, BAIZE_DRIVEN_COLLIDER, (uint32_t)cargo->carry.collider) != NULL;
}

/* Adds a point to the last task if it comes next there, and else to a new one. */
static BaizeStatus add_point(Carries *carries, const Cargo *cargo, int point, int slot,
                             BaizeError *error)
{
    Carry carry = cargo->carry;
    carry.first_point += point;
    carry.first_slot += point;
    carry.count = 1;
    Carry *last = carries->tasks.count > 0 ? &ARRAY_LAST(carries->tasks) : NULL;
    bool is_next_slot = carries->last_slot + 1 == slot;
    carries->last_slot = slot;
    if (last != NULL && point > 0 && last->first_slot + last->count == carry.first_slot &&
        is_next_slot && last->count < POINTS_PER_CARRY) {
        ++last->count;
        return BAIZE_OK;
    }
    TRY(ARRAY_PUSH(carries->tasks, carry, error));
    return ARRAY_PUSH(carries->clocks, cargo->clock, error);
}

/* Its members are its vertices in order, less those that are welded to an earlier one. */
static BaizeStatus add_pin(const Model *model, const Driver *driver, Carries *carries,
                           BaizeError *error)
{
    int point = 0;
    FOR_MEMBERS (member, driver) {
        while (model->vertex_slots.items[driver->vertices.items[point]] != member->index) {
            ++point;
        }
        TRY(member->obeys ? add_point(carries, &model->followers.items[driver->index], point,
                                      member->index, error)
                          : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Those that are moved, or else the proxies that are not. */
static BaizeStatus add_hulls(const BaizeWorld *world, bool moved, Carries *carries,
                             BaizeError *error)
{
    for (size_t h = 0; h < world->model.hulls.count; ++h) {
        const Hull *hull = &world->model.hulls.items[h];
        bool is_wanted = is_moved(world, &hull->cargo) == moved && (moved || hull->is_proxy);
        for (int point = 0; is_wanted && point < hull->cargo.carry.count; ++point) {
            TRY(add_point(carries, &hull->cargo, point, hull->first_slot + point, error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus upload_into(BaizeWorld *world, Carries *carries, int *moving, BaizeError *error)
{
    const Model *model = &world->model;
    TRY(add_hulls(world, true, carries, error));
    FOR_DRIVERS (driver, &world->rig) {
        if (driver->pin.follows && driver->is_holding &&
            is_moved(world, &model->followers.items[driver->index])) {
            TRY(add_pin(model, driver, carries, error));
        }
    }
    *moving = (int)carries->tasks.count;
    /* No checkpoint has the proxies, and the world that reads one may have moved them. */
    TRY(add_hulls(world, false, carries, error));
    if (carries->tasks.count > 0) {
        TRY(world_refill(world, BUFFER_carries, carries->tasks.items, carries->tasks.count, error));
        TRY(world_refill(world, BUFFER_carry_clocks, carries->clocks.items, carries->clocks.count,
                         error));
    }
    return world_set_tasks(world, KERNEL_pose_hulls, 0, (int)carries->tasks.count, error);
}

BaizeStatus carries_upload(BaizeWorld *world, int *moving, BaizeError *error)
{
    Carries carries = {0};
    BaizeStatus status = upload_into(world, &carries, moving, error);
    free(carries.tasks.items);
    free(carries.clocks.items);
    return status;
}

BaizeStatus baize_world_read_collider_positions(BaizeWorld *world, uint32_t collider, double *xyz,
                                                uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    const Hull *hull = hull_of(&world->model, collider);
    if (hull == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "collider %u is no mesh", collider);
    }
    TRY(check_room(xyz, vertex_count, hull->vertex_count, "vertices in that collider", error));
    const Loan loans[] = {{BUFFER_position, ACCESS_READ}, {BUFFER_low, ACCESS_READ}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    for (uint32_t v = 0; v < vertex_count; ++v) {
        int slot = hull->first_slot + (int)v;
        vector_put(xyz + 3 * (size_t)v, add(world_slot_vector(world, data[0], slot),
                                            world_slot_vector(world, data[1], slot)));
    }
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}
