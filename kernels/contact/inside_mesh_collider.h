/* One-sided contact with solid mesh colliders: pairs whose cloth was inside before the substep are
 * dropped, so that cloth that has been forced into a body can come out. */
#pragma once

#include "kernels/contact/pair_distance.h"
#include "kernels/contact/patch_view.h"

/* Cloth within this cosine of a face's normal is outside. */
#define OUTSIDE_COSINE REAL(0.5)

INLINE Vec3 position_before(const Buffers *buffers, Work work, int slot)
{
    GLOBAL const Real *trace = buffers->traces + 4 * TRACE_RECORDS * (size_t)slot;
    return sub(splat3(trace + 4 * TRACE_POSITION),
               is_rebuilding_pairs(work) ? zero3() : splat3(trace + 4 * TRACE_STEP));
}

/* Whether `out` points behind the faces around a feature, given as one to three slots. Beside a
 * ridge it may point behind one face and still pass over another. */
OUT_OF_LINE bool is_behind(const Buffers *buffers, Work work, const int *part, int count, Vec3 out)
{
    Lane highest = splat(-1);
    Lane lowest = splat(1);
    Vec3 highest_normal = zero3();
    Vec3 lowest_inward = zero3(); /* from the feature, along the face */
    CornerRange range = buffers->corner_ranges[part[0]];
    for (int w = range.first; any_lane(highest < OUTSIDE_COSINE) && w < range.end; ++w) {
        Corner corner = buffers->corners[w];
        bool has_part = true;
        UNROLL
        for (int k = 1; k < 3; ++k) {
            has_part = has_part &&
                       (k >= count || part[k] == corner.slots[0] || part[k] == corner.slots[1]);
        }
        if (has_part) {
            Vec3 own = position_before(buffers, work, corner.own);
            Vec3 next = position_before(buffers, work, corner.slots[0]);
            Vec3 last = position_before(buffers, work, corner.slots[1]);
            Vec3 normal = normal_of(own, next, last);
            Lane cosine = dot3(normal, out) * vrsqrt(square(normal));
            highest_normal = vselect3(cosine > highest, normal, highest_normal);
            lowest_inward =
                vselect3(cosine < lowest, add(sub(next, own), sub(last, own)), lowest_inward);
            highest = vmax(highest, cosine);
            lowest = vmin(lowest, cosine);
        }
    }
    Mask passes_over = (highest > 0) & (flush_tiny(dot3(highest_normal, lowest_inward)) < 0);
    return any_lane((highest < OUTSIDE_COSINE) & (passes_over == 0) &
                    (highest + lowest < REAL(-0.3)));
}

/* Of the pairs in `bits`, those whose cloth was behind the mesh collider's closest feature. `span`
 * is from before the step, and `face` is the normal of a triangle at that feature. */
INLINE unsigned pairs_inside(const Buffers *buffers, Work work, const Indices *slots, Span span,
                             Vec3 face, Mask mesh_collider_is_first, int facing, unsigned bits)
{
    ClosestPoints closest = closest_points(span);
    Lane side = vselect(mesh_collider_is_first, splat(1), splat(-1));
    Vec3 out = scale(closest.delta, vrsqrt(square(closest.delta)) * side * (Real)-facing);
    Lane values[7] = {splat(0), splat(0), splat(0), splat(0), out.x, out.y, out.z};
    weights_of(closest, span.is_edges, values);
    LaneArray numbers[7];
    UNROLL
    for (int k = 0; k < 7; ++k) {
        store_private(numbers[k].at, k < 4 ? values[k] * side : values[k]);
    }
    Mask is_outside = dot3(face, out) * vrsqrt(square(face)) >= OUTSIDE_COSINE;
    unsigned inside = 0;
    FOR_LANE_BITS (lane, bits & lane_bits((is_outside == 0) &
                                          (square(closest.delta) >= MIN_DISTANCE * MIN_DISTANCE))) {
        int part[3] = {0, 0, 0};
        int count = 0;
        UNROLL
        for (int k = 3; k >= 0; --k) {
            if (numbers[k].at[lane] > REAL(1e-5)) {
                part[2] = part[1];
                part[1] = part[0];
                part[0] = slots[k].at[lane];
                ++count;
            }
        }
        Vec3 own = vec3(splat(numbers[4].at[lane]), splat(numbers[5].at[lane]),
                        splat(numbers[6].at[lane]));
        inside |= count > 0 && is_behind(buffers, work, part, count, own) ? 1U << lane : 0;
    }
    return inside;
}
