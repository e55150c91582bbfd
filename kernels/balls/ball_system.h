/* A scene's balls in the course of a substep. Each has a clock of its own, and its place in `balls`
 * is where it was at that time. */
#pragma once

#include "kernels/balls/ccd.h"
#include "kernels/balls/free_motion.h"
#include "kernels/balls/table.h"
#include "kernels/colliders/response.h"

typedef struct Game {
    const Buffers *buffers;
    Work work;
    int scene;
    SceneInts ints;
    GLOBAL const SceneReals *reals;
    GLOBAL const Table *table; /* if ints.table >= 0 */
    int island;                /* the first ball of those being moved */
} Game;

INLINE Game game_of(const Buffers *buffers, Work work, int scene)
{
    SceneInts ints = buffers->scene_ints[scene];
    Game game = {buffers,
                 work,
                 scene,
                 ints,
                 buffers->scene_reals + scene,
                 ints.table >= 0 ? buffers->tables + ints.table : buffers->tables,
                 ints.first_ball};
    return game;
}

/* Whether the table can touch it. */
INLINE bool is_on_table(const Game *game, int i)
{
    return game->ints.table >= 0 && game->buffers->balls[i].pocket == IN_PLAY &&
           game->buffers->ball_bodies[i].inverse_mass > 0;
}

/* The gravity that it still has to gain over the substep, rather than at the start. */
INLINE Vec3 steady_fall(const Game *game, int i)
{
    GLOBAL const BallWork *work = game->buffers->ball_work + i;
    return work->falls != 0 && work->is_on_bed == 0 ? spread3(game->reals->gravity) : zero3();
}

INLINE Drag drag_of(const Game *game, int i)
{
    Real load = game->buffers->ball_work[i].load;
    Drag drag = {game->table->sliding_friction * load, game->table->rolling_friction * load,
                 game->table->spin_grip * load * game->buffers->ball_bodies[i].radius};
    return drag;
}

/* From its own time on to `time`. */
SHARED Flight flight_to(const Game *game, int i, Real time)
{
    GLOBAL const Ball *ball = game->buffers->balls + i;
    GLOBAL const BallWork *work = game->buffers->ball_work + i;
    Flight flight = {zero3(), spread3(ball->move), spread3(ball->roll), zero3()};
    time = settle(time - work->time);
    if (time <= 0 || work->is_still != 0) {
        return flight;
    }
    return work->is_on_bed != 0
               ? coast_on_bed(flight, drag_of(game, i), time)
               : flight_on(flight, add_scaled(flight.move, steady_fall(game, i), time), flight.roll,
                           time);
}

INLINE void shift_ball(const Game *game, int i, Vec3 step)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    Point p = advance(ball_point(ball), step);
    store3(ball->position, 1, p.high);
    store3(ball->low, 1, p.low);
    game->buffers->ball_work[i].travelled += length_bound(settle3(step));
}

INLINE void make_flight(const Game *game, int i, Flight flight, Real time)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    shift_ball(game, i, flight.step);
    store3(ball->move, 1, flight.move);
    store3(ball->roll, 1, flight.roll);
    add_to(work->turned, flight.turned);
    work->time = time;
}

/* Bounds what it can do in the rest of the substep. Call it when its motion has changed. */
INLINE void bound_flight(const Game *game, int i)
{
    GLOBAL const Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    Vec3 move = spread3(ball->move);
    Vec3 roll = spread3(ball->roll);
    Real bend = length3(steady_fall(game, i));
    if (work->is_on_bed != 0) {
        Drag drag = drag_of(game, i);
        bend = length_bound(bed_slip(move, roll)) > 0 ? most(drag.sliding, drag.rolling)
               : length_bound(move) > 0               ? drag.rolling
                                                      : 0;
    }
    work->bend = settle(bend);
    work->reach = settle((length3(move) + bend) * (1 - work->time));
    work->is_still = work->reach == 0 && length_bound(roll) == 0 && work->time < 1 ? 1 : 0;
}

INLINE void note_support(GLOBAL Ball *ball, Vec3 normal, Real advance)
{
    store3(ball->support, 1, normal);
    ball->support_advance = settle(advance);
}

INLINE void put_on_bed(const Game *game, int i, Real load)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    note_support(ball, vec3(0, 1, 0), 0);
    ball->position[1] = game->buffers->ball_bodies[i].radius;
    ball->low[1] = 0;
    ball->move[1] = 0;
    game->buffers->ball_work[i].is_on_bed = 1;
    game->buffers->ball_work[i].load = settle(most(load, 0));
}

/* Until the end of the substep, `motion` says only airborne, sliding, or else rolling. */
INLINE void note_contact(GLOBAL Ball *ball, bool slipping)
{
    if (ball->motion != MOTION_SLIDING) {
        ball->motion = slipping ? MOTION_SLIDING : MOTION_ROLLING;
    }
}

/* Empties its sums, and returns what triangles add to its move. */
INLINE Vec3 take_push(const Game *game, int i)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallSums *sums = game->buffers->ball_sums + i;
    add_to(ball->roll, sum_take3(sums->roll));
    Vec3 shift = sum_take3(sums->shift);
    if (length_bound(shift) > 0) {
        shift_ball(game, i, shift);
    }
    if ((sums->flags & BALL_TOUCHES) != 0) {
        note_contact(ball, (sums->flags & BALL_GRIPS) == 0);
    }
    sums->claims[0] = sums->claims[1] = sums->flags = sums->depth = 0;
    return sum_take3(sums->move);
}

/* Gives a ball a whole substep of gravity and the cloth's push, and finds if the bed bears it. */
INLINE void start_ball(const Game *game, int i)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallSums *sums = game->buffers->ball_sums + i;
    BallBody body = game->buffers->ball_bodies[i];
    BallWork fresh = {0};
    fresh.falls =
        game->ints.flies_exactly != 0 && body.inverse_mass > 0 && ball->is_parked == 0 ? 1 : 0;
    game->buffers->ball_work[i] = fresh;
    ball->motion = MOTION_AIRBORNE;
    Vec3 fall = ball->is_parked == 0 ? ball_fall(game->buffers, game->scene, i) : zero3();
    Real pressed = length3(spread3(ball->pull));
    sums->last_depth = sums->depth;
    sums->load = game->work.substep == 0 ? 0 : sums->load;
    if (sums->flags != 0) {
        Vec3 push = take_push(game, i);
        game->buffers->ball_work[i].slack =
            open_sweep(game->buffers, i, add(spread3(ball->move), fall));
        pressed += length3(push);
        fall = add(fall, push);
    }
    add_to(ball->move, fall);
    game->buffers->ball_work[i].pressed = settle(pressed);
    store3(ball->pull, 1, zero3());
    note_support(ball, zero3(), 0);
    Real pressing = -ball->move[1];
    if (is_on_table(game, i) &&
        (ball->position[1] - body.radius) + ball->low[1] <= gap_noise(vec3(0, body.radius, 0)) &&
        pressing >= 0 && pressing <= 2 * game->table->hop - game->reals->gravity[1] + pressed) {
        put_on_bed(game, i, pressing);
    }
    bound_flight(game, i);
}
