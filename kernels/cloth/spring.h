/* Force and projection of one spring between particles a and b. `span` runs from a to b. */
#pragma once

#include "kernels/math/vector.h"

/* Hooke's law. The spring's force on a, times h^2, is span times the result; b gets the opposite.
 * `reciprocal` is 1 / |span|. */
INLINE Lane spring_force(Lane reciprocal, Lane rest, Lane stiffness)
{
    return stiffness * vfma(-rest, reciprocal, splat(1));
}

/* The damper's term, to add to spring_force. `rel_move` is b's last move minus a's. Only its axial
 * component counts, so rigid motion is not damped. */
INLINE Lane damper_force(Vec3 span, Lane reciprocal, Vec3 rel_move, Lane damping)
{
    return damping * (dot3(span, rel_move) * reciprocal * reciprocal);
}

/* Stands in for a pin's zero inverse mass during projection: see grid_project.cl. */
#define PIN_INVERSE_MASS REAL(0x1p-30)

/* Distance constraint. The impulse on a, times h, is span times the result. `weight` is the sum of
 * the inverse masses, and negative if a slot is empty.
 *
 * The fraction to close, 1 - L / d, is approximated by (d^2 - L^2) / (d^2 + L^2), as in Jakobsen,
 * "Advanced Character Physics": equal near rest, bounded everywhere, and free of a square root. A
 * rope is only ever shortened. */
INLINE Lane spring_projection(Vec3 span, Lane weight, Lane rest_squared, bool rope)
{
    Lane squared = square(span);
    Lane excess = vmax(squared - rest_squared, splat(rope ? 0 : REAL(-1e30)));
    /* rough_inverse, regrouped for low latency: the next spring depends on this one. */
    Lane divisor = vfma(squared, weight, rest_squared * weight);
    Lane guess = guess_inverse(divisor);
    return or_zero(weight > PIN_INVERSE_MASS + PIN_INVERSE_MASS,
                   (excess * guess) * vfma(-divisor, guess, splat(2)));
}
