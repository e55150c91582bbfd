/* The kernels' maths library, compiled for the host: one lane, in double. */
#pragma once

#define LANES 1
#define GPU_SHAPE 0
#define REFERENCE 1
#include "kernels/math/vector.h"

static inline Vec3 unit(Vec3 v)
{
    return scale(v, vrsqrt(square(v)));
}

static inline double length_of(Vec3 v)
{
    return sqrt(dot3(v, v));
}

/* Splits a coordinate into a double-float: the nearest float, and the remainder. */
static inline void split_coordinate(double x, Real *high, Real *low)
{
    volatile float rounded = (float)x; /* GCC 12 drops the rounding when it vectorises. */
    *high = rounded;
    *low = x - *high;
}

static inline void vector_put(double xyz[3], Vec3 v)
{
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}
