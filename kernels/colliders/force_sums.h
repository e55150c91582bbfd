/* Measurement of the reaction forces on pins and colliders, and of the torques about the colliders'
 * centres. It changes no bit of the motion. All impulses are times h. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/fixed_point_sum.h"

INLINE bool measures_forces(const Buffers *buffers, int scene)
{
    return buffers->scene_ints[scene].measures_forces != 0;
}

/* Adds up the lanes first, so that a sum takes one atomic addition for all of them. */
INLINE void add_lanes(GLOBAL unsigned *words, Lane values)
{
    LaneArray numbers;
    store_private(numbers.at, values);
    SumBits bits = 0;
    for (int lane = 0; lane < LANES; ++lane) {
        bits += sum_bits(numbers.at[lane]);
    }
    sum_add(words, bits);
}

INLINE void add_collider_torques(const Buffers *buffers, int scene, int collider, Vec3 angular)
{
    GLOBAL ForceSum *sum = buffers->force_sums + collider;
    angular = scale(angular, splat(buffers->scene_reals[scene].force_scale));
    add_lanes(sum->torque[0], angular.x);
    add_lanes(sum->torque[1], angular.y);
    add_lanes(sum->torque[2], angular.z);
}

/* `arm` goes from the collider's centre to where the impulse acts. It must be finite in every lane,
 * even where the impulse is zero. */
INLINE void add_collider_forces(const Buffers *buffers, int scene, int collider, Vec3 impulse,
                                Vec3 arm)
{
    GLOBAL ForceSum *sum = buffers->force_sums + collider;
    Vec3 scaled = scale(impulse, splat(buffers->scene_reals[scene].force_scale));
    add_lanes(sum->force[0], scaled.x);
    add_lanes(sum->force[1], scaled.y);
    add_lanes(sum->force[2], scaled.z);
    add_collider_torques(buffers, scene, collider,
                         flush_tiny3(cross3(flush_tiny3(arm), flush_tiny3(impulse))));
}

/* Adds one slot's scaled impulse to the pin or the mesh collider that holds it. */
INLINE void add_slot_force(const Buffers *buffers, int stride, int slot, const Real *impulse,
                           const Real *outward)
{
    int index = buffers->force_sum_indices[slot];
    GLOBAL ForceSum *sum = buffers->force_sums + index;
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        sum_add(sum->force[axis], sum_bits(impulse[axis]));
    }
    if (sum->collider < 0) {
        return;
    }
    GLOBAL const Collider *collider = buffers->colliders + sum->collider;
    /* The proxy of a sphere or a capsule is its core, and friction acts a radius further out. */
    Real rounding = index == sum->collider ? collider->radius : 0;
    Real arm[3];
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        int at = axis * stride + slot;
        arm[axis] = (buffers->position[at] - collider->center[axis]) +
                    (buffers->low[at] - collider->center_low[axis]) + rounding * outward[axis];
    }
    sum_add(sum->torque[0], sum_bits(arm[1] * impulse[2] - arm[2] * impulse[1]));
    sum_add(sum->torque[1], sum_bits(arm[2] * impulse[0] - arm[0] * impulse[2]));
    sum_add(sum->torque[2], sum_bits(arm[0] * impulse[1] - arm[1] * impulse[0]));
}

/* Adds the first `count` impulses, which must be zero in a slot that nothing holds. In a contact,
 * `outward` is the normal from the slot's side to the other. */
OUT_OF_LINE void add_slot_forces(const Buffers *buffers, int stride, int scene, Indices slots,
                                 int count, Vec3 impulse, Vec3 outward)
{
    impulse = scale(impulse, splat(buffers->scene_reals[scene].force_scale));
    const Lane lanes[6] = {impulse.x, impulse.y, impulse.z, outward.x, outward.y, outward.z};
    LaneArray numbers[6];
    UNROLL
    for (int k = 0; k < 6; ++k) {
        store_private(numbers[k].at, lanes[k]);
    }
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        int at = LANES > 1 ? lane : 0;
        const Real own[6] = {numbers[0].at[at], numbers[1].at[at], numbers[2].at[at],
                             numbers[3].at[at], numbers[4].at[at], numbers[5].at[at]};
        if (own[0] != 0 || own[1] != 0 || own[2] != 0) {
            add_slot_force(buffers, stride, slots.at[at], own, own + 3);
        }
    }
}

INLINE void add_pin_forces(const Buffers *buffers, int stride, int scene, Indices slots, int count,
                           Vec3 impulse)
{
    add_slot_forces(buffers, stride, scene, slots, count, impulse, zero3());
}

/* Adds only the impulses on particles whose inverse mass is 0. */
INLINE void add_forces_if_pinned(const Buffers *buffers, int stride, int scene, Indices slots,
                                 int count, Lane inverse_mass, Vec3 impulse)
{
    if (measures_forces(buffers, scene) && any_lane(inverse_mass == 0)) {
        add_pin_forces(buffers, stride, scene, slots, count,
                       vselect3(inverse_mass == 0, impulse, zero3()));
    }
}

/* The same for one particle of each of LANES contacts, which takes `weight` times the impulse. The
 * normal points to the side whose weights are positive. */
INLINE void add_contact_forces(const Buffers *buffers, int stride, int scene, Indices slots,
                               Lane inverse_mass, Lane weight, Vec3 impulse, Vec3 normal)
{
    if (any_lane(inverse_mass == 0)) {
        add_slot_forces(buffers, stride, scene, slots, LANES,
                        vselect3(inverse_mass == 0, scale(impulse, weight), zero3()),
                        scale(normal, vselect(weight > 0, splat(-1), splat(1))));
    }
}
