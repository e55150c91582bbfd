/* atan2 from +, * and fma only, since devices' built-ins differ. */
#pragma once

#include "kernels/math/lanes.h"

#define HALF_TURN REAL(3.14159265358979)

/* atan2 of `count` points, with a relative error under 2e-6. Each is a long dependency chain, so
 * they are interleaved. */
INLINE void angles_of(const Lane *y, const Lane *x, int count, Lane *angles)
{
    /* With r the length, y / (r + |x|) is the tangent of half the angle from the x axis. */
    UNROLL_FOR_GPU
    for (int k = 0; k < count; ++k) {
        angles[k] = vsqrt(vfma(x[k], x[k], y[k] * y[k])) + vabs(x[k]) + TINY;
    }
    UNROLL_FOR_GPU
    for (int k = 0; k < count; ++k) {
        angles[k] = y[k] * inverse(angles[k]);
    }
    UNROLL_FOR_GPU
    for (int k = 0; k < count; ++k) {
        Lane t = angles[k];
        Lane s = t * t;
        Lane series = vfma(s, splat(REAL(0.016212445)), splat(REAL(-0.075592589)));
        series = vfma(s, series, splat(REAL(0.169681148)));
        series = vfma(s, series, splat(REAL(-0.270891059)));
        series = vfma(s, series, splat(REAL(0.397957364)));
        series = vfma(s, series, splat(REAL(-0.666569832)));
        Lane angle = vfma(s, series, splat(2)) * t;
        angles[k] = vselect(x[k] < 0,
                            vselect(y[k] < 0, splat(-HALF_TURN), splat(HALF_TURN)) - angle, angle);
    }
}

INLINE Lane angle_of(Lane y, Lane x)
{
    Lane angle;
    angles_of(&y, &x, 1, &angle);
    return angle;
}
