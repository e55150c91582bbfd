/* Separation and time of impact (TOI) of a ball and a partner, by conservative advancement. */
#pragma once

#include "kernels/balls/ball_system.h"

/* A ball's partner is another ball, or one of these. */
enum {
    PARTNER_BED = 1 << 30,
    PARTNER_POCKET,
    PARTNER_EDGE = PARTNER_POCKET + POCKETS,
    PARTNER_COLLIDER = PARTNER_EDGE + 3 * POCKETS,
    PARTNER_NONE = 0x7FFFFFFF
};

/* m: how far touching bodies may penetrate before they are tested again. */
#define SLOP REAL(1e-5)
/* The impact threshold of airborne balls on a plain table, as a multiple of `still`. */
#define SLOWEST_IN_FLIGHT 4
#define TOI_STEPS 32
#define NO_IMPACT 2

INLINE bool is_ball(int partner)
{
    return partner < PARTNER_BED;
}

INLINE bool is_pocket(int partner)
{
    return partner >= PARTNER_POCKET && partner < PARTNER_EDGE;
}

INLINE bool is_edge(int partner)
{
    return partner >= PARTNER_EDGE && partner < PARTNER_COLLIDER;
}

INLINE bool is_table_only_pair(const BallSystem *sys, int i, int partner)
{
    return is_table_only(sys, i) && (!is_ball(partner) || is_table_only(sys, partner));
}

INLINE GLOBAL const Collider *collider_of(const BallSystem *sys, int partner)
{
    return sys->buffers->colliders + sys->ints.first_collider + (partner - PARTNER_COLLIDER);
}

typedef struct BallPair {
    BallMotion motions[2];
    Surface surface; /* The normal points to the ball. */
    Vec3 move;       /* of the ball's centre, relative to the partner */
    Real approach;
    Real noise;     /* the gap's rounding error */
    Real threshold; /* A slower approach is a persistent contact, not an impact. */
    bool at_end;    /* The closest point is an end of an edge. */
} BallPair;

/* Whether the bed supports both, so that gravity does not press them together. */
INLINE bool both_on_bed(const BallSystem *sys, int i, int partner)
{
    GLOBAL const BallWork *works = sys->buffers->ball_work;
    return works[i].is_on_bed != 0 &&
           (is_edge(partner) || (is_ball(partner) && works[partner].is_on_bed != 0));
}

/* A persistent contact may approach by what joints, cloth and gravity add in one substep. */
INLINE Real impact_threshold(const BallSystem *sys, int i, int partner)
{
    GLOBAL const BallWork *works = sys->buffers->ball_work;
    Real pressed = works[i].pressed + (is_ball(partner) ? works[partner].pressed : 0);
    return pressed + (both_on_bed(sys, i, partner) || partner == PARTNER_BED ? sys->reals->still
                      : is_table_only_pair(sys, i, partner) ? SLOWEST_IN_FLIGHT * sys->reals->still
                                                            : sys->reals->restitution_threshold);
}

INLINE BallPair ball_pair_at(const BallSystem *sys, int i, int partner, Real time)
{
    const Buffers *buffers = sys->buffers;
    BallPair pair;
    BallMotion none = {zero3(), zero3(), zero3(), zero3()};
    pair.motions[0] = motion_to(sys, i, time);
    pair.motions[1] = is_ball(partner) ? motion_to(sys, partner, time) : none;
    pair.at_end = false;
    pair.move = sub(pair.motions[0].move, pair.motions[1].move);
    Point at = ball_point(buffers->balls + i);
    Real radius = buffers->ball_bodies[i].radius;
    Vec3 step = sub(pair.motions[0].step, pair.motions[1].step);
    Vec3 p = add(at.high, add(at.low, step));
    if (is_ball(partner)) {
        p = add(offset_from(at, ball_point(buffers->balls + partner)), step);
        pair.surface =
            sphere_surface(p, radius + buffers->ball_bodies[partner].radius, vec3(0, 1, 0));
    } else if (partner == PARTNER_BED) {
        p = vec3(0, p.y, 0);
        pair.surface = surface(vec3(0, 1, 0), p.y - radius);
    } else if (is_pocket(partner)) {
        pair.surface = pocket_surface(sys->table, partner - PARTNER_POCKET, p, radius);
    } else if (is_edge(partner)) {
        pair.surface = edge_surface(sys->table, partner - PARTNER_EDGE, p, radius, &pair.at_end);
    } else {
        GLOBAL const Collider *collider = collider_of(sys, partner);
        p = offset_from(at, collider_center(collider));
        Vec3 carried = collider_move(collider, p);
        p = add_scaled(add(p, step), carried, -time);
        pair.move = sub(pair.move, carried);
        pair.surface = collider_surface(collider, p);
        pair.surface.gap -= radius;
    }
    pair.surface.normal = flush_tiny3(pair.surface.normal);
    pair.approach = flush_tiny(-dot3(pair.move, pair.surface.normal));
    pair.noise = gap_noise(p) + length_bound(pair.move) * REAL(2e-7);
    pair.threshold = impact_threshold(sys, i, partner);
    return pair;
}

INLINE bool is_impact(BallPair pair, int partner)
{
    return pair.surface.gap <= pair.noise && (pair.approach > pair.threshold || is_pocket(partner));
}

/* The gap to a convex partner is at least  gap - approach t - bend t^2 / 2,  where
 * `max_acceleration` bounds the acceleration. Each step goes to that bound's root, which near an
 * impact is Newton's method. If the steps run out, it returns the time reached, and the search
 * resumes there. */
INLINE Real time_of_impact(const BallSystem *sys, int i, int partner, Real *approach)
{
    GLOBAL const BallWork *own = sys->buffers->ball_work + i;
    GLOBAL const BallWork *other = is_ball(partner) ? sys->buffers->ball_work + partner : own;
    Real time = vmax(own->time, other->time);
    Real max_acceleration =
        own->max_acceleration + (is_ball(partner) ? other->max_acceleration : 0);
    for (int step = 0; step < TOI_STEPS; ++step) {
        BallPair pair = ball_pair_at(sys, i, partner, time);
        *approach = pair.approach;
        if (is_impact(pair, partner)) {
            return time;
        }
        bool touches = pair.surface.gap <= pair.noise;
        /* A graze would take ever smaller steps. */
        bool grazes = touches || (pair.approach * pair.approach < 2 * max_acceleration * SLOP &&
                                  pair.approach < 2 * pair.threshold);
        Real free_distance = vmax(pair.surface.gap, 0) + (grazes ? SLOP : 0);
        Real closing = touches ? vmin(pair.approach, 0) : pair.approach;
        Real left = 1 - time;
        if (vfma(REAL(0.5) * max_acceleration, left, closing) * left <= free_distance) {
            return NO_IMPACT;
        }
        Real speed = vsqrt(vfma(closing, closing, 2 * max_acceleration * free_distance));
        time += closing > 0 ? 2 * free_distance * inverse(closing + speed)
                            : (speed - closing) * inverse(max_acceleration);
        time = flush_tiny(vmin(time, 1));
    }
    return time;
}
