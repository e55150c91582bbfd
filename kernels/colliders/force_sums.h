/* Measurement of the reaction forces on pins and colliders. It changes no bit of the motion. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/fixed_point_sum.h"

INLINE bool measures_forces(const Buffers *buffers, int scene)
{
    return buffers->scene_ints[scene].measures_forces != 0;
}

/* Adds the first `count` impulses, which are times h, to a collider's force. If `collider` is -1,
 * each goes to the pin that holds its slot. Lanes with one destination are added up first. */
INLINE void add_forces(const Buffers *buffers, int scene, int collider, Indices slots, int count,
                       Vec3 impulse)
{
    LaneArray numbers[3];
    impulse = scale(impulse, splat(buffers->scene_reals[scene].force_scale));
    store_private(numbers[0].at, impulse.x);
    store_private(numbers[1].at, impulse.y);
    store_private(numbers[2].at, impulse.z);
    count = count < LANES ? count : LANES;
    for (int axis = 0; axis < 3; ++axis) {
        SumBits bits = 0;
        for (int lane = 0; lane < count; ++lane) {
            bits += sum_bits(numbers[axis].at[lane]);
            if (bits != 0 && (collider < 0 || lane == count - 1)) {
                int sum = collider < 0 ? buffers->force_sum_indices[slots.at[lane]] : collider;
                sum_add(buffers->force_sums[sum].force[axis], bits);
                bits = 0;
            }
        }
    }
}

/* The impulse must be zero in a slot that no pin holds. */
INLINE void add_pin_forces(const Buffers *buffers, int scene, Indices slots, int count,
                           Vec3 impulse)
{
    add_forces(buffers, scene, -1, slots, count, impulse);
}

INLINE void add_collider_forces(const Buffers *buffers, int scene, int collider, Vec3 impulse)
{
    add_forces(buffers, scene, collider, counting_from(0), LANES, impulse);
}

/* Adds only the impulses on particles whose inverse mass is 0. */
INLINE void add_forces_if_pinned(const Buffers *buffers, int scene, Indices slots, int count,
                                 Lane inverse_mass, Vec3 impulse)
{
    if (measures_forces(buffers, scene) && any_lane(inverse_mass == 0)) {
        add_pin_forces(buffers, scene, slots, count, vselect3(inverse_mass == 0, impulse, zero3()));
    }
}
