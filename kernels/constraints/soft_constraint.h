/* Catto's soft constraint ("Soft Constraints", GDC 2011), as in Jolt's SpringPart: one implicit
 * Euler step of a damped spring. Here an impulse is times h, as a move is a velocity times h. */
#pragma once

#include "kernels/buffers.h"

/* Rescales a tick's softness to `ticks`: stiffness goes as h^2, and damping as h. */
INLINE Softness softness_for(Softness of_tick, Real ticks)
{
    Real scale = ticks == 1 ? 1 : inverse(ticks * vfma(of_tick.bias, ticks - 1, 1));
    Softness softness = {of_tick.fixed * scale, of_tick.per_inverse_mass * scale,
                         of_tick.bias * (ticks * ticks) * scale};
    return softness;
}

INLINE Real soft_compliance(Softness softness, Real inverse_mass)
{
    return vfma(softness.per_inverse_mass, inverse_mass, softness.fixed);
}

/* The velocity error:  rel_move + bias + compliance * impulse,  where `rel_move` includes the
 * impulse so far, and `bias` is the Baumgarte term. */
INLINE Vec3 soft_error(Real compliance, Vec3 rel_move, Vec3 bias, Vec3 impulse)
{
    return flush_tiny3(add_scaled(add(rel_move, bias), impulse, compliance));
}

/* The increment to the accumulated impulse. */
INLINE Vec3 soft_impulse(Real compliance, Real inverse_mass, Vec3 error)
{
    return flush_tiny3(scale(error, -inverse(inverse_mass + compliance)));
}
