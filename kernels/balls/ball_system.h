/* The ball system: a scene's balls during a substep. It is event-driven: each ball has its own
 * clock, and its record in `balls` is its state at that time. */
#pragma once

#include "kernels/balls/ccd.h"
#include "kernels/balls/free_motion.h"
#include "kernels/balls/table.h"
#include "kernels/colliders/response.h"

typedef struct BallSystem {
    const Buffers *buffers;
    Work work;
    int scene;
    SceneInts ints;
    GLOBAL const SceneReals *reals;
    GLOBAL const Table *table; /* valid if ints.table >= 0 */
    int island;                /* the first ball of the current island */
    int round;                 /* of its impacts */
} BallSystem;

INLINE BallSystem ball_system_of(const Buffers *buffers, Work work, int scene)
{
    SceneInts ints = buffers->scene_ints[scene];
    BallSystem sys = {buffers,
                      work,
                      scene,
                      ints,
                      buffers->scene_reals + scene,
                      ints.table >= 0 ? buffers->tables + ints.table : buffers->tables,
                      ints.first_ball,
                      0};
    return sys;
}

/* Whether the table can touch it. */
INLINE bool is_on_table(const BallSystem *sys, int i)
{
    return sys->ints.table >= 0 && sys->buffers->balls[i].pocket == IN_PLAY &&
           sys->buffers->ball_bodies[i].inverse_mass > 0;
}

/* Whether only the table and other balls act on ball i. Its motion is then exact at any substep. */
INLINE bool is_table_only(const BallSystem *sys, int i)
{
    return sys->ints.is_plain_table != 0 && sys->buffers->balls[i].pocket == IN_PLAY &&
           sys->buffers->ball_work[i].pressed == 0;
}

/* The gravity that a ball gains continuously over the substep, rather than at its start. */
INLINE Vec3 steady_gravity(const BallSystem *sys, int i)
{
    GLOBAL const BallWork *work = sys->buffers->ball_work + i;
    return work->falls != 0 && work->is_on_bed == 0 ? splat3(sys->reals->gravity) : zero3();
}

INLINE BedFriction bed_friction_of(const BallSystem *sys, int i)
{
    Real load = sys->buffers->ball_work[i].load;
    BedFriction drag = {sys->table->sliding_friction * load, sys->table->rolling_friction * load,
                        sys->table->spin_friction * load * sys->buffers->ball_bodies[i].radius};
    return drag;
}

/* A ball's free motion from its own time to `time`. */
INLINE BallMotion motion_to(const BallSystem *sys, int i, Real time)
{
    GLOBAL const Ball *ball = sys->buffers->balls + i;
    GLOBAL const BallWork *work = sys->buffers->ball_work + i;
    BallMotion flight = {zero3(), splat3(ball->move), splat3(ball->roll), zero3()};
    time = flush_tiny(time - work->time);
    if (time <= 0 || work->is_still != 0) {
        return flight;
    }
    return work->is_on_bed != 0
               ? free_motion_on_bed(flight, bed_friction_of(sys, i), time)
               : motion_on(flight, add_scaled(flight.move, steady_gravity(sys, i), time),
                           flight.roll, time);
}

INLINE void shift_ball(const BallSystem *sys, int i, Vec3 step)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Point p = advance(ball_point(ball), step);
    store3(ball->position, 1, p.high);
    store3(ball->low, 1, p.low);
    sys->buffers->ball_work[i].travelled += length_bound(flush_tiny3(step));
}

INLINE void apply_motion(const BallSystem *sys, int i, BallMotion flight, Real time)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    shift_ball(sys, i, flight.step);
    store3(ball->move, 1, flight.move);
    store3(ball->roll, 1, flight.roll);
    add_to(work->turned, flight.turned);
    work->time = time;
}

/* Bounds a ball's acceleration and travel in the rest of the substep. Call it after any change. */
INLINE void bound_motion(const BallSystem *sys, int i)
{
    GLOBAL const Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    Vec3 move = splat3(ball->move);
    Vec3 roll = splat3(ball->roll);
    Real max_acceleration = length3(steady_gravity(sys, i));
    if (work->is_on_bed != 0) {
        BedFriction drag = bed_friction_of(sys, i);
        max_acceleration = length_bound(bed_slip(move, roll)) > 0 ? vmax(drag.sliding, drag.rolling)
                           : length_bound(move) > 0               ? drag.rolling
                                                                  : 0;
    }
    work->max_acceleration = flush_tiny(max_acceleration);
    work->reach = flush_tiny((length3(move) + max_acceleration) * (1 - work->time));
    work->is_still = work->reach == 0 && length_bound(roll) == 0 && work->time < 1 ? 1 : 0;
}

INLINE void note_support(GLOBAL Ball *ball, Vec3 normal, Real advance)
{
    store3(ball->support, 1, normal);
    ball->support_advance = flush_tiny(advance);
}

INLINE void put_on_bed(const BallSystem *sys, int i, Real load)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    note_support(ball, vec3(0, 1, 0), 0);
    ball->position[1] = sys->buffers->ball_bodies[i].radius;
    ball->low[1] = 0;
    ball->move[1] = 0;
    sys->buffers->ball_work[i].is_on_bed = 1;
    sys->buffers->ball_work[i].load = flush_tiny(vmax(load, 0));
}

/* Until the substep ends, `motion` is only airborne, sliding or rolling. */
INLINE void note_contact(GLOBAL Ball *ball, bool slipping)
{
    if (ball->motion != MOTION_SLIDING) {
        ball->motion = slipping ? MOTION_SLIDING : MOTION_ROLLING;
    }
}

/* Applies and clears a ball's sums from triangles, but returns the change of its move. */
INLINE Vec3 take_push(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallSums *sums = sys->buffers->ball_sums + i;
    add_to(ball->roll, sum_take3(sums->roll));
    Vec3 shift = sum_take3(sums->shift);
    if (length_bound(shift) > 0) {
        shift_ball(sys, i, shift);
    }
    if ((sums->flags & BALL_TOUCHES) != 0) {
        note_contact(ball, (sums->flags & BALL_STICKS) == 0);
    }
    sums->claims[0] = sums->claims[1] = sums->flags = sums->depth = 0;
    return sum_take3(sums->move);
}

/* Intel's compiler would build a local one in scratch memory. */
CONSTANT BallWork NO_WORK = {0};

/* Starts a ball's substep: adds gravity and the triangles' impulses, and tests for the bed. */
INLINE void start_ball(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallSums *sums = sys->buffers->ball_sums + i;
    BallBody body = sys->buffers->ball_bodies[i];
    bool is_constrained =
        (sums->flags & BALL_TOUCHES) != 0 || length_bound(splat3(ball->joint_move)) > 0;
    sys->buffers->ball_work[i] = NO_WORK;
    sys->buffers->ball_work[i].falls =
        !is_constrained && body.inverse_mass > 0 && ball->is_parked == 0 ? 1 : 0;
    ball->motion = MOTION_AIRBORNE;
    Vec3 fall = ball->is_parked == 0 ? ball_gravity(sys->buffers, sys->scene, i) : zero3();
    Real pressed = length3(splat3(ball->joint_move));
    if (is_constrained != (sys->buffers->ball_leapfrog[i] != 0) &&
        !is_first_substep(sys->buffers, sys->work, sys->scene)) {
        /* See gravity_before_step. */
        pressed += length3(fall) * REAL(0.5);
        fall = scale(fall, is_constrained ? REAL(0.5) : REAL(1.5));
    }
    sys->buffers->ball_leapfrog[i] = is_constrained ? 1 : 0;
    sums->last_depth = sums->depth;
    sums->load = sys->work.substep == 0 ? 0 : sums->load;
    if (sums->flags != 0) {
        Vec3 push = take_push(sys, i);
        sys->buffers->ball_work[i].slack =
            begin_sweep(sys->buffers, i, add(splat3(ball->move), fall));
        pressed += length3(push);
        fall = add(fall, push);
    }
    add_to(ball->move, fall);
    sys->buffers->ball_work[i].pressed = flush_tiny(pressed);
    store3(ball->joint_move, 1, zero3());
    note_support(ball, zero3(), 0);
    Real pressing = -ball->move[1];
    if (is_on_table(sys, i) &&
        (ball->position[1] - body.radius) + ball->low[1] <= gap_noise(vec3(0, body.radius, 0)) &&
        pressing >= 0 && pressing <= 2 * sys->table->hop - sys->reals->gravity[1] + pressed) {
        put_on_bed(sys, i, pressing);
    }
    bound_motion(sys, i);
}
