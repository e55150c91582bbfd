/* Measurement of the reaction forces on pins and colliders, and of the torques about the colliders'
 * centres. It changes no bit of the motion. All impulses are times h. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/fixed_point_sum.h"

INLINE bool measures_forces(const Buffers *buffers, int scene)
{
    return buffers->scene_ints[scene].measures_forces != 0;
}

/* Adds a vector to a force or a torque, with one atomic addition for all lanes. */
INLINE void add_lanes(GLOBAL ForceSum *sum, bool is_torque, Vec3 v)
{
    ROLLED
    for (int axis = 0; axis < 3; ++axis) {
        LaneArray numbers;
        store_private(numbers.at, v.x);
        v = vec3(v.y, v.z, v.x);
        SumBits bits = 0;
        for (int lane = 0; lane < LANES; ++lane) {
            bits += sum_bits(numbers.at[lane]);
        }
        sum_add(is_torque ? sum->torque[axis] : sum->force[axis], bits);
    }
}

INLINE void add_collider_torques(const Buffers *buffers, int scene, int collider, Vec3 angular)
{
    add_lanes(buffers->force_sums + collider, true,
              scale(angular, splat(buffers->scene_reals[scene].force_scale)));
}

/* `arm` goes from the collider's centre to where the impulse acts. It must be finite in every lane,
 * even where the impulse is zero. */
INLINE void add_collider_forces(const Buffers *buffers, int scene, int collider, Vec3 impulse,
                                Vec3 arm)
{
    add_lanes(buffers->force_sums + collider, false,
              scale(impulse, splat(buffers->scene_reals[scene].force_scale)));
    add_collider_torques(buffers, scene, collider,
                         flush_tiny3(cross3(flush_tiny3(arm), flush_tiny3(impulse))));
}

/* Adds an impulse at one slot, already times force_scale, to ForceSum `index`. */
INLINE void add_slot_force(const Buffers *buffers, int stride, int slot, int index,
                           const Real *impulse, const Real *outward)
{
    GLOBAL ForceSum *sum = buffers->force_sums + index;
    Real x = impulse[0];
    Real y = impulse[1];
    Real z = impulse[2];
    ROLLED
    for (int axis = 0; axis < 3; ++axis) {
        sum_add(sum->force[axis], sum_bits(axis == 0 ? x : axis == 1 ? y : z));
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
    Real about_x = arm[1] * z - arm[2] * y;
    Real about_y = arm[2] * x - arm[0] * z;
    Real about_z = arm[0] * y - arm[1] * x;
    ROLLED
    for (int axis = 0; axis < 3; ++axis) {
        sum_add(sum->torque[axis], sum_bits(axis == 0 ? about_x : axis == 1 ? about_y : about_z));
    }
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
            int slot = slots.at[at];
            add_slot_force(buffers, stride, slot, buffers->force_sum_indices[slot], own, own + 3);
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
