/* Checking that no couple has come too near in the substep just made. The particles of one that has
 * are joined in a zone, which move_zones then moves as one. */
#ifndef BAIZE_KERNELS_GUARD_H
#define BAIZE_KERNELS_GUARD_H

#include "couple.h"
#include "sum.h"
#include "union_find.h"

/* A couple that is still in doubt after this many advances counts as too near. */
#define GUARD_ADVANCES 48
#define HAS_ANCHORS 0x80000000U
/* Of one anchor. A million of them fit a sum. */
#define ANCHOR_WEIGHT REAL(0x1p-10)

/* Conservative advancement: no distance falls faster than the fastest corner of the span moves. */
INLINE Mask comes_too_near(Span from, Span to, Lane core, Mask exists)
{
    Span change = {sub(to.offset, from.offset),
                   {sub(to.sides[0], from.sides[0]), sub(to.sides[1], from.sides[1])},
                   from.is_edges};
    Vec3 second = sub(change.offset, change.sides[0]);
    Lane speed = root(most(most(square(change.offset), square(second)),
                           most(square(sub(change.offset, change.sides[1])),
                                or_zero(from.is_edges, square(sub(second, change.sides[1]))))));
    Lane pace = inverse(speed + REAL(1e-15));
    Lane time = spread(0);
    Mask in_doubt = exists;
    Mask too_near = spread(0) > 0;
    for (int advance = 0; advance < GUARD_ADVANCES && any_lane(in_doubt); ++advance) {
        Span now = {add_scaled(from.offset, change.offset, time),
                    {add_scaled(from.sides[0], change.sides[0], time),
                     add_scaled(from.sides[1], change.sides[1], time)},
                    from.is_edges};
        Lane distance = root(square(nearest_of(now).way));
        /* One that starts too near may stay so. */
        core = advance == 0 ? least(core, distance) : core;
        in_doubt = in_doubt & (core > NO_DISTANCE);
        too_near = too_near | (in_doubt & (distance < choose(time < 1, core * REAL(0.75), core)));
        Lane safe = fused(distance - core, pace, time);
        in_doubt = in_doubt & (too_near == 0) & (time < 1) & (safe < 1);
        time = least(fused(core * REAL(0.5), pace, safe), spread(1));
    }
    return too_near | in_doubt;
}

/* What cannot give way is no member: the zone takes its move where they meet, and `lift` more. */
APART void join_zone(const Buffers *buffers, Work work, int scene, const int *slots,
                     const Real *weights, const Real *lift)
{
    Sets sets = SETS_OF(buffers->zones);
    int member = -1;
    bool grew = false;
    Real anchor[3] = {0, 0, 0};
    Real anchor_weight = 0;
    for (int k = 0; k < 4; ++k) {
        if (buffers->inverse_mass[slots[k]] > 0) {
            member = member < 0 ? slots[k] : member;
            if (ATOMIC_OR(&buffers->zones[slots[k]].is_joined, 1U) == 0) {
                int place = (int)ATOMIC_ADD(&buffers->quilt_flags[scene].members, 1U);
                buffers->zones[buffers->quilts[scene].first_slot + place].roll = slots[k];
                grew = true;
            }
            grew = join_sets(sets, member, slots[k]) || grew;
            continue;
        }
        Real weight = (weights[k] < 0 ? -weights[k] : weights[k]) + REAL(1e-3);
        anchor_weight += weight;
        for (int axis = 0; axis < 3; ++axis) {
            anchor[axis] +=
                weight * buffers->move[axis * work.stride + slots[k]] - weights[k] * lift[axis];
        }
    }
    if (member >= 0 && anchor_weight > 0) {
        for (int axis = 0; axis < 4; ++axis) {
            sum_add(buffers->zones[member].sums[ZONE_ANCHORS][axis],
                    sum_bits((axis < 3 ? anchor[axis] : anchor_weight) * ANCHOR_WEIGHT));
        }
        grew = grew || (buffers->zones[member].seen & HAS_ANCHORS) == 0;
    }
    if (grew) {
        ATOMIC_OR(&buffers->quilt_flags[scene].zones_grew, 1U);
    }
}

INLINE Vec3 gather_slots(GLOBAL const Real *planes, int stride, Indices slots)
{
    Numbers numbers[3];
    for (int lane = 0; lane < LANES; ++lane) {
        for (int axis = 0; axis < 3; ++axis) {
            numbers[axis].at[lane] = planes[axis * stride + slots.at[lane]];
        }
    }
    return vec3(load_private(numbers[0].at), load_private(numbers[1].at),
                load_private(numbers[2].at));
}

APART void check_couples(const Buffers *buffers, Work work, int scene, Queue *queue)
{
    const Couples some = dequeue(buffers, work, scene, queue);
    const Couples *couples = &some;
    Span spans[2];
    for (int end = 0; end < 2; ++end) {
        Vec3 points[4];
        for (int k = 0; k < 4; ++k) {
            points[k] = gather_slots(end == 0 ? buffers->before : buffers->position, work.stride,
                                     couples->slots[k]);
        }
        spans[end] = span_of(points[0], points[1], points[2], points[3], couples->is_edges);
    }
    Lane core = couples->thickness * CORE_SHARE;
    unsigned bits = lane_bits(comes_too_near(spans[0], spans[1], core, couples->exists));
    if (bits == 0) {
        return;
    }
    /* A hull that turns gains on a zone, which only moves along. The lift makes up for that. */
    Nearest nearest = nearest_of(spans[0]);
    Vec3 lift = settle3(
        scale(nearest.way,
              most(fused(core * 2, inverse_root(square(nearest.way)), spread(-1)), spread(0)) *
                  REAL(0.25)));
    Lane lanes[7] = {spread(0), spread(0), spread(0), spread(0), lift.x, lift.y, lift.z};
    weights_of(nearest, couples->is_edges, lanes);
    Numbers numbers[7];
    for (int k = 0; k < 7; ++k) {
        store_private(numbers[k].at, settle(lanes[k]));
    }
    FOR_BITS (lane, bits) {
        int slots[4];
        Real values[7];
        for (int k = 0; k < 7; ++k) {
            slots[k % 4] = couples->slots[k % 4].at[lane];
            values[k] = numbers[k].at[lane];
        }
        join_zone(buffers, work, scene, slots, values, values + 4);
    }
}

#endif
