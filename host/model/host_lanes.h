/* The kernels' maths for set-up on the host: one lane, in double. */
#ifndef BAIZE_MODEL_HOST_LANES_H
#define BAIZE_MODEL_HOST_LANES_H

#define LANES 1
#define GPU_SHAPE 0
#define REFERENCE 1
#include "kernels/vector.h"

static inline Vec3 unit(Vec3 v)
{
    return scale(v, inverse_root(square(v)));
}

static inline double length_of(Vec3 v)
{
    return sqrt(dot3(v, v));
}

#endif
