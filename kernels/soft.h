/* Catto's soft constraint ("Soft Constraints", GDC 2011), as in Jolt's SpringPart: one implicit
 * Euler step of a damped spring. Here an impulse is times h, as a move is a velocity times h. */
#ifndef BAIZE_KERNELS_SOFT_H
#define BAIZE_KERNELS_SOFT_H

#include "buffers.h"

/* What to add to the impulse so far. `parting` is how fast the ends part with that impulse in, and
 * `bias` the share of the spring's stretch that the substep undoes. */
INLINE Vec3 soft_impulse(Softness softness, Real inverse_mass, Vec3 parting, Vec3 bias,
                         Vec3 impulse)
{
    Real give = fused(softness.per_inverse_mass, inverse_mass, softness.fixed);
    return settle3(
        scale(add_scaled(add(parting, bias), impulse, give), -inverse(inverse_mass + give)));
}

#endif
