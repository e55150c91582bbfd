#include "sim/systems/forces.h"

#include "sim/systems/collider_motion.h"

#include "kernels/math/fixed_point_sum.h"

static double sum_value(const unsigned words[2])
{
    return (double)(int64_t)sum_read(words) * FORCE_UNIT;
}

/* Kernels take torques about their own centre of a collider, which for a plane may not be its
 * middle. */
static void add_torque(BaizeWorld *world, const ForceSum *sum, Vec3 force)
{
    Vec3 offset = collider_center_offset(&world->model.rest_colliders.items[sum->collider]);
    if (length_of(offset) > 0) {
        offset = rotated(collider_motion(world, (uint32_t)sum->collider).orientation, offset);
    }
    Vec3 own =
        vec3(sum_value(sum->torque[0]), sum_value(sum->torque[1]), sum_value(sum->torque[2]));
    double *total = world->forces.items[sum->collider].torque;
    vector_put(total, add(splat3(total), add(own, cross3(offset, force))));
}

BaizeStatus forces_collect(BaizeWorld *world, bool keeps_sums, BaizeError *error)
{
    if (world->forces.count == 0) {
        return BAIZE_OK;
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(force_sums)));
    Force *forces = world->forces.items;
    /* Colliders come first, so each is cleared before the pins that follow it add to it. */
    for (size_t i = 0; i < world->forces.count; ++i) {
        ForceSum *sum = &mapped.force_sums[i];
        forces[i] = (Force){0};
        for (int axis = 0; keeps_sums && axis < 3; ++axis) {
            forces[i].xyz[axis] = sum_value(sum->force[axis]);
        }
        if (keeps_sums && sum->collider >= 0) {
            add_torque(world, sum, splat3(forces[i].xyz));
        }
        *sum = (ForceSum){.collider = sum->collider};
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus read_sum(const BaizeWorld *world, size_t sum, bool is_torque, double out[3],
                            BaizeError *error)
{
    if (!world->model.reports_forces) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the world was made without `forces`");
    }
    const Force *force = &world->forces.items[sum];
    memcpy(out, is_torque ? force->torque : force->xyz, sizeof force->xyz);
    return BAIZE_OK;
}

BaizeStatus baize_world_read_pin_force(BaizeWorld *world, uint32_t pin, double force[3],
                                       BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    REQUIRE(force, error);
    return read_sum(world, (size_t)world->info.collider_count + pin, false, force, error);
}

BaizeStatus baize_world_read_collider_force(BaizeWorld *world, uint32_t collider, double force[3],
                                            BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    REQUIRE(force, error);
    return read_sum(world, collider, false, force, error);
}

BaizeStatus baize_world_read_collider_torque(BaizeWorld *world, uint32_t collider, double torque[3],
                                             BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    REQUIRE(torque, error);
    return read_sum(world, collider, true, torque, error);
}
