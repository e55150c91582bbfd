/* Continuous collision detection (CCD) by conservative advancement, for vertex-triangle and
 * edge-edge pairs over the substep just taken. A pair hits if it comes within a minimum separation,
 * its `core`. Its particles then join an impact zone: see impact_zones.cl. */
#pragma once

#include "kernels/contact/bvh.h"
#include "kernels/contact/impact_zone_jaws.h"
#include "kernels/contact/pair_distance.h"
#include "kernels/math/fixed_point_sum.h"
#include "kernels/math/union_find.h"

/* A pair that is undecided after this many advances counts as a hit. */
#define CCD_ADVANCES 48
/* ImpactZone.seen has the zone's size below this bit, and the ZONE_ sum that it used above. */
#define RANK_SHIFT 30
/* The weight of one anchor. A million of them fit in a sum. */
#define ANCHOR_WEIGHT REAL(0x1p-10)

INLINE Lane lowest_height(Span span, Vec3 direction)
{
    Lane heights[4];
    span_heights(span, direction, heights);
    return vmin(vmin(heights[0], heights[1]), vmin(heights[2], heights[3]));
}

/* Conservative advancement: the distance falls no faster than the span's fastest corner moves. It
 * ends early if one separating plane holds for the rest of the step. */
INLINE Mask ccd_hits(Span from, Span to, Lane core, Lane rounding, Mask exists)
{
    Span change = {sub(to.offset, from.offset),
                   {sub(to.sides[0], from.sides[0]), sub(to.sides[1], from.sides[1])},
                   from.is_edges};
    Vec3 second = sub(change.offset, change.sides[0]);
    Lane speed = vsqrt(vmax(vmax(square(change.offset), square(second)),
                            vmax(square(sub(change.offset, change.sides[1])),
                                 or_zero(from.is_edges, square(sub(second, change.sides[1]))))));
    Lane per_speed = inverse(speed + REAL(1e-15));
    Lane time = splat(0);
    Mask undecided = exists;
    Mask hits = splat(0) > 0;
    for (int advance = 0; advance < CCD_ADVANCES && any_lane(undecided); ++advance) {
        Span now = span_ahead(from, change, time);
        Vec3 delta = closest_points(now).delta;
        Lane length = vsqrt(square(delta));
        Lane distance = length - rounding;
        /* A pair that starts inside its core may stay there, but not go deeper. */
        core = advance == 0 ? vmin(core, distance) : core;
        undecided = undecided & (core > MIN_DISTANCE);
        hits = hits | (undecided & (distance < vselect(time < 1, core * REAL(0.75), core)));
        Lane safe = vfma(distance - core, per_speed, time);
        undecided = undecided & (hits == 0) & (time < 1) & (safe < 1) &
                    (vmin(lowest_height(now, delta), lowest_height(to, delta)) <
                     (core + rounding) * length);
        time = vmin(vfma(core * REAL(0.5), per_speed, safe), splat(1));
    }
    return hits | undecided;
}

INLINE bool is_movable(const Buffers *buffers, Work work, int scene, int slot)
{
    return buffers->inverse_mass[slot] > 0 && !is_pinched(buffers, work, scene, slot);
}

/* Takes the heaviest-weighted particle of each side. If only one of them can move, records that the
 * other touches it: see impact_zone_jaws.h. */
OUT_OF_LINE void record_touches(const Buffers *buffers, Work work, int scene, const int *slots,
                                const Real *weights, const Real *normal)
{
    /* Choosing between loads would make a variable index, and put the slots on a GPU's stack. */
    int a = slots[0];
    int b = slots[1];
    int c = slots[2];
    int d = slots[3];
    int first = weights[2] > weights[0] ? c : a;
    int second = weights[2] < weights[1] && weights[2] < weights[3] ? c
                 : weights[3] < weights[1]                          ? d
                                                                    : b;
    bool first_moves = is_movable(buffers, work, scene, first);
    if (first_moves != is_movable(buffers, work, scene, second)) {
        record_touch(buffers, work, scene, first_moves ? first : second,
                     first_moves ? second : first, normal, first_moves ? 1 : -1);
    }
}

/* Merges a pair's movable particles into one zone. The others are anchors: the zone takes their
 * move at the contact point, plus `lift`. The first time it also keeps its `slip`, or a body would
 * drag along all the cloth that it presses hard on. */
OUT_OF_LINE void join_impact_zone(const Buffers *buffers, Work work, int scene, const int *slots,
                                  const Real *weights, const Real *lift, const Real *slip)
{
    Sets sets = SETS_OF(buffers->impact_zones);
    int member = -1;
    bool grew = false;
    Real anchor[3] = {0, 0, 0};
    Real anchor_weight = 0;
    Real side = 0; /* 1 if the anchors are on the first side, -1 if on the second */
    UNROLL_FOR_GPU
    for (int k = 0; k < 4; ++k) {
        if (is_movable(buffers, work, scene, slots[k])) {
            member = member < 0 ? slots[k] : member;
            if (ATOMIC_OR(&buffers->impact_zones[slots[k]].is_joined, 1U) == 0) {
                int index = (int)ATOMIC_ADD(&buffers->contact_flags[scene].members, 1U);
                buffers->impact_zones[buffers->bvhs[scene].first_slot + index].roll = slots[k];
                grew = true;
            }
            grew = join_sets(sets, member, slots[k]) || grew;
            continue;
        }
        Real weight = (weights[k] < 0 ? -weights[k] : weights[k]) + REAL(1e-3);
        anchor_weight += weight;
        side += weights[k];
        for (int axis = 0; axis < 3; ++axis) {
            anchor[axis] +=
                weight * buffers->move[axis * work.stride + slots[k]] - weights[k] * lift[axis];
        }
    }
    if (member >= 0 && anchor_weight > 0) {
        int seen = (int)(buffers->impact_zones[member].seen >> RANK_SHIFT);
        int rank = seen < ZONE_SLIDES ? ZONE_SLIDES : ZONE_ANCHORS;
        UNROLL_FOR_GPU
        for (int axis = 0; axis < 4; ++axis) {
            Real sum = axis == 3 ? anchor_weight
                                 : anchor[axis] - (rank == ZONE_SLIDES ? side * slip[axis] : 0);
            sum_add(buffers->impact_zones[member].sums[rank][axis], sum_bits(sum * ANCHOR_WEIGHT));
        }
        grew = grew || seen < rank;
    }
    if (grew) {
        ATOMIC_MAX(&buffers->contact_flags[scene].zone_rounds, (unsigned)work.round + 1);
    }
}

/* Runs CCD on the lanes in `bits`, and puts the hits in impact zones. work.round is the number of
 * rounds that those have had. */
OUT_OF_LINE void ccd_pairs(const Buffers *buffers, Work work, int scene, const Indices *ends,
                           Mask is_edges, Lane core, Lane rounding, unsigned bits)
{
    Vec3 points[2][4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        points[1][k] = trace_of(buffers, ends[k], TRACE_POSITION);
        points[0][k] = sub(points[1][k], trace_of(buffers, ends[k], TRACE_STEP));
    }
    Span spans[2];
    UNROLL
    for (int end = 0; end < 2; ++end) {
        spans[end] =
            span_of(points[end][0], points[end][1], points[end][2], points[end][3], is_edges);
    }
    bits = lane_bits(ccd_hits(spans[0], spans[1], core, rounding, lanes_of_bits(bits)));
    if (bits == 0) {
        return;
    }
    /* A zone only translates, so a rotating mesh collider gains on it. `lift` makes up for that. */
    ClosestPoints closest = closest_points(spans[0]);
    Vec3 lift = flush_tiny3(
        scale(closest.delta,
              vmax(vfma(core * 2 + rounding, vrsqrt(square(closest.delta)), splat(-1)), splat(0)) *
                  REAL(0.25)));
    Lane lanes[4];
    weights_of(closest, is_edges, lanes);
    Vec3 slip = zero3();
    UNROLL
    for (int k = 0; k < 4; ++k) {
        slip = add_scaled(slip, sub(points[1][k], points[0][k]), lanes[k]);
    }
    Vec3 normal = scale(closest.delta, vrsqrt(square(closest.delta)));
    slip = sub_scaled(slip, normal, dot3(slip, normal));
    const Lane vectors[9] = {lift.x, lift.y,   lift.z,   slip.x,  slip.y,
                             slip.z, normal.x, normal.y, normal.z};
    LaneArray numbers[13];
    UNROLL
    for (int k = 0; k < 13; ++k) {
        store_private(numbers[k].at, flush_tiny(k < 4 ? lanes[k] : vectors[k - 4]));
    }
    FOR_LANE_BITS (lane, bits) {
        const int slots[4] = {ends[0].at[lane], ends[1].at[lane], ends[2].at[lane],
                              ends[3].at[lane]};
        Real values[13];
        UNROLL
        for (int k = 0; k < 13; ++k) {
            values[k] = numbers[k].at[lane];
        }
        join_impact_zone(buffers, work, scene, slots, values, values + 4, values + 7);
        if (buffers->scene_ints[scene].may_pinch != 0) {
            record_touches(buffers, work, scene, slots, values, values + 10);
        }
    }
}

INLINE void ccd_queued(const Buffers *buffers, Work work, int scene, PairQueue *queue)
{
    const ContactPairs pairs = dequeue(buffers, work, scene, queue);
    ccd_pairs(buffers, work, scene, pairs.slots, pairs.is_edges, pairs.thickness * CCD_MIN_GAP,
              pairs.rounding, lane_bits(pairs.exists));
}
