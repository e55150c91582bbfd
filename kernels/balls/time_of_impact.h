/* A ball and something that it may meet: how far apart they are, and when they touch. */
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

/* m: how far things that touch may press in before they are looked at again. */
#define SLOP REAL(1e-5)
/* On a plain table, whose substeps are long, as a multiple of `still`. */
#define SLOWEST_IN_FLIGHT 4
#define SEARCH_STEPS 32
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

INLINE GLOBAL const Collider *collider_of(const BallSystem *system, int partner)
{
    return system->buffers->colliders + system->ints.first_collider + (partner - PARTNER_COLLIDER);
}

typedef struct BallPair {
    Flight flights[2];
    Surface surface; /* The normal points to the ball. */
    Vec3 move;       /* of the ball's centre, less that of the partner */
    Real approach;
    Real noise;   /* of the gap */
    Real slowest; /* of the approaches that are impacts; any slower is a persistent contact */
    bool at_end;  /* of an edge */
} BallPair;

/* Whether the bed bears both, so that gravity does not press them together. */
INLINE bool is_level(const BallSystem *system, int i, int partner)
{
    GLOBAL const BallWork *works = system->buffers->ball_work;
    return works[i].is_on_bed != 0 &&
           (is_edge(partner) || (is_ball(partner) && works[partner].is_on_bed != 0));
}

/* A persistent contact approaches by what spring joints, cloth and gravity add in a substep. */
INLINE Real slowest_impact(const BallSystem *system, int i, int partner)
{
    GLOBAL const BallWork *works = system->buffers->ball_work;
    Real pressed = works[i].pressed + (is_ball(partner) ? works[partner].pressed : 0);
    return pressed + (is_level(system, i, partner) || partner == PARTNER_BED ? system->reals->still
                      : system->ints.is_plain_table != 0 ? SLOWEST_IN_FLIGHT * system->reals->still
                                                         : system->reals->bounce_floor);
}

SHARED BallPair ball_pair_at(const BallSystem *system, int i, int partner, Real time)
{
    const Buffers *buffers = system->buffers;
    BallPair e;
    Flight none = {zero3(), zero3(), zero3(), zero3()};
    for (int k = 0; k < 2; ++k) {
        e.flights[k] =
            k == 0 || is_ball(partner) ? flight_to(system, k == 0 ? i : partner, time) : none;
    }
    e.at_end = false;
    e.move = sub(e.flights[0].move, e.flights[1].move);
    Point at = ball_point(buffers->balls + i);
    Real radius = buffers->ball_bodies[i].radius;
    Vec3 step = sub(e.flights[0].step, e.flights[1].step);
    Vec3 p = add(at.high, add(at.low, step));
    if (is_ball(partner)) {
        p = add(offset_from(at, ball_point(buffers->balls + partner)), step);
        e.surface = sphere_surface(p, radius + buffers->ball_bodies[partner].radius, vec3(0, 1, 0));
    } else if (partner == PARTNER_BED) {
        p = vec3(0, p.y, 0);
        e.surface = surface(vec3(0, 1, 0), p.y - radius);
    } else if (is_pocket(partner)) {
        e.surface = pocket_surface(system->table, partner - PARTNER_POCKET, p, radius);
    } else if (is_edge(partner)) {
        e.surface = edge_surface(system->table, partner - PARTNER_EDGE, p, radius, &e.at_end);
    } else {
        GLOBAL const Collider *collider = collider_of(system, partner);
        p = offset_from(at, collider_center(collider));
        Vec3 carried = collider_move(collider, p);
        p = add_scaled(add(p, step), carried, -time);
        e.move = sub(e.move, carried);
        e.surface = collider_surface(collider, p);
        e.surface.gap -= radius;
    }
    e.surface.normal = flush_tiny3(e.surface.normal);
    e.approach = flush_tiny(-dot3(e.move, e.surface.normal));
    e.noise = gap_noise(p) + length_bound(e.move) * REAL(2e-7);
    e.slowest = slowest_impact(system, i, partner);
    return e;
}

INLINE bool is_impact(BallPair e, int partner)
{
    return e.surface.gap <= e.noise && (e.approach > e.slowest || is_pocket(partner));
}

/* The distance to a convex thing falls no faster than its present rate and the bend of the paths
 * allow. So each step goes as far as is safe, and near an impact that is Newton's method. If the
 * steps run out, it returns how far it got, and the search goes on from there. */
INLINE Real time_of_impact(const BallSystem *system, int i, int partner, Real *approach)
{
    GLOBAL const BallWork *own = system->buffers->ball_work + i;
    GLOBAL const BallWork *other = is_ball(partner) ? system->buffers->ball_work + partner : own;
    Real time = vmax(own->time, other->time);
    Real bend = own->bend + (is_ball(partner) ? other->bend : 0);
    for (int step = 0; step < SEARCH_STEPS; ++step) {
        BallPair e = ball_pair_at(system, i, partner, time);
        *approach = e.approach;
        if (is_impact(e, partner)) {
            return time;
        }
        bool touches = e.surface.gap <= e.noise;
        /* A graze would take ever smaller steps. */
        bool grazes =
            touches || (e.approach * e.approach < 2 * bend * SLOP && e.approach < 2 * e.slowest);
        Real room = vmax(e.surface.gap, 0) + (grazes ? SLOP : 0);
        Real closing = touches ? vmin(e.approach, 0) : e.approach;
        Real left = 1 - time;
        if (vfma(REAL(0.5) * bend, left, closing) * left <= room) {
            return NO_IMPACT;
        }
        Real speed = vsqrt(vfma(closing, closing, 2 * bend * room));
        time +=
            closing > 0 ? 2 * room * inverse(closing + speed) : (speed - closing) * inverse(bend);
        time = flush_tiny(vmin(time, 1));
    }
    return time;
}
