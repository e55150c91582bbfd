/* The kernels' maths for set-up on the host: one lane, in double. */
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
