/* A cue's impact on a ball. The cue moves only along its axis, and its tip is a point. */
#pragma once

#include "kernels/balls/free_motion.h"

/* Squirt: the tip pushes the cue's end aside, deflecting the ball (Alciatore, TP A.31). */
INLINE Vec3 with_squirt(GLOBAL const Cue *cue, Vec3 change)
{
    Vec3 right = splat3(cue->right);
    Real side = dot3(splat3(cue->tip), right);
    Real rest = vmax(1 - side * side, 0);
    Real tangent = ROLL_GAIN * side * vsqrt(rest) * inverse(1 + cue->end_ratio + ROLL_GAIN * rest);
    return scale(add_scaled(change, right, -tangent * length3(change)),
                 vrsqrt(1 + tangent * tangent));
}

/* Returns whether the tip slipped (a miscue). The cue's speed is per tick. */
INLINE bool strike(GLOBAL const Cue *cue, Real ticks, GLOBAL Ball *ball)
{
    Vec3 along = splat3(cue->along);
    Vec3 tip = splat3(cue->tip);
    Vec3 closing =
        sub(scale(along, cue->speed * ticks), surface_move(ball, splat3(ball->move), tip));
    Real square_on = -dot3(along, tip);
    Vec3 aside = flush_tiny3(add_scaled(along, tip, square_on));
    Real offset_squared = dot3(aside, aside);
    bool slips = vsqrt(offset_squared) > cue->friction * square_on;

    Vec3 change = scale(along, vmax(dot3(closing, along), 0) *
                                   inverse(1 + cue->mass_ratio + ROLL_GAIN * offset_squared));
    if (slips) {
        /* The impulse lies on the friction cone, and ends once the tip stops pressing. */
        Vec3 direction = add_scaled(scale(tip, -1), aside, cue->friction * vrsqrt(square(aside)));
        change =
            scale(direction, vmax(-dot3(closing, tip), 0) *
                                 inverse(1 + cue->mass_ratio * dot3(direction, along) * square_on));
    }
    change = scale(change, 1 + cue->restitution);
    add_to(ball->roll, roll_change(tip, change));
    add_to(ball->move, slips ? change : with_squirt(cue, change));
    return slips;
}
