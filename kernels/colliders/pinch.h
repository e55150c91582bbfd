/* Pinching: cloth between colliders that close until there is no gap, or overlap. This is the
 * flypapering of Baraff, Witkin and Kass, with friction.
 *
 * The surfaces no longer say where such cloth belongs: it would be pushed through one, or out at a
 * side, and stay hooked there. So each particle remembers its two jaws and the axis between them
 * until they part, and meanwhile is squeezed as if between two planes. */
#pragma once

#include "kernels/colliders/jaws.h"
#include "kernels/math/ints.h"

/* m. A particle that has slid this far along a jaw may have left it, unless that is a plane. */
#define PINCH_SLIDE REAL(0.005)
/* m. A jaw this far from where its move should have taken it has teleported. */
#define PINCH_JUMP REAL(0.001)

/* The initial PINCH_CLOSED, as a fraction of half the thickness. */
#define PINCH_START REAL(0.1)
/* m. A particle is released once the jaws have opened past the catch by as much as they closed, up
 * to this. That clears the surrounding cloth, which they would otherwise drag along. */
#define PINCH_CLEARING REAL(0.005)

/* Jaws that have closed by this many half thicknesses overlap, which the host reports. */
#define CRUSHING REAL(1.5)

INLINE GLOBAL Real *pinch_plane(const Buffers *buffers, Work work, int plane, int slot)
{
    return buffers->pinches + plane * work.stride + slot;
}

INLINE bool is_pinched(const Buffers *buffers, Work work, int scene, int slot)
{
    return buffers->scene_ints[scene].may_pinch != 0 &&
           *pinch_plane(buffers, work, PINCH_JAWS, slot) > 0;
}

/* Per particle: whether collider c is one of its jaws, and they have closed by over `depth`. */
INLINE Mask are_deep_in(const Buffers *buffers, Work work, Indices slots, int c, Real depth)
{
    LaneArray deepest;
    for (int lane = 0; lane < LANES; ++lane) {
        GLOBAL const Real *jaws = pinch_plane(buffers, work, PINCH_JAWS, slots.at[lane]);
        deepest.at[lane] = jaws[0] == (Real)(c + 1) || jaws[work.stride] == (Real)(c + 1)
                               ? *pinch_plane(buffers, work, PINCH_DEEPEST, slots.at[lane])
                               : 0;
    }
    return load_private(deepest.at) > depth;
}

INLINE void report_crushed(const Buffers *buffers, int scene, int slot, Mask crushed)
{
    FOR_LANE_BITS (lane, has_bvh(buffers, scene) ? lane_bits(crushed) : 0) {
        ATOMIC_MAX(&buffers->contact_flags[scene].crushed, (unsigned)(slot + lane + 1));
    }
}

/* The planes of `pinches` for a particle that has just been caught. */
INLINE void begin_pinch(Lane first, Lane second, Vec3 axis, Lane closed, Lane *planes)
{
    planes[PINCH_JAWS] = first + 1;
    planes[PINCH_JAWS + 1] = second + 1;
    planes[PINCH_AXIS] = axis.x;
    planes[PINCH_AXIS + 1] = axis.y;
    planes[PINCH_AXIS + 2] = axis.z;
    planes[PINCH_CLOSED] = planes[PINCH_DEEPEST] = closed;
    planes[PINCH_SLID] = planes[PINCH_SPAN] = splat(0);
}

/* Replaces the jaws of pinched particles by those that they remember. */
INLINE void recall_jaws(const Buffers *buffers, Work work, int cloth, int slot, Point p, Jaw *jaws)
{
    SceneInts ints = buffers->scene_ints[buffers->cloth_ints[cloth].scene];
    GLOBAL const ClothReals *material = buffers->cloth_reals + cloth;
    Vec3 axis = load3(pinch_plane(buffers, work, PINCH_AXIS, slot), work.stride);
    /* The cloth is flat while they are closed, and regains its thickness as they part. */
    Lane parted = -vmin(load(pinch_plane(buffers, work, PINCH_CLOSED, slot)), splat(0));
    Lane gap = vmin(vfma(parted, splat(REAL(0.5)), splat(-material->radius)), splat(0));
    for (int c = 0; c < ints.collider_count + ints.table_part_count; ++c) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(ints, c);
        UNROLL
        for (int k = 0; k < 2; ++k) {
            Mask is_jaw = load(pinch_plane(buffers, work, PINCH_JAWS + k, slot)) == (Real)(c + 1);
            if (any_lane(is_jaw)) {
                Surface s =
                    surface(collider->shape == SHAPE_PLANE ? splat3(collider->axes[1])
                                                           : scale(axis, splat((Real)(1 - 2 * k))),
                            gap);
                jaws[k] = select_jaw(
                    is_jaw,
                    jaw_of(collider, c, material, offset_from(p, collider_center(collider)), s),
                    jaws[k]);
            }
        }
    }
}

/* Once particles have their `move`: tracks the jaws of the pinched ones, releases those that are
 * free again, and starts a pinch for the `caught`. */
INLINE void update_pinches(const Buffers *buffers, Work work, int scene, int slot, Point p,
                           const Jaw *jaws, Vec3 axis, Vec3 move, Mask caught, Real radius)
{
    SceneInts ints = buffers->scene_ints[scene];
    Lane planes[PINCH_PLANES];
    UNROLL
    for (int plane = 0; plane < PINCH_PLANES; ++plane) {
        planes[plane] = load(pinch_plane(buffers, work, plane, slot));
    }
    Lane span = splat(0);
    Lane next_span = splat(0);
    Lane slid = splat(0);
    Vec3 turn = zero3();
    for (int c = 0; c < ints.collider_count + ints.table_part_count; ++c) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(ints, c);
        UNROLL
        for (int k = 0; k < 2; ++k) {
            Mask is_jaw = planes[PINCH_JAWS + k] == (Real)(c + 1);
            if (any_lane(is_jaw)) {
                Vec3 now = offset_from(p, collider_center(collider));
                Vec3 next = add(now, sub(move, splat3(collider->move)));
                span += or_zero(is_jaw, vsqrt(square(now)) * (Real)(k + 1));
                next_span += or_zero(is_jaw, vsqrt(square(next)) * (Real)(k + 1));
                Lane slip = vsqrt(square(tangential(sub(move, jaws[k].move), axis)));
                slid =
                    vmax(slid, or_zero(is_jaw, collider->shape == SHAPE_PLANE ? splat(0) : slip));
                turn = add_scaled(turn, splat3(collider->turn),
                                  or_zero(is_jaw, jaws[1 - k].is_driven * REAL(0.5)));
            }
        }
    }
    Lane closing = flush_tiny(dot3(sub(jaws[0].move, jaws[1].move), axis));
    Vec3 turned = add(axis, flush_tiny3(cross3(flush_tiny3(turn), axis)));
    Lane closed = vselect(caught, splat(PINCH_START * radius), planes[PINCH_CLOSED]);
    Lane next[PINCH_PLANES];
    begin_pinch(jaws[0].collider, jaws[1].collider, turned, closed + closing, next);
    next[PINCH_DEEPEST] = vmax(next[PINCH_CLOSED], planes[PINCH_DEEPEST]);
    next[PINCH_SLID] = planes[PINCH_SLID] + slid;
    next[PINCH_SPAN] = next_span;
    Mask stays = (planes[PINCH_JAWS] > 0) & (next[PINCH_SLID] < PINCH_SLIDE) &
                 ((planes[PINCH_SPAN] == 0) | (vabs(planes[PINCH_SPAN] - span) < PINCH_JUMP));
    stays =
        (stays | caught) & (next[PINCH_CLOSED] > -vmin(next[PINCH_DEEPEST], splat(PINCH_CLEARING)));
    report_crushed(buffers, scene, slot, stays & (next[PINCH_CLOSED] > CRUSHING * radius));
    UNROLL
    for (int plane = 0; plane < PINCH_PLANES; ++plane) {
        store(pinch_plane(buffers, work, plane, slot), flush_tiny(or_zero(stays, next[plane])));
    }
}
