/* A ball's motion between impacts, in closed form: it flies, or it slides, rolls and stops on the
 * bed of a table. Time is in fractions of a substep. */
#pragma once

#include "kernels/balls/ball.h"
#include "kernels/colliders/shapes.h"

/* A ball's decelerations on the bed, each as a change of its move or its roll per substep. */
typedef struct BedFriction {
    Real sliding;
    Real rolling;
    Real spinning;
} BedFriction;

typedef struct BallMotion {
    Vec3 step; /* the displacement so far */
    Vec3 move;
    Vec3 roll;
    Vec3 turned; /* the integral of `roll` over time */
} BallMotion;

INLINE Real length3(Vec3 v)
{
    return vsqrt(dot3(v, v));
}

/* The move of the ball's contact point over the bed. */
INLINE Vec3 bed_slip(Vec3 move, Vec3 roll)
{
    return flush_tiny3(vec3(move.x + roll.z, 0, move.z - roll.x));
}

/* Extends a motion by a time in which move and roll change linearly to these values. */
INLINE BallMotion motion_on(BallMotion flight, Vec3 move, Vec3 roll, Real time)
{
    BallMotion after = {add_scaled(flight.step, add(flight.move, move), REAL(0.5) * time),
                        flush_tiny3(move), flush_tiny3(roll),
                        add_scaled(flight.turned, add(flight.roll, roll), REAL(0.5) * time)};
    return after;
}

/* The fraction of `size` that a constant rate removes in *time. If all, *time is cut short. */
INLINE Real fraction_taken(Real size, Real rate, Real *time)
{
    if (size > rate * *time) {
        return rate * *time * inverse(size);
    }
    *time = size > 0 ? vmin(size * inverse(rate), *time) : 0;
    return 1;
}

/* Slip keeps its direction while it shrinks, and rolling resistance starts only once it is gone. */
INLINE BallMotion free_motion_on_bed(BallMotion flight, BedFriction drag, Real time)
{
    Real spin = flight.roll.y;
    Vec3 stop = scale(bed_slip(flight.move, flight.roll), -SLIP_FACTOR);
    Real sliding = time;
    Real fraction = fraction_taken(length3(stop), drag.sliding, &sliding);
    Vec3 change = scale(stop, fraction);
    flight = motion_on(flight, add(flight.move, change),
                       add(flight.roll, roll_change(vec3(0, -1, 0), change)), sliding);
    if (fraction == 1) {
        Real rolling = time - sliding;
        Vec3 move =
            scale(flight.move, 1 - fraction_taken(length3(flight.move), drag.rolling, &rolling));
        flight = motion_on(flight, move, vec3(move.z, spin, -move.x), rolling);
    }
    Real spinning = time;
    flight.roll.y = flush_tiny(spin * (1 - fraction_taken(vabs(spin), drag.spinning, &spinning)));
    flight.turned.y = (spin + flight.roll.y) * (REAL(0.5) * spinning);
    return flight;
}

/* Of a ball on the bed. Anything slower than `still` counts as none. */
INLINE int bed_motion(Vec3 move, Vec3 roll, Real still)
{
    return length_bound(bed_slip(move, roll)) > still ? MOTION_SLIDING
           : length_bound(move) > still               ? MOTION_ROLLING
           : vabs(roll.y) > 2 * still                 ? MOTION_SPINNING
                                                      : MOTION_REST;
}

/* Integrates the orientation by a rotation vector. */
INLINE void turn_ball(GLOBAL Ball *ball, Vec3 turn)
{
    /* The unnormalised quaternion is (axis tan(angle / 2), 1). */
    int halvings = 0;
    for (; dot3(turn, turn) > REAL(0.04) && halvings < 30; ++halvings) {
        turn = scale(turn, REAL(0.5));
    }
    Real x = dot3(turn, turn);
    Quaternion by = quaternion(
        flush_tiny3(
            scale(turn, vfma(x, vfma(x, REAL(0.004166666666666667), REAL(0.041666666666666664)),
                             REAL(0.5)))),
        1);
    for (; halvings > 0; --halvings) {
        by = normalised(followed_by(by, by));
    }
    Quaternion turned = normalised(followed_by(quaternion_at(ball->orientation), by));
    store3(ball->orientation, 1, turned.v);
    ball->orientation[3] = turned.w;
}
