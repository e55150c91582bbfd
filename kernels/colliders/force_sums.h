/* Measurement of the reaction forces on pins and colliders. It changes no bit of the motion. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/fixed_point_sum.h"

INLINE bool measures_forces(const Buffers *buffers, int scene)
{
    return buffers->scene_ints[scene].measures_forces != 0;
}

/* One axis of add_forces. */
INLINE void add_force_axis(const Buffers *buffers, int collider, const Indices *slots, int count,
                           int axis, Lane impulse)
{
    LaneArray numbers;
    store_private(numbers.at, impulse);
    SumBits bits = 0;
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        int at = LANES > 1 ? lane : 0;
        bits += sum_bits(numbers.at[at]);
        if (bits != 0 && (collider < 0 || lane == count - 1)) {
            int sum = collider < 0 ? buffers->force_sum_indices[slots->at[at]] : collider;
            sum_add(buffers->force_sums[sum].force[axis], bits);
            bits = 0;
        }
    }
}

/* Adds the first `count` impulses, which are times h, to a collider's force. If `collider` is -1,
 * each goes to the pin that holds its slot. Lanes with one destination are added up first. */
INLINE void add_forces(const Buffers *buffers, int scene, int collider, Indices slots, int count,
                       Vec3 impulse)
{
    impulse = scale(impulse, splat(buffers->scene_reals[scene].force_scale));
    count = count < LANES ? count : LANES;
    add_force_axis(buffers, collider, &slots, count, 0, impulse.x);
    add_force_axis(buffers, collider, &slots, count, 1, impulse.y);
    add_force_axis(buffers, collider, &slots, count, 2, impulse.z);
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
