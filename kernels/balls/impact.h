/* What an impact does to a ball and its partner. */
#pragma once

#include "kernels/balls/events.h"
#include "kernels/balls/time_of_impact.h"
#include "kernels/colliders/force_sums.h"

/* m: the first place for a ball that is put away, under the table. */
#define PARKING_DEPTH REAL(0.1)

/* As a multiple of `still`. */
#define SLOWEST_LOGGED 20

INLINE void log_ball(const Game *game, int kind, int i, int other, Real speed)
{
    Happening happening = {kind, i, other, game->island, game->buffers->ball_work[i].time, speed};
    log_event(game->buffers, game->work, game->scene, happening);
}

/* `pocket` is POCKETS if it has jumped off. */
SHARED void leave_play(const Game *game, int i, int pocket)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    Vec3 move = spread3(ball->move);
    Vec3 p = spread3(ball->position);
    Vec3 hole = pocket < POCKETS ? on_bed(game->table->pockets[pocket]) : level(p);
    log_ball(game, pocket < POCKETS ? EVENT_POCKET : EVENT_OFF, i, pocket < POCKETS ? pocket : -1,
             length3(move));
    ball->pocket = (Real)(pocket + 1);
    work->is_on_bed = 0;
    if (game->table->is_open == 0) {
        hole.y = -fused(REAL(2.0) * game->buffers->ball_bodies[i].radius,
                        (Real)(i - game->ints.first_ball), PARKING_DEPTH);
        store3(ball->position, 1, hole);
        store3(ball->low, 1, zero3());
        store3(ball->move, 1, zero3());
        store3(ball->roll, 1, zero3());
        ball->is_parked = 1;
        work->falls = 0;
    } else if (pocket < POCKETS) {
        /* The liner takes its speed, and sends it to the middle. */
        Vec3 way = level(sub(hole, p));
        way = scale(way, least(length3(level(move)), game->table->liner_speed) *
                             inverse_root(square(way)));
        store3(ball->move, 1, vec3(way.x, least(move.y, 0), way.z));
        store3(ball->roll, 1, zero3());
    }
}

INLINE Pair pair_for(const Game *game, int i, int partner, Vec3 slip)
{
    BallBody body = game->buffers->ball_bodies[i];
    if (is_ball(partner)) {
        BallBody other = game->buffers->ball_bodies[partner];
        Pair pair = pair_of(body.grip, other.grip, body.restitution, other.restitution, ROLL_SHARE);
        pair.friction =
            game->ints.table >= 0 ? ball_friction(game->table, length3(slip)) : pair.friction;
        return pair;
    }
    if (partner >= PARTNER_COLLIDER) {
        GLOBAL const Collider *collider = collider_of(game, partner);
        return pair_of(body.grip, collider->grip, body.restitution, collider->restitution,
                       ROLL_SHARE);
    }
    Pair pair = {is_edge(partner) ? game->table->cushion_friction : game->table->sliding_friction,
                 is_edge(partner) ? game->table->cushion_restitution : game->table->restitution,
                 ROLL_SHARE};
    return pair;
}

/* The bed takes what would be too small a hop to see, and all that a cushion adds, as in Han's
 * model. */
INLINE void meet_bed(const Game *game, int i, int partner)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    Real rising = ball->move[1];
    if (partner == PARTNER_BED && rising < game->table->hop) {
        put_on_bed(game, i, -game->reals->gravity[1]);
    } else if (work->is_on_bed != 0) {
        bool stays =
            rising < game->table->hop && (rising > -2 * game->table->hop || is_edge(partner));
        ball->move[1] = stays ? 0 : rising;
        work->is_on_bed = stays ? 1 : 0;
    }
}

INLINE void log_impact(const Game *game, int i, int partner, Encounter e)
{
    int edge = partner - PARTNER_EDGE;
    int kind = is_ball(partner)             ? EVENT_IMPACT
               : !is_edge(partner)          ? EVENT_BOUNCE
               : edge % 3 == 1 && !e.at_end ? EVENT_CUSHION
                                            : EVENT_JAW;
    int other = is_ball(partner)         ? partner - game->ints.first_ball
                : is_edge(partner)       ? edge / 3
                : partner == PARTNER_BED ? -1
                                         : partner - PARTNER_COLLIDER;
    /* A ball that spins against something taps it a hundred times. */
    bool starts_ball =
        is_ball(partner) &&
        game->buffers->ball_work[i].is_still + game->buffers->ball_work[partner].is_still > 0;
    if (starts_ball || e.approach > SLOWEST_LOGGED * game->reals->still) {
        log_ball(game, kind, i, other, e.approach);
    }
}

/* Of a change in their relative motion, the part of the ball (0) or of its partner (1). */
INLINE Real share_of(const Game *game, int i, int partner, int which)
{
    GLOBAL const BallBody *bodies = game->buffers->ball_bodies;
    if (!is_ball(partner)) {
        return 1;
    }
    return (which == 0 ? bodies[i].inverse_mass : -bodies[partner].inverse_mass) *
           inverse(bodies[i].inverse_mass + bodies[partner].inverse_mass);
}

INLINE void share_impulse(const Game *game, int i, int partner, Vec3 normal, Vec3 impulse)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        GLOBAL Ball *ball = game->buffers->balls + (k == 0 ? i : partner);
        Real share = share_of(game, i, partner, k);
        add_to(ball->move, scale(impulse, share));
        add_to(ball->roll, roll_change(normal, scale(impulse, -magnitude(share))));
    }
}

INLINE void note_ball_force(const Game *game, int i, int partner, Vec3 impulse)
{
    if (partner >= PARTNER_COLLIDER && measures_forces(game->buffers, game->scene)) {
        note_collider_forces(game->buffers, game->scene,
                             game->ints.first_collider + (partner - PARTNER_COLLIDER),
                             scale(impulse, -inverse(game->buffers->ball_bodies[i].inverse_mass)));
    }
}

/* Of the ball's surface over its partner's, where they touch. */
INLINE Vec3 surface_move_of(const Game *game, int i, int partner, Encounter e)
{
    Vec3 rolls = add(e.flights[0].roll, e.flights[1].roll);
    if (partner >= PARTNER_COLLIDER) {
        rolls = add_scaled(rolls, spread3(collider_of(game, partner)->turn),
                           -game->buffers->ball_bodies[i].radius);
    }
    return add(e.move, cross3(e.surface.normal, rolls));
}

/* Brings the two to `time`, where they may turn out not to touch yet. */
INLINE void collide(const Game *game, int i, int partner, Real time)
{
    Encounter e = encounter_at(game, i, partner, time);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        make_flight(game, k == 0 ? i : partner, e.flights[k], time);
    }
    if (!is_impact(e, partner)) {
        return;
    }
    if (is_pocket(partner) ||
        (partner == PARTNER_BED &&
         !is_over_bed(game->table, spread3(game->buffers->balls[i].position)))) {
        leave_play(game, i, is_pocket(partner) ? partner - PARTNER_POCKET : POCKETS);
        return;
    }
    log_impact(game, i, partner, e);
    Vec3 normal = e.surface.normal;
    Vec3 move = surface_move_of(game, i, partner, e);
    Pair pair = pair_for(game, i, partner, settle3(add_scaled(move, normal, e.approach)));
    Vec3 impulse = response_to(pair, surface(normal, 0), move, 0, 0).move;
    share_impulse(game, i, partner, normal, impulse);
    note_ball_force(game, i, partner, impulse);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        meet_bed(game, k == 0 ? i : partner, partner);
    }
}
