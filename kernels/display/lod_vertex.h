/* Level of detail: a fine vertex, embedded in a triangle of the coarse cloth. One lane only. */
#pragma once

#include "kernels/math/vector.h"

#include "kernels/layout.h"

/* Interpolates values given at the triangle's corners. */
INLINE Vec3 detail_blend(DetailReals detail, Vec3 a, Vec3 b, Vec3 c)
{
    return add_scaled(add_scaled(a, sub(b, a), detail.along[0]), sub(c, a), detail.along[1]);
}

INLINE Vec3 detail_position(DetailReals detail, Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 normal = flush_tiny3(cross3(sub(b, a), sub(c, a)));
    return add_scaled(detail_blend(detail, a, b, c), normal,
                      detail.height * vrsqrt(square(normal)));
}
