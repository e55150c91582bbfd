/* CCD of balls against triangles: keeps a ball's centre from crossing a triangle that cannot yield.
 * Contacts are found along the ball's initial move, but they and its impacts may deflect it. So its
 * step is clamped to a capsule around the part of that move which is known to be clear. */
#pragma once

#include "kernels/balls/ball.h"
#include "kernels/math/closest_point.h"

/* Fractions of the distance from the centre to a triangle: how much the clear part of the move may
 * use up, and the capsule's radius. */
#define CLEAR_FRACTION REAL(0.25)
#define SLACK_FRACTION REAL(0.6)

/* Records a triangle that the ball will touch, at `distance` from its centre. */
INLINE void note_sweep(const Buffers *buffers, int ball, Real triangle_move, bool is_firm,
                       Real distance, Real approach)
{
    GLOBAL BallSums *sums = buffers->ball_sums + ball;
    raise_flags(sums, BALL_IS_NEAR);
    ATOMIC_MAX(&sums->driven, travel_units(flush_tiny(triangle_move)));
    if (is_firm) {
        Real radius = buffers->ball_bodies[ball].radius;
        Real free_distance = distance - (1 - CLEAR_FRACTION) * vmin(distance, radius);
        ATOMIC_MAX(&sums->sunk, travel_units(vmax(1 - distance * inverse(radius), 0)));
        if (approach > free_distance + TINY) {
            ATOMIC_MAX(&sums->blocked,
                       travel_units(vmax(1 - free_distance * inverse(approach), 0)));
        }
    }
}

/* Builds the capsule from those records, and returns its radius. A moving triangle widens it, since
 * it may carry the ball along. */
INLINE Real begin_sweep(const Buffers *buffers, int ball, Vec3 move)
{
    GLOBAL BallSums *sums = buffers->ball_sums + ball;
    GLOBAL BallSweep *sweep = buffers->ball_sweeps + ball;
    BallBody body = buffers->ball_bodies[ball];
    Point start = ball_point(buffers->balls + ball);
    store3(sweep->start, 1, start.high);
    store3(sweep->start_low, 1, start.low);
    store3(sweep->axis, 1, scale(move, vmax(1 - travel_of(sums->blocked), 0)));
    Real slack = SLACK_FRACTION * body.radius * vmax(1 - travel_of(sums->sunk), REAL(1e-4)) +
                 travel_of(sums->driven);
    sums->driven = sums->sunk = sums->blocked = 0;
    return body.inverse_mass > 0 ? slack : 0;
}

/* The shift back along a ball's step that returns it to the capsule. Its velocity is unchanged. */
INLINE Vec3 sweep_correction(const Buffers *buffers, int ball, Real slack)
{
    GLOBAL const BallSweep *sweep = buffers->ball_sweeps + ball;
    Vec3 step = offset_from(ball_point(buffers->balls + ball),
                            point(splat3(sweep->start), splat3(sweep->start_low)));
    Real astray = edge_foot(scale(step, -1), splat3(sweep->axis)).squared_distance;
    return astray > slack * slack ? scale(step, slack * vrsqrt(astray) - 1) : zero3();
}
