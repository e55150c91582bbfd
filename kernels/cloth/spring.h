/* One spring between particles a and b. `span` runs from a to b. */
#pragma once

#include "kernels/math/vector.h"

/* Hooke's law. The spring's force on a, times h^2, is span times the result; b gets the opposite.
 * `reciprocal` is 1 / |span|. */
INLINE Lane spring_force(Lane reciprocal, Lane rest, Lane stiffness)
{
    return stiffness * vfma(-rest, reciprocal, splat(1));
}

/* What a damper adds to that. `parting` is b's last move less a's. Only its part along the spring
 * counts, so rigid motion is free. */
INLINE Lane damper_force(Vec3 span, Lane reciprocal, Vec3 rel_move, Lane damping)
{
    return damping * (dot3(span, rel_move) * reciprocal * reciprocal);
}

/* A pin may have this inverse mass in place of 0 while springs are projected. */
#define PIN_INVERSE_MASS REAL(0x1p-30)

/* The impulse on a that gives a rigid spring its rest length, times h, is span times the result.
 * `weight` is the sum of the inverse masses, and negative if a slot is empty.
 *
 * The share of the span to close, 1 - L / d, is taken as (d^2 - L^2) / (d^2 + L^2), as in Jakobsen,
 * "Advanced Character Physics": equal near rest, bounded everywhere, and free of a root. A rope is
 * only ever shortened. */
INLINE Lane spring_projection(Vec3 span, Lane weight, Lane rest_squared, bool rope)
{
    Lane squared = square(span);
    Lane excess = vmax(squared - rest_squared, splat(rope ? 0 : REAL(-1e30)));
    /* As rough_inverse, but grouped so that little waits: the next spring waits for this one. */
    Lane divisor = vfma(squared, weight, rest_squared * weight);
    Lane guess = guess_inverse(divisor);
    return or_zero(weight > PIN_INVERSE_MASS + PIN_INVERSE_MASS,
                   (excess * guess) * vfma(-divisor, guess, splat(2)));
}
