/* A ball's state, and the sums that cloth leaves for it. Ball kernels have one lane. */
#ifndef BAIZE_KERNELS_BALL_H
#define BAIZE_KERNELS_BALL_H

#include "buffers.h"

/* m r^2 / I of a solid ball: an impulse along its surface changes `roll` this many times as much as
 * it changes `move`. */
#define ROLL_GAIN REAL(2.5)

INLINE Point ball_point(GLOBAL const Ball *ball)
{
    return point(spread3(ball->position), spread3(ball->low));
}

INLINE void add_to(GLOBAL Real *xyz, Vec3 v)
{
    store3(xyz, 1, add(spread3(xyz), v));
}

/* The move of the point on a ball's surface that lies in direction `outward`. */
INLINE Vec3 surface_move(GLOBAL const Ball *ball, Vec3 move, Vec3 outward)
{
    return add(move, cross3(spread3(ball->roll), outward));
}

/* What friction at that point does to `roll`, given what it does to `move`. */
INLINE Vec3 roll_change(Vec3 outward, Vec3 friction)
{
    return scale(cross3(outward, friction), ROLL_GAIN);
}

/* A sum is a 64-bit integer in two words, since OpenCL 1.2 has only 32-bit atomics. */
#define SUM_SCALE REAL(0x1p52)
#define SUM_UNIT REAL(0x1p-52)
#define SUM_LIMIT REAL(1000.0) /* m in a substep */

#ifdef __OPENCL_VERSION__
typedef long Sum;
typedef ulong SumBits;
#else
typedef long long Sum;
typedef unsigned long long SumBits;
#endif

/* NaN adds the limit, and shows in the particle that it came from. */
// NOLINTNEXTLINE(readability-non-const-parameter): the atomics write it
INLINE void sum_add(GLOBAL unsigned *words, Real metres)
{
    SumBits bits = (SumBits)(Sum)(most(least(metres, SUM_LIMIT), -SUM_LIMIT) * SUM_SCALE);
    unsigned low = (unsigned)bits;
    unsigned before = ATOMIC_ADD(words, low);
    ATOMIC_ADD(words + 1, (unsigned)(bits >> 32) + (before + low < before ? 1U : 0U));
}

INLINE void sum_add3(GLOBAL unsigned (*words)[2], Vec3 v)
{
    sum_add(words[0], v.x);
    sum_add(words[1], v.y);
    sum_add(words[2], v.z);
}

/* Reads a sum and clears it. It goes by pieces that a float holds exactly, since devices may round
 * a conversion differently. */
INLINE Real sum_take(GLOBAL unsigned *words)
{
    SumBits bits = (SumBits)words[1] << 32 | words[0];
    words[0] = 0;
    words[1] = 0;
    bool negative = bits >> 63 != 0;
    bits = negative ? 0 - bits : bits;
    Real piece = REAL(0x1p24);
    Real size = ((Real)(int)(bits >> 48) * piece + (Real)(int)(bits >> 24 & 0xFFFFFF)) * piece +
                (Real)(int)(bits & 0xFFFFFF);
    return (negative ? -size : size) * SUM_UNIT;
}

INLINE Vec3 sum_take3(GLOBAL unsigned (*words)[2])
{
    return vec3(sum_take(words[0]), sum_take(words[1]), sum_take(words[2]));
}

#endif
