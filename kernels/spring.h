/* One spring between particles a and b. `span` runs from a to b. */
#ifndef BAIZE_KERNELS_SPRING_H
#define BAIZE_KERNELS_SPRING_H

#include "vector.h"

/* Hooke's law. The spring's force on a, times h^2, is span times the result; b gets the opposite.
 * `reciprocal` is 1 / |span|. */
INLINE Lane spring_pull(Lane reciprocal, Lane rest, Lane stiffness)
{
    return stiffness * fused(-rest, reciprocal, spread(1));
}

/* What a damper adds to that. `parting` is b's last move less a's. Only its part along the spring
 * counts, so rigid motion is free. */
INLINE Lane damper_pull(Vec3 span, Lane reciprocal, Vec3 parting, Lane damping)
{
    return damping * (dot3(span, parting) * reciprocal * reciprocal);
}

typedef struct Mover {
    Vec3 move;
    Lane inverse_mass;
} Mover;

/* While springs are projected, a pin has made its move already, and has this inverse mass. That is
 * too little to change anything, but its move then adds up the impulses on it, at no cost. */
#define PIN_GIVE REAL(0x1p-30)

/* Adds a pin's move to its offset. */
INLINE Mover mover_of(Vec3 move, Lane inverse_mass, Vec3 *offset)
{
    Mask pinned = inverse_mass == 0;
    *offset = choose3(pinned, add(*offset, move), *offset);
    Mover mover = {choose3(pinned, zero3(), move), choose(pinned, spread(PIN_GIVE), inverse_mass)};
    return mover;
}

INLINE Vec3 impulse_on_pin(Vec3 move)
{
    return scale(move, spread(REAL(0x1p30)));
}

/* Moves a and b so that a rigid spring has its rest length after their moves; `span` is before
 * them. The share of the span to close, 1 - L / d, is taken as (d^2 - L^2) / (d^2 + L^2), as in
 * Jakobsen, "Advanced Character Physics": equal near rest, bounded everywhere, and free of a root.
 * A rope is only ever shortened. */
INLINE void spring_project(Mover *a, Mover *b, Vec3 span, Lane rest_squared, bool rope)
{
    span = add(span, sub(b->move, a->move));
    Lane squared = square(span);
    /* The weight is negative if a slot is empty. */
    Lane weight = a->inverse_mass + b->inverse_mass;
    Lane excess = or_zero(weight > PIN_GIVE + PIN_GIVE,
                          most(squared - rest_squared, spread(rope ? 0 : REAL(-1e30))));
    weight = most(weight, spread(0));
    /* Grouped so that little waits for the inverse: the next spring waits for this one. */
    Lane reciprocal =
        rough_inverse(fused(squared, weight, fused(rest_squared, weight, spread(TINY))));
    a->move = add_scaled(a->move, span, (excess * a->inverse_mass) * reciprocal);
    b->move = add_scaled(b->move, span, -((excess * b->inverse_mass) * reciprocal));
}

#endif
