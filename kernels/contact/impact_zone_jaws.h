/* Finds the impact zones that two colliders (jaws) are closing on from opposite sides, and marks
 * their members as pinched: see kernels/colliders/pinch.h.
 *
 * A touch packs a collider's push into a word: 1 + its cloth_collider index in the top bits, then
 * the quantised x, y and z of the normal. 0 means none. */
#pragma once

#include "kernels/colliders/pinch.h"
#include "kernels/math/union_find.h"

#define TOUCH_BITS 7
#define TOUCH_ONE 63
#define TOUCH_COLLIDERS (1 << (32 - 3 * TOUCH_BITS))
/* A member has the highest and the lowest touch that CCD recorded, and the collider it rests on. */
#define MEMBER_TOUCHES 3
/* Members within this many thicknesses of both jaws' touches are pinched. */
#define PINCH_REACH 2

INLINE unsigned touch_of(int collider, const Real *normal, Real sign)
{
    unsigned touch = (unsigned)(collider + 1);
    for (int axis = 0; axis < 3; ++axis) {
        int field = (int)(normal[axis] * sign * TOUCH_ONE + (TOUCH_ONE + REAL(0.5)));
        touch = touch << TOUCH_BITS | ((unsigned)field & ((1U << TOUCH_BITS) - 1));
    }
    return collider >= 0 && collider + 1 < TOUCH_COLLIDERS ? touch : 0;
}

INLINE int touch_collider(unsigned touch)
{
    return (int)(touch >> 3 * TOUCH_BITS) - 1;
}

INLINE Vec3 touch_normal(unsigned touch)
{
    Lane fields[3];
    for (int axis = 0; axis < 3; ++axis) {
        unsigned field = touch >> (2 - axis) * TOUCH_BITS & ((1U << TOUCH_BITS) - 1);
        fields[axis] = splat((Real)((int)field - TOUCH_ONE));
    }
    Vec3 normal = vec3(fields[0], fields[1], fields[2]);
    return scale(normal, vrsqrt(square(normal)));
}

/* The cloth or mesh collider that owns a slot, by binary search. */
INLINE int cloth_of_slot(const Buffers *buffers, int slot)
{
    int first = 0;
    for (int end = buffers->bvhs[0].cloth_count; end - first > 1;) {
        int middle = (first + end) / 2;
        bool is_before = slot < buffers->cloth_ints[middle].first_slot;
        first = is_before ? first : middle;
        end = is_before ? middle : end;
    }
    return first;
}

/* Records that `anchor` pushes `member` along sign * normal. A pinched anchor passes on the push of
 * the jaw behind it. A deforming mesh collider is never a jaw. */
INLINE void record_touch(const Buffers *buffers, Work work, int scene, int member, int anchor,
                         const Real *normal, Real sign)
{
    unsigned touch = 0;
    if (is_pinched(buffers, work, scene, anchor)) {
        Real axis[3];
        Real along = 0;
        for (int k = 0; k < 3; ++k) {
            axis[k] = *pinch_plane(buffers, work, PINCH_AXIS + k, anchor);
            along += axis[k] * normal[k] * sign;
        }
        int jaw = along < 0 ? 1 : 0;
        touch = along * along > OPPOSED * OPPOSED
                    ? touch_of((int)*pinch_plane(buffers, work, PINCH_JAWS + jaw, anchor) - 1, axis,
                               (Real)(1 - 2 * jaw))
                    : 0;
    } else {
        GLOBAL const ClothInts *mesh_collider =
            buffers->cloth_ints + cloth_of_slot(buffers, anchor);
        touch = mesh_collider->collider >= 0 && mesh_collider->has_cache == 0
                    ? touch_of(mesh_collider->collider - buffers->scene_ints[scene].first_collider,
                               normal, sign)
                    : 0;
    }
    if (touch != 0) {
        ATOMIC_MAX(buffers->impact_zones[member].touches, touch);
        ATOMIC_MAX(buffers->impact_zones[member].touches + 1, ~touch);
    }
}

/* A member's touch, unpacked. */
typedef struct ImpactZoneJaw {
    Vec3 position;
    Vec3 normal;
    Vec3 move;
    int collider;  /* -1 if there is no such touch */
    Real approach; /* its normal speed towards the member */
    bool is_driven;
} ImpactZoneJaw;

/* `id` is MEMBER_TOUCHES * the member's slot + the touch's index. */
OUT_OF_LINE ImpactZoneJaw touch_as_jaw(const Buffers *buffers, Work work, int scene, int id)
{
    int slot = id / MEMBER_TOUCHES;
    SceneInts ints = buffers->scene_ints[scene];
    GLOBAL const unsigned *touches = buffers->impact_zones[slot].touches;
    unsigned touch = id % MEMBER_TOUCHES == 0 || touches[0] == 0 ? touches[0] : ~touches[1];
    if (id % MEMBER_TOUCHES == 2) {
        GLOBAL const Real *supports = buffers->supports + slot;
        const Real normal[3] = {supports[0], supports[work.stride], supports[2 * work.stride]};
        touch = normal[0] != 0 || normal[1] != 0 || normal[2] != 0
                    ? touch_of((int)supports[SUPPORT_COLLIDER * work.stride], normal, 1)
                    : 0;
    }
    ImpactZoneJaw jaw = {splat3_planes(buffers->position + slot, work.stride),
                         touch_normal(touch),
                         zero3(),
                         touch_collider(touch),
                         0,
                         false};
    /* A finger is no jaw. It stops on cloth, and pinched particles could cross each other. */
    if (jaw.collider >= ints.collider_count + ints.table_part_count ||
        (jaw.collider >= 0 &&
         buffers->colliders[cloth_collider(ints, jaw.collider)].is_finger != 0)) {
        jaw.collider = -1;
    }
    if (jaw.collider >= 0) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(ints, jaw.collider);
        jaw.is_driven = collider->is_driven != 0;
        jaw.move = collider_move(collider, sub(jaw.position, splat3(collider->center)));
        jaw.approach = max_lane(flush_tiny(
            dot3(sub(jaw.move, splat3_planes(buffers->move + slot, work.stride)), jaw.normal)));
    }
    return jaw;
}

/* Jaw 0 is the zone's fastest-approaching touch. Jaw 1 is the fastest of those that oppose it. */
INLINE void offer_jaws(const Buffers *buffers, Work work, int scene, int slot, int which)
{
    GLOBAL int *jaws = buffers->impact_zones[leader_of(SETS_OF(buffers->impact_zones), slot)].jaws;
    for (int id = MEMBER_TOUCHES * slot; id < MEMBER_TOUCHES * (slot + 1); ++id) {
        ImpactZoneJaw own = touch_as_jaw(buffers, work, scene, id);
        bool wins = own.collider >= 0;
        if (wins && which == 1) {
            ImpactZoneJaw first = touch_as_jaw(buffers, work, scene, jaws[0] - 1);
            wins = own.collider != first.collider &&
                   any_lane(dot3(own.normal, first.normal) < OPPOSED);
        }
        if (wins && jaws[which] > 0) {
            Real best = touch_as_jaw(buffers, work, scene, jaws[which] - 1).approach;
            wins = own.approach > best || (own.approach == best && id + 1 > jaws[which]);
        }
        jaws[which] = wins ? id + 1 : jaws[which];
    }
}

INLINE void pinch_member(const Buffers *buffers, Work work, int scene, int slot)
{
    GLOBAL const int *ids =
        buffers->impact_zones[leader_of(SETS_OF(buffers->impact_zones), slot)].jaws;
    if (ids[1] == 0) {
        return;
    }
    ImpactZoneJaw first = touch_as_jaw(buffers, work, scene, ids[0] - 1);
    ImpactZoneJaw second = touch_as_jaw(buffers, work, scene, ids[1] - 1);
    Vec3 axis = sub(first.normal, second.normal);
    axis = normalize3(axis);
    Lane closing = flush_tiny(dot3(sub(first.move, second.move), axis));
    Vec3 position = splat3_planes(buffers->position + slot, work.stride);
    Lane off = vmax(vabs(dot3(sub(position, first.position), axis)),
                    vabs(dot3(sub(position, second.position), axis)));
    Real radius = buffers->cloth_reals[cloth_of_slot(buffers, slot)].radius;
    Lane closed = closing + PINCH_START * radius;
    if ((first.is_driven || second.is_driven) &&
        any_lane((closed > 0) & (off < closed + 2 * PINCH_REACH * radius))) {
        Lane planes[PINCH_PLANES];
        begin_pinch(splat((Real)first.collider), splat((Real)second.collider), axis, closed,
                    planes);
        for (int plane = 0; plane < PINCH_PLANES; ++plane) {
            store_first(pinch_plane(buffers, work, plane, slot), planes[plane], 1);
        }
    }
}

/* Runs on one work-item after the zones have moved. The order of the members does not matter. */
OUT_OF_LINE void pinch_impact_zones(const Buffers *buffers, Work work, int scene, int members)
{
    SceneInts ints = buffers->scene_ints[scene];
    bool any_is_driven = false;
    for (int c = 0; c < ints.collider_count; ++c) {
        any_is_driven = any_is_driven || buffers->colliders[ints.first_collider + c].is_driven != 0;
    }
    GLOBAL const ImpactZone *rolls = buffers->impact_zones + buffers->bvhs[scene].first_slot;
    for (int turn = 0; any_is_driven && turn < 2 * members; ++turn) {
        offer_jaws(buffers, work, scene, rolls[turn % members].roll, turn / members);
    }
    for (int i = 0; any_is_driven && i < members; ++i) {
        pinch_member(buffers, work, scene, rolls[i].roll);
    }
    for (int i = 0; i < members; ++i) {
        GLOBAL ImpactZone *zone = buffers->impact_zones + rolls[i].roll;
        zone->touches[0] = zone->touches[1] = 0;
        zone->jaws[0] = zone->jaws[1] = 0;
    }
}
