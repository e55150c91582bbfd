/* Impact response of a ball with its partner: another ball, the table or a collider. */
#pragma once

#include "kernels/balls/events.h"
#include "kernels/balls/time_of_impact.h"
#include "kernels/colliders/force_sums.h"

/* m: how far under the table the first parked ball is put. */
#define PARKING_DEPTH REAL(0.1)

/* Slower impacts are not logged, unless they start a ball. It is a multiple of `still`. */
#define SLOWEST_LOGGED 20

INLINE void log_ball(const BallSystem *sys, int kind, int i, int other, Real speed)
{
    /* By round, so that a cause comes before its effect, and then by ball. */
    int last_round = LAST_ORDER / sys->ints.ball_count - 1;
    int order = (sys->round < last_round ? sys->round : last_round) * sys->ints.ball_count +
                (i - sys->ints.first_ball);
    EventDef def = {kind, i, other, order, sys->buffers->ball_work[i].time, speed};
    log_event(sys->buffers, sys->work, sys->scene, def);
}

/* `pocket` is POCKETS if it has jumped off. */
INLINE void leave_play(const BallSystem *sys, int i, int pocket)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    Vec3 move = splat3(ball->move);
    Vec3 p = splat3(ball->position);
    Vec3 hole = pocket < POCKETS ? on_bed(sys->table->pockets[pocket]) : level(p);
    log_ball(sys, pocket < POCKETS ? EVENT_POCKET : EVENT_OFF, i, pocket < POCKETS ? pocket : -1,
             length3(move));
    ball->pocket = (Real)(pocket + 1);
    work->is_on_bed = 0;
    if (sys->table->is_open == 0) {
        hole.y = -vfma(REAL(2.0) * sys->buffers->ball_bodies[i].radius,
                       (Real)(i - sys->ints.first_ball), PARKING_DEPTH);
        store3(ball->position, 1, hole);
        store3(ball->low, 1, zero3());
        store3(ball->move, 1, zero3());
        store3(ball->roll, 1, zero3());
        ball->is_parked = 1;
        work->falls = 0;
    } else if (pocket < POCKETS) {
        /* The pocket's liner limits its speed, and sends it to the middle. */
        Vec3 direction = level(sub(hole, p));
        direction = scale(direction, vmin(length3(level(move)), sys->table->liner_speed) *
                                         vrsqrt(square(direction)));
        store3(ball->move, 1, vec3(direction.x, vmin(move.y, 0), direction.z));
        store3(ball->roll, 1, zero3());
    }
}

INLINE ContactMaterial material_of(const BallSystem *sys, int i, int partner, Vec3 slip)
{
    BallBody body = sys->buffers->ball_bodies[i];
    if (is_ball(partner)) {
        BallBody other = sys->buffers->ball_bodies[partner];
        ContactMaterial material = mix_materials(body.sqrt_friction, other.sqrt_friction,
                                                 body.restitution, other.restitution, SLIP_FACTOR);
        material.friction =
            sys->ints.table >= 0 ? ball_friction(sys->table, length3(slip)) : material.friction;
        return material;
    }
    if (partner >= PARTNER_COLLIDER) {
        GLOBAL const Collider *collider = collider_of(sys, partner);
        return mix_materials(body.sqrt_friction, collider->sqrt_friction, body.restitution,
                             collider->restitution, SLIP_FACTOR);
    }
    ContactMaterial material = {
        is_edge(partner) ? sys->table->cushion_friction : sys->table->sliding_friction,
        is_edge(partner) ? sys->table->cushion_restitution : sys->table->restitution, SLIP_FACTOR};
    return material;
}

/* The bed absorbs hops too small to see, and a cushion's downward push, as in Han's model. */
INLINE void meet_bed(const BallSystem *sys, int i, int partner)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    Real rising = ball->move[1];
    if (partner == PARTNER_BED && rising < sys->table->hop) {
        put_on_bed(sys, i, -sys->reals->gravity[1]);
    } else if (work->is_on_bed != 0) {
        bool stays =
            rising < sys->table->hop && (rising > -2 * sys->table->hop || is_edge(partner));
        ball->move[1] = stays ? 0 : rising;
        work->is_on_bed = stays ? 1 : 0;
    }
}

INLINE void log_impact(const BallSystem *sys, int i, int partner, BallPair pair)
{
    int edge = partner - PARTNER_EDGE;
    int kind = is_ball(partner)                ? EVENT_IMPACT
               : !is_edge(partner)             ? EVENT_BOUNCE
               : edge % 3 == 1 && !pair.at_end ? EVENT_CUSHION
                                               : EVENT_JAW;
    int other = is_ball(partner)         ? partner - sys->ints.first_ball
                : is_edge(partner)       ? edge / 3
                : partner == PARTNER_BED ? -1
                                         : partner - PARTNER_COLLIDER;
    /* Skip the slow ones: a ball that spins against something taps it a hundred times. */
    bool starts_ball =
        is_ball(partner) &&
        sys->buffers->ball_work[i].is_still + sys->buffers->ball_work[partner].is_still > 0;
    if (starts_ball || pair.approach > SLOWEST_LOGGED * sys->reals->still) {
        log_ball(sys, kind, i, other, pair.approach);
    }
}

/* The signed fraction of a relative change that goes to the ball (0) or its partner (1). */
INLINE Real mass_fraction(const BallSystem *sys, int i, int partner, int which)
{
    GLOBAL const BallBody *bodies = sys->buffers->ball_bodies;
    if (!is_ball(partner)) {
        return 1;
    }
    return (which == 0 ? bodies[i].inverse_mass : -bodies[partner].inverse_mass) *
           inverse(bodies[i].inverse_mass + bodies[partner].inverse_mass);
}

INLINE void apply_impulse(const BallSystem *sys, int i, int partner, Vec3 normal, Vec3 impulse)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        GLOBAL Ball *ball = sys->buffers->balls + (k == 0 ? i : partner);
        Real fraction = mass_fraction(sys, i, partner, k);
        add_to(ball->move, scale(impulse, fraction));
        add_to(ball->roll, roll_change(normal, scale(impulse, -vabs(fraction))));
    }
}

/* A collider takes the momentum and the angular momentum that it has given the ball, by these
 * changes of its move and its roll at the ball's own time. */
INLINE void add_ball_force(const BallSystem *sys, int i, int partner, Vec3 move, Vec3 roll)
{
    const Buffers *buffers = sys->buffers;
    if (partner < PARTNER_COLLIDER || !measures_forces(buffers, sys->scene)) {
        return;
    }
    int index = sys->ints.first_collider + (partner - PARTNER_COLLIDER);
    GLOBAL const Collider *collider = buffers->colliders + index;
    Real mass = inverse(buffers->ball_bodies[i].inverse_mass);
    Vec3 arm = offset_from(ball_point(buffers->balls + i), collider_center(collider));
    add_collider_forces(buffers, sys->scene, index, scale(move, -mass),
                        sub_scaled(arm, splat3(collider->move), buffers->ball_work[i].time));
    add_collider_torques(buffers, sys->scene, index, scale(roll, -roll_inertia(buffers, i)));
}

/* The move of the ball's surface relative to its partner's, at the contact point. */
INLINE Vec3 surface_move_of(const BallSystem *sys, int i, int partner, BallPair pair)
{
    Vec3 rolls = add(pair.motions[0].roll, pair.motions[1].roll);
    if (partner >= PARTNER_COLLIDER) {
        rolls = add_scaled(rolls, splat3(collider_of(sys, partner)->turn),
                           -sys->buffers->ball_bodies[i].radius);
    }
    return add(pair.move, cross3(pair.surface.normal, rolls));
}

/* Advances both to `time`, and resolves their impact if they do touch by then. */
INLINE void collide(const BallSystem *sys, int i, int partner, Real time)
{
    BallPair pair = ball_pair_at(sys, i, partner, time);
    apply_motion(sys, i, pair.motions[0], time);
    if (is_ball(partner)) {
        apply_motion(sys, partner, pair.motions[1], time);
    }
    if (!is_impact(pair, partner)) {
        return;
    }
    if (is_pocket(partner) || (partner == PARTNER_BED &&
                               !is_over_bed(sys->table, splat3(sys->buffers->balls[i].position)))) {
        leave_play(sys, i, is_pocket(partner) ? partner - PARTNER_POCKET : POCKETS);
        return;
    }
    log_impact(sys, i, partner, pair);
    Vec3 normal = pair.surface.normal;
    Vec3 move = surface_move_of(sys, i, partner, pair);
    ContactMaterial material =
        material_of(sys, i, partner, flush_tiny3(add_scaled(move, normal, pair.approach)));
    Vec3 impulse = contact_response(material, surface(normal, 0), move, 0, 0).move;
    apply_impulse(sys, i, partner, normal, impulse);
    add_ball_force(sys, i, partner, impulse, roll_change(normal, scale(impulse, -1)));
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        meet_bed(sys, k == 0 ? i : partner, partner);
    }
}
