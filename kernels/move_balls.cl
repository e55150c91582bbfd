/* A substep of a scene's balls: gravity, the cloth's push, each other, then colliders. One
 * work-item does a scene, pair after pair, and goes round again while anything still approaches. */
#include "ball.h"
#include "contact.h"
#include "forces.h"

#define ROLL_SHARE REAL(0.2857142857142857) /* 1 / (1 + ROLL_GAIN) */

/* Enough for a ball to bear one of ten times its mass. */
#define MOST_ROUNDS 64

/* Until the end of the substep, `motion` says only airborne, sliding, or else rolling. */
INLINE void note_contact(GLOBAL Ball *ball, bool slipping)
{
    if (ball->motion != MOTION_SLIDING) {
        ball->motion = slipping ? MOTION_SLIDING : MOTION_ROLLING;
    }
}

INLINE void start_ball(Vec3 fall, GLOBAL Ball *ball, GLOBAL BallSums *sums)
{
    add_to(ball->move, add(fall, sum_take3(sums->move)));
    add_to(ball->roll, sum_take3(sums->roll));
    ball->motion = MOTION_AIRBORNE;
    if (sums->contacts > 0) {
        note_contact(ball, sums->slipping == sums->contacts);
    }
    sums->contacts = 0;
    sums->slipping = 0;
}

/* Gives a ball its share of a response; `outward` points from it to the contact. */
INLINE void respond(GLOBAL Ball *ball, Response response, Vec3 outward, Real share)
{
    add_to(ball->move, scale(response.move, share));
    add_to(ball->roll, roll_change(outward, scale(response.friction, share)));
    add_to(ball->shift, scale(response.shift, share));
    note_contact(ball, response.slipping);
}

/* The first round has eased each overlap, so later ones only stop what still approaches. */
INLINE Response response_in(int round, GLOBAL const SceneReals *scene, Pair pair, Surface s,
                            Vec3 move)
{
    s.gap = round > 0 ? most(s.gap, 0) : s.gap;
    Response response = contact_response(scene, pair, s, move);
    response.touching =
        response.touching && (round == 0 || -dot3(move, s.normal) > scene->still * REAL(0.01));
    return response;
}

/* This and the next return whether there was a contact. */
INLINE bool collide_balls(const Buffers *buffers, GLOBAL const SceneReals *scene, int round, int i,
                          int j)
{
    GLOBAL Ball *a = buffers->balls + i;
    GLOBAL Ball *b = buffers->balls + j;
    BallBody body_a = buffers->ball_bodies[i];
    BallBody body_b = buffers->ball_bodies[j];
    Real radius = body_a.radius + body_b.radius;
    Vec3 p =
        add(offset_from(ball_point(a), ball_point(b)), sub(spread3(a->shift), spread3(b->shift)));
    Vec3 move = sub(spread3(a->move), spread3(b->move));
    Real range = radius * REAL(1.001) + length_bound(move);
    if (square(p) > range * range || body_a.inverse_mass + body_b.inverse_mass == 0) {
        return false;
    }
    Vec3 up = vec3(0, 1, 0);
    Surface s = sphere_surface(p, radius, up);
    /* Where they meet is what sets a cut's angle. */
    for (int step = 0; step < MEETING_ROUNDS && is_arriving(s, move); ++step) {
        Vec3 lead = move_to_plane(s, move);
        s = seen_from_start(sphere_surface(add(p, lead), radius, up), lead);
    }
    s.gap = without_noise(s.gap, gap_noise(p));
    Vec3 inward = scale(s.normal, -1);
    Pair pair =
        pair_of(body_a.grip, body_b.grip, body_a.restitution, body_b.restitution, ROLL_SHARE);
    Response response = response_in(round, scene, pair, s,
                                    sub(surface_move(a, spread3(a->move), inward),
                                        surface_move(b, spread3(b->move), s.normal)));
    if (response.touching) {
        Real reduced_mass = inverse(body_a.inverse_mass + body_b.inverse_mass);
        respond(a, response, inward, body_a.inverse_mass * reduced_mass);
        respond(b, response, s.normal, -body_b.inverse_mass * reduced_mass);
    }
    return response.touching;
}

INLINE bool collide_ball(const Buffers *buffers, int scene, int round, int i, int c)
{
    GLOBAL Ball *ball = buffers->balls + i;
    BallBody body = buffers->ball_bodies[i];
    GLOBAL const Collider *collider = buffers->colliders + c;
    Vec3 p = add(offset_from(ball_point(ball), collider_center(collider)), spread3(ball->shift));
    Vec3 move = sub(spread3(ball->move), collider_move(collider, p));
    Surface s = surface_ahead(collider, p, body.radius, move);
    Vec3 inward = scale(s.normal, -1);
    move = add_scaled(move, cross3(spread3(collider->turn), inward), -body.radius);
    Pair pair =
        pair_of(body.grip, collider->grip, body.restitution, collider->restitution, ROLL_SHARE);
    Response response =
        response_in(round, buffers->scene_reals + scene, pair, s, surface_move(ball, move, inward));
    if (response.touching) {
        respond(ball, response, inward, 1);
        if (measures_forces(buffers, scene)) {
            note_collider_forces(buffers, scene, c,
                                 scale(response.move, -inverse(body.inverse_mass)));
        }
    }
    return response.touching;
}

/* Colliders go last, so that nothing pushes a ball into one. */
INLINE bool collide_all(const Buffers *buffers, int index, int round)
{
    SceneInts scene = buffers->scene_ints[index];
    bool touched = false;
    int end = scene.first_ball + scene.ball_count;
    for (int i = scene.first_ball; i < end; ++i) {
        for (int j = i + 1; j < end; ++j) {
            touched = collide_balls(buffers, buffers->scene_reals + index, round, i, j) || touched;
        }
    }
    for (int i = scene.first_ball; i < end; ++i) {
        for (int c = 0; c < scene.collider_count && buffers->ball_bodies[i].inverse_mass > 0; ++c) {
            touched = collide_ball(buffers, index, round, i, scene.first_collider + c) || touched;
        }
    }
    return touched;
}

INLINE void turn_ball(GLOBAL Ball *ball, Real radius)
{
    /* The turn as a quaternion is (axis tan(angle / 2), 1), up to its length. */
    Vec3 half_turn = scale(spread3(ball->roll), REAL(0.5) * inverse(radius));
    half_turn = scale(half_turn, 1 + square(half_turn) * REAL(0.33333333));
    Vec3 v = spread3(ball->orientation);
    Real w = ball->orientation[3];
    Vec3 turned = add(add_scaled(v, half_turn, w), cross3(half_turn, v));
    w -= dot3(half_turn, v);
    Real reciprocal = inverse_root(square(turned) + w * w);
    store3(ball->orientation, 1, scale(turned, reciprocal));
    ball->orientation[3] = settle(w * reciprocal);
}

/* Returns a bound on the step it made, and on its next. */
INLINE Real finish_ball(GLOBAL const SceneReals *scene, GLOBAL Ball *ball, Real radius)
{
    Vec3 move = spread3(ball->move);
    Vec3 step = add(move, spread3(ball->shift));
    Point p = advance(ball_point(ball), step);
    store3(ball->position, 1, p.high);
    store3(ball->low, 1, p.low);
    store3(ball->shift, 1, zero3());
    turn_ball(ball, radius);
    if (ball->motion == MOTION_ROLLING && length_bound(move) < scene->still) {
        bool spinning = length_bound(spread3(ball->roll)) > 2 * scene->still;
        ball->motion = spinning ? MOTION_SPINNING : MOTION_REST;
    }
    return most(length_bound(step), length_bound(add(move, spread3(scene->gravity))));
}

KERNEL(move_balls)
{
    SceneInts scene = buffers->scene_ints[work.task];
    GLOBAL const SceneReals *reals = buffers->scene_reals + work.task;
    if (ITEM != 0 || is_idle(buffers, work, work.task)) {
        return;
    }
    int end = scene.first_ball + scene.ball_count;
    for (int i = scene.first_ball; i < end; ++i) {
        start_ball(ball_fall(buffers, work.task, i), buffers->balls + i, buffers->ball_sums + i);
    }
    bool touched = true;
    for (int round = 0; round < MOST_ROUNDS && touched; ++round) {
        touched = collide_all(buffers, work.task, round);
    }
    Real travel = 0;
    for (int i = scene.first_ball; i < end; ++i) {
        GLOBAL Ball *ball = buffers->balls + i;
        travel = most(travel, finish_ball(reals, ball, buffers->ball_bodies[i].radius));
        if (work.substep == scene.substeps - 1 && is_lost(ball_point(ball))) {
            ATOMIC_ADD(buffers->not_finite + work.task, 1U);
        }
    }
    buffers->ball_travel[work.task] = settle(travel);
}
