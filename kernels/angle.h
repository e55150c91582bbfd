/* An arc tangent of our own, since devices' differ. */
#ifndef BAIZE_KERNELS_ANGLE_H
#define BAIZE_KERNELS_ANGLE_H

#include "lanes.h"

#define HALF_TURN REAL(3.14159265358979)

/* The angle of (x, y), from -pi to pi, to within 2e-6 of itself. */
INLINE Lane angle_of(Lane y, Lane x)
{
    /* With r the length, y / (r + |x|) is the tangent of half the angle from the x axis. */
    Lane t = y * inverse(root(fused(x, x, y * y)) + magnitude(x) + TINY);
    Lane s = t * t;
    Lane series = fused(s, spread(REAL(0.016212445)), spread(REAL(-0.075592589)));
    series = fused(s, series, spread(REAL(0.169681148)));
    series = fused(s, series, spread(REAL(-0.270891059)));
    series = fused(s, series, spread(REAL(0.397957364)));
    series = fused(s, series, spread(REAL(-0.666569832)));
    Lane angle = fused(s, series, spread(2)) * t;
    return choose(x < 0, choose(y < 0, spread(-HALF_TURN), spread(HALF_TURN)) - angle, angle);
}

#endif
