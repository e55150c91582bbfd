/* What an impact does to a ball and its partner. */
#pragma once

#include "kernels/balls/events.h"
#include "kernels/balls/time_of_impact.h"
#include "kernels/colliders/force_sums.h"

/* m: the first place for a ball that is put away, under the table. */
#define PARKING_DEPTH REAL(0.1)

/* As a multiple of `still`. */
#define SLOWEST_LOGGED 20

INLINE void log_ball(const BallSystem *system, int kind, int i, int other, Real speed)
{
    Happening happening = {kind, i, other, system->island, system->buffers->ball_work[i].time,
                           speed};
    log_event(system->buffers, system->work, system->scene, happening);
}

/* `pocket` is POCKETS if it has jumped off. */
SHARED void leave_play(const BallSystem *system, int i, int pocket)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    GLOBAL BallWork *work = system->buffers->ball_work + i;
    Vec3 move = splat3(ball->move);
    Vec3 p = splat3(ball->position);
    Vec3 hole = pocket < POCKETS ? on_bed(system->table->pockets[pocket]) : level(p);
    log_ball(system, pocket < POCKETS ? EVENT_POCKET : EVENT_OFF, i, pocket < POCKETS ? pocket : -1,
             length3(move));
    ball->pocket = (Real)(pocket + 1);
    work->is_on_bed = 0;
    if (system->table->is_open == 0) {
        hole.y = -vfma(REAL(2.0) * system->buffers->ball_bodies[i].radius,
                       (Real)(i - system->ints.first_ball), PARKING_DEPTH);
        store3(ball->position, 1, hole);
        store3(ball->low, 1, zero3());
        store3(ball->move, 1, zero3());
        store3(ball->roll, 1, zero3());
        ball->is_parked = 1;
        work->falls = 0;
    } else if (pocket < POCKETS) {
        /* The liner takes its speed, and sends it to the middle. */
        Vec3 way = level(sub(hole, p));
        way = scale(way,
                    vmin(length3(level(move)), system->table->liner_speed) * vrsqrt(square(way)));
        store3(ball->move, 1, vec3(way.x, vmin(move.y, 0), way.z));
        store3(ball->roll, 1, zero3());
    }
}

INLINE Pair pair_for(const BallSystem *system, int i, int partner, Vec3 slip)
{
    BallBody body = system->buffers->ball_bodies[i];
    if (is_ball(partner)) {
        BallBody other = system->buffers->ball_bodies[partner];
        Pair pair = pair_of(body.sqrt_friction, other.sqrt_friction, body.restitution,
                            other.restitution, ROLL_SHARE);
        pair.friction =
            system->ints.table >= 0 ? ball_friction(system->table, length3(slip)) : pair.friction;
        return pair;
    }
    if (partner >= PARTNER_COLLIDER) {
        GLOBAL const Collider *collider = collider_of(system, partner);
        return pair_of(body.sqrt_friction, collider->sqrt_friction, body.restitution,
                       collider->restitution, ROLL_SHARE);
    }
    Pair pair = {is_edge(partner) ? system->table->cushion_friction
                                  : system->table->sliding_friction,
                 is_edge(partner) ? system->table->cushion_restitution : system->table->restitution,
                 ROLL_SHARE};
    return pair;
}

/* The bed takes what would be too small a hop to see, and all that a cushion adds, as in Han's
 * model. */
INLINE void meet_bed(const BallSystem *system, int i, int partner)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    GLOBAL BallWork *work = system->buffers->ball_work + i;
    Real rising = ball->move[1];
    if (partner == PARTNER_BED && rising < system->table->hop) {
        put_on_bed(system, i, -system->reals->gravity[1]);
    } else if (work->is_on_bed != 0) {
        bool stays =
            rising < system->table->hop && (rising > -2 * system->table->hop || is_edge(partner));
        ball->move[1] = stays ? 0 : rising;
        work->is_on_bed = stays ? 1 : 0;
    }
}

INLINE void log_impact(const BallSystem *system, int i, int partner, BallPair e)
{
    int edge = partner - PARTNER_EDGE;
    int kind = is_ball(partner)             ? EVENT_IMPACT
               : !is_edge(partner)          ? EVENT_BOUNCE
               : edge % 3 == 1 && !e.at_end ? EVENT_CUSHION
                                            : EVENT_JAW;
    int other = is_ball(partner)         ? partner - system->ints.first_ball
                : is_edge(partner)       ? edge / 3
                : partner == PARTNER_BED ? -1
                                         : partner - PARTNER_COLLIDER;
    /* A ball that spins against something taps it a hundred times. */
    bool starts_ball =
        is_ball(partner) &&
        system->buffers->ball_work[i].is_still + system->buffers->ball_work[partner].is_still > 0;
    if (starts_ball || e.approach > SLOWEST_LOGGED * system->reals->still) {
        log_ball(system, kind, i, other, e.approach);
    }
}

/* Of a change in their relative motion, the part of the ball (0) or of its partner (1). */
INLINE Real share_of(const BallSystem *system, int i, int partner, int which)
{
    GLOBAL const BallBody *bodies = system->buffers->ball_bodies;
    if (!is_ball(partner)) {
        return 1;
    }
    return (which == 0 ? bodies[i].inverse_mass : -bodies[partner].inverse_mass) *
           inverse(bodies[i].inverse_mass + bodies[partner].inverse_mass);
}

INLINE void share_impulse(const BallSystem *system, int i, int partner, Vec3 normal, Vec3 impulse)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        GLOBAL Ball *ball = system->buffers->balls + (k == 0 ? i : partner);
        Real share = share_of(system, i, partner, k);
        add_to(ball->move, scale(impulse, share));
        add_to(ball->roll, roll_change(normal, scale(impulse, -vabs(share))));
    }
}

INLINE void note_ball_force(const BallSystem *system, int i, int partner, Vec3 impulse)
{
    if (partner >= PARTNER_COLLIDER && measures_forces(system->buffers, system->scene)) {
        note_collider_forces(
            system->buffers, system->scene,
            system->ints.first_collider + (partner - PARTNER_COLLIDER),
            scale(impulse, -inverse(system->buffers->ball_bodies[i].inverse_mass)));
    }
}

/* Of the ball's surface over its partner's, where they touch. */
INLINE Vec3 surface_move_of(const BallSystem *system, int i, int partner, BallPair e)
{
    Vec3 rolls = add(e.flights[0].roll, e.flights[1].roll);
    if (partner >= PARTNER_COLLIDER) {
        rolls = add_scaled(rolls, splat3(collider_of(system, partner)->turn),
                           -system->buffers->ball_bodies[i].radius);
    }
    return add(e.move, cross3(e.surface.normal, rolls));
}

/* Brings the two to `time`, where they may turn out not to touch yet. */
INLINE void collide(const BallSystem *system, int i, int partner, Real time)
{
    BallPair e = ball_pair_at(system, i, partner, time);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        make_flight(system, k == 0 ? i : partner, e.flights[k], time);
    }
    if (!is_impact(e, partner)) {
        return;
    }
    if (is_pocket(partner) ||
        (partner == PARTNER_BED &&
         !is_over_bed(system->table, splat3(system->buffers->balls[i].position)))) {
        leave_play(system, i, is_pocket(partner) ? partner - PARTNER_POCKET : POCKETS);
        return;
    }
    log_impact(system, i, partner, e);
    Vec3 normal = e.surface.normal;
    Vec3 move = surface_move_of(system, i, partner, e);
    Pair pair = pair_for(system, i, partner, flush_tiny3(add_scaled(move, normal, e.approach)));
    Vec3 impulse = response_to(pair, surface(normal, 0), move, 0, 0).move;
    share_impulse(system, i, partner, normal, impulse);
    note_ball_force(system, i, partner, impulse);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        meet_bed(system, k == 0 ? i : partner, partner);
    }
}
