/* Rotations, as unit quaternions and as rotation vectors (axis times angle). */
#pragma once

#include "kernels/math/vector.h"

typedef struct Quaternion {
    Vec3 v;
    Lane w;
} Quaternion;

INLINE Quaternion quaternion(Vec3 v, Lane w)
{
    Quaternion q = {v, w};
    return q;
}

INLINE Quaternion quaternion_at(GLOBAL const Real *xyzw)
{
    return quaternion(splat3(xyzw), splat(xyzw[3]));
}

/* `first`, and then `second`. */
INLINE Quaternion followed_by(Quaternion first, Quaternion second)
{
    return quaternion(
        add_scaled(add_scaled(cross3(second.v, first.v), first.v, second.w), second.v, first.w),
        second.w * first.w - dot3(second.v, first.v));
}

INLINE Quaternion normalised(Quaternion q)
{
    Lane reciprocal = vrsqrt(vfma(q.w, q.w, square(q.v)));
    return quaternion(flush_tiny3(scale(q.v, reciprocal)), flush_tiny(q.w * reciprocal));
}

INLINE Vec3 rotated(Quaternion q, Vec3 p)
{
    Vec3 twice = flush_tiny3(scale(cross3(q.v, p), splat(2)));
    return add(p, add_scaled(cross3(q.v, twice), twice, q.w));
}

/* The sum of  (-x)^n k! / (2 n + k)!.  With x = t^2, k = 0 to 3 give  cos t,  sin t / t,
 * 2 (1 - cos t) / t^2  and  6 (t - sin t) / t^3.  It holds for t up to a whole turn. */
INLINE Lane circle_series(Lane x, int k)
{
    Lane sum = splat(1);
    for (int n = REFERENCE ? 40 : 28; n > 0; n -= 2) {
        sum = vfma(-x * inverse(splat((Real)((n + k) * (n + k - 1)))), sum, splat(1));
    }
    return sum;
}

INLINE Quaternion quaternion_of(Vec3 turn)
{
    Lane x = dot3(turn, turn) * REAL(0.25);
    return quaternion(flush_tiny3(scale(turn, circle_series(x, 1) * REAL(0.5))),
                      flush_tiny(circle_series(x, 0)));
}

/* The angular velocity of quaternion_of(turn), as `turn` changes at this rate. */
INLINE Vec3 angular_velocity_of(Vec3 turn, Vec3 rate)
{
    Lane x = dot3(turn, turn);
    Vec3 across = flush_tiny3(cross3(turn, rate));
    return add_scaled(add_scaled(rate, across, circle_series(x, 2) * REAL(0.5)),
                      cross3(turn, across), circle_series(x, 3) * REAL(0.16666666666666667));
}
