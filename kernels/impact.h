/* What an impact or a lasting contact does to a ball and its partner. */
#ifndef BAIZE_KERNELS_IMPACT_H
#define BAIZE_KERNELS_IMPACT_H

#include "encounter.h"
#include "events.h"
#include "forces.h"

/* m: the first place for a ball that is put away, under the table. */
#define PARKING_DEPTH REAL(0.1)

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

/* The bed bears a lasting push. After an impact it takes what would be too small a hop to see, and
 * all that a cushion adds, as in Han's model. */
INLINE void meet_bed(const Game *game, int i, int partner, bool lasting)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    Real rising = ball->move[1];
    if (partner == PARTNER_BED && rising < game->table->hop) {
        put_on_bed(game, i, -game->reals->gravity[1]);
    } else if (work->is_on_bed != 0 && lasting) {
        ball->move[1] = settle(most(rising - work->load, 0));
        work->load = settle(most(work->load - rising, 0));
        work->is_on_bed = ball->move[1] == 0 ? 1 : 0;
    } else if (work->is_on_bed != 0) {
        bool stays =
            rising < game->table->hop && (rising > -2 * game->table->hop || is_edge(partner));
        ball->move[1] = stays ? 0 : rising;
        work->is_on_bed = stays ? 1 : 0;
    }
    if (lasting && work->is_on_bed == 0) {
        work->falls = 0;
    }
}

/* Adds to a response what a collider does to a ball that rolls and spins on it. */
INLINE Vec3 resist_rolling(GLOBAL const Collider *collider, Real radius, Encounter e,
                           Response *response)
{
    Vec3 normal = e.surface.normal;
    Real load = dot3(response->move, normal);
    Vec3 rolling = add(e.move, response->move);
    rolling = add_scaled(rolling, normal, -dot3(rolling, normal));
    Mask goes_on = 0;
    Vec3 change =
        coulomb(rolling, response->slipping ? 0 : collider->rolling_friction * load, &goes_on);
    response->move = add(response->move, change);
    Real spin = dot3(add_scaled(e.flights[0].roll, spread3(collider->turn), -radius), normal);
    return add_scaled(cross3(normal, change), normal,
                      -clamped(spin, collider->spin_grip * radius * most(load, 0)));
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
    log_ball(game, kind, i, other, e.approach);
}

INLINE void share_response(const Game *game, int i, int partner, Vec3 normal, Response response,
                           bool lasting)
{
    GLOBAL const BallBody *bodies = game->buffers->ball_bodies;
    Real reduced_mass =
        inverse(bodies[i].inverse_mass + (is_ball(partner) ? bodies[partner].inverse_mass : 0));
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        GLOBAL Ball *ball = game->buffers->balls + index;
        Real share = is_ball(partner) ? bodies[index].inverse_mass * reduced_mass : 1;
        add_to(ball->roll, roll_change(normal, scale(response.friction, -share)));
        share = k == 0 ? share : -share;
        add_to(ball->move, scale(response.move, share));
        if (lasting) {
            Vec3 shift = scale(response.shift, share);
            shift.y = game->buffers->ball_work[index].is_on_bed != 0 ? most(shift.y, 0) : shift.y;
            shift_ball(game, index, shift);
            note_contact(ball, response.slipping);
        }
        meet_bed(game, index, partner, lasting);
    }
    if (partner >= PARTNER_COLLIDER && measures_forces(game->buffers, game->scene)) {
        note_collider_forces(game->buffers, game->scene,
                             game->ints.first_collider + (partner - PARTNER_COLLIDER),
                             scale(response.move, -reduced_mass));
    }
}

/* In a round of lasting contacts, `time` is 0, and only the first round eases overlaps. Otherwise
 * the two are brought to `time`, whether or not they then touch. Returns whether they did. */
SHARED bool collide(const Game *game, int i, int partner, Real time, bool lasting, int round)
{
    Encounter e = encounter_at(game, i, partner, time);
    Surface s = surface(e.surface.normal, without_noise(e.surface.gap, e.noise));
    if (lasting) {
        /* A fast approach is left for an impact. */
        s.gap = round > 0 ? most(s.gap, 0) : s.gap;
        bool presses = e.approach <= e.slowest &&
                       e.approach > most(s.gap, round > 0 ? game->reals->still * REAL(0.01) : 0);
        if (!presses && (s.gap >= 0 || e.approach > e.slowest)) {
            return false;
        }
    } else {
        for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
            make_flight(game, k == 0 ? i : partner, e.flights[k], time);
        }
        if (!is_impact(e, partner)) {
            return false;
        }
        if (is_pocket(partner) ||
            (partner == PARTNER_BED &&
             !is_over_bed(game->table, spread3(game->buffers->balls[i].position)))) {
            leave_play(game, i, is_pocket(partner) ? partner - PARTNER_POCKET : POCKETS);
            return true;
        }
        s.gap = 0;
        log_impact(game, i, partner, e);
    }
    Real radius = game->buffers->ball_bodies[i].radius;
    Vec3 rolls = add(e.flights[0].roll, e.flights[1].roll);
    if (partner >= PARTNER_COLLIDER) {
        rolls = add_scaled(rolls, spread3(collider_of(game, partner)->turn), -radius);
    }
    Vec3 move = add(e.move, cross3(s.normal, rolls));
    Pair pair = pair_for(game, i, partner, settle3(add_scaled(move, s.normal, e.approach)));
    Response response = response_to(pair, s, move, lasting ? REAL(1e30) : 0, game->reals->ease);
    if (partner >= PARTNER_COLLIDER && lasting) {
        note_support(game->buffers->balls + i, s.normal,
                     dot3(sub(e.flights[0].move, e.move), s.normal));
    }
    if (partner >= PARTNER_COLLIDER) {
        add_to(game->buffers->balls[i].roll,
               resist_rolling(collider_of(game, partner), radius, e, &response));
    }
    share_response(game, i, partner, s.normal, response, lasting);
    return true;
}

#endif
