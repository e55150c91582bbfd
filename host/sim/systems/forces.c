#include "sim/systems/forces.h"

BaizeStatus forces_collect(BaizeWorld *world, bool keeps_sums, BaizeError *error)
{
    if (world->forces.count == 0) {
        return BAIZE_OK;
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(force_sums)));
    ForceSum *sums = mapped.force_sums;
    for (size_t i = 0; i < world->forces.count; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned *words = sums[i].force[axis];
            double units = (double)(int64_t)((uint64_t)words[1] << 32 | words[0]);
            world->forces.items[i].xyz[axis] = keeps_sums ? units * FORCE_UNIT : 0;
        }
        sums[i] = (ForceSum){0};
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus read_force(const BaizeWorld *world, size_t sum, double force[3],
                              BaizeError *error)
{
    REQUIRE(force, error);
    if (!world->model.measures_forces) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the world was made without `forces`");
    }
    memcpy(force, world->forces.items[sum].xyz, sizeof world->forces.items[sum].xyz);
    return BAIZE_OK;
}

BaizeStatus baize_world_read_pin_force(BaizeWorld *world, uint32_t pin, double force[3],
                                       BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    return read_force(world, (size_t)world->info.collider_count + pin, force, error);
}

BaizeStatus baize_world_read_collider_force(BaizeWorld *world, uint32_t collider, double force[3],
                                            BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    return read_force(world, collider, force, error);
}
