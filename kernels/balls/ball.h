/* Helpers for a rigid ball's state and its impulse sums. Ball kernels have one lane. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/fixed_point_sum.h"
#include "kernels/math/rotation.h"

/* m r^2 / I of a solid sphere: a tangential impulse changes `roll` this many times as much as it
 * changes `move`. */
#define ROLL_GAIN REAL(2.5)
#define SLIP_FACTOR REAL(0.2857142857142857) /* 1 / (1 + ROLL_GAIN) */

INLINE Point ball_point(GLOBAL const Ball *ball)
{
    return point(splat3(ball->position), splat3(ball->low));
}

/* Whether the next shot has to wait for it. */
INLINE bool is_busy(GLOBAL const Ball *ball)
{
    return ball->pocket == IN_PLAY && ball->calm < 1;
}

INLINE void add_to(GLOBAL Real *xyz, Vec3 v)
{
    store3(xyz, 1, add(splat3(xyz), v));
}

/* The move of the point on a ball's surface that lies in direction `outward`. */
INLINE Vec3 surface_move(GLOBAL const Ball *ball, Vec3 move, Vec3 outward)
{
    return add(move, cross3(splat3(ball->roll), outward));
}

/* The change of `roll` from friction at that point, given its change of `move`. */
INLINE Vec3 roll_change(Vec3 outward, Vec3 friction)
{
    return scale(cross3(outward, friction), ROLL_GAIN);
}

/* I / r: the angular momentum of a unit of `roll`. */
INLINE Real roll_inertia(const Buffers *buffers, int ball)
{
    GLOBAL const BallBody *body = buffers->ball_bodies + ball;
    return body->radius * inverse(ROLL_GAIN * body->inverse_mass);
}

/* What gravity adds to a ball's move in a whole substep. */
INLINE Vec3 ball_gravity(const Buffers *buffers, int scene, int ball)
{
    return buffers->ball_bodies[ball].inverse_mass > 0 ? splat3(buffers->scene_reals[scene].gravity)
                                                       : zero3();
}

INLINE bool is_first_substep(const Buffers *buffers, Work work, int scene)
{
    return work.substep == 0 && scene_frame(buffers, work, scene) == 0;
}

/* A free ball follows its exact parabola, and its move is its velocity at the substep's start.
 * While triangles or joints act on it, it is integrated by leapfrog, as cloth is: it gains gravity
 * at once, and its move is its velocity half a substep earlier. So it gains half a substep of
 * gravity on entering that state and half on leaving it, which keeps its energy. A ball starts in
 * either state with the velocity that it was given.
 *
 * This is what gravity adds to the move to give the coming step, in either state. */
INLINE Vec3 gravity_before_step(const Buffers *buffers, Work work, int scene, int ball)
{
    return scale(ball_gravity(buffers, scene, ball),
                 buffers->ball_leapfrog[ball] != 0 || is_first_substep(buffers, work, scene)
                     ? 1
                     : REAL(0.5));
}

INLINE void sum_add3(GLOBAL unsigned (*words)[2], Vec3 v)
{
    sum_add(words[0], sum_bits(v.x));
    sum_add(words[1], sum_bits(v.y));
    sum_add(words[2], sum_bits(v.z));
}

INLINE Vec3 sum_take3(GLOBAL unsigned (*words)[2])
{
    return vec3(sum_take(words[0]), sum_take(words[1]), sum_take(words[2]));
}

INLINE void raise_flags(GLOBAL BallSums *sums, unsigned flags)
{
    if ((ATOMIC_READ(&sums->flags) & flags) != flags) {
        ATOMIC_OR(&sums->flags, flags);
    }
}

/* Rounded down, so that a float holds the result exactly. */
INLINE unsigned depth_units(Real depth)
{
    return (unsigned)(int)vmin(depth * REAL(0x1p32), (Real)DEEPEST_TOUCH);
}

INLINE Real depth_of(unsigned units)
{
    return (Real)(int)units * REAL(0x1p-32);
}
