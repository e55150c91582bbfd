/* Where a path is at a time. One lane only.
 *
 * Times and positions are wide. In float, a pin that moves slowly would stand for some substeps and
 * then jump, and a collider would shake loose whatever it carries. */
#pragma once

#include "kernels/colliders/posing.h"
#include "kernels/math/damped_spring.h"
#include "kernels/math/rotation.h"

#include "kernels/layout.h"

/* The last to have started. A piece that moves still counts at its very end, so that what is let go
 * there leaves at its speed. */
INLINE GLOBAL const Piece *piece_at(GLOBAL const Piece *pieces, int count, Wide now)
{
    int first = 0;
    while (count > 1) {
        int middle = first + count / 2;
        Real since = wide_sub(now, wide_at(pieces[middle].start)).high;
        bool started =
            since > 0 ||
            (since == 0 && (pieces[middle].rate[0] > 0 || pieces[middle - 1].rate[0] == 0));
        first = started ? middle : first;
        count = started ? count - count / 2 : count / 2;
    }
    return pieces + first;
}

/* What each of a piece's terms counts for, and how fast that changes. The first counts for 1. */
typedef struct Weights {
    Wide of[3];
    Real rate[3];
} Weights;

INLINE Weights weights_at(GLOBAL const Piece *piece, Wide now)
{
    Real rate = rounded(piece->rate);
    Wide u = wide_mul(wide_sub(now, wide_at(piece->start)), wide_at(piece->rate));
    if (piece->is_spring != 0) {
        Swing swing = swing_after(u, wide_at(piece->timing[0]));
        Weights weights = {{swing.a, swing.b, wide_of(0)},
                           {-swing.b.high * rate,
                            (swing.a.high - rounded(piece->timing[0]) * swing.b.high) * rate, 0}};
        return weights;
    }
    Wide s = wide_of(0);
    Real slope = 0;
    for (int k = 2; k >= 0; --k) {
        s = wide_mul(wide_add(s, wide_at(piece->timing[k])), u);
        slope = fused(slope, u.high, rounded(piece->timing[k]) * (Real)(k + 1));
    }
    Wide squared = wide_mul(s, s);
    rate *= slope;
    Weights weights = {{s, squared, wide_mul(squared, s)},
                       {rate, 2 * s.high * rate, 3 * squared.high * rate}};
    return weights;
}

typedef struct Motion {
    Point at;
    Vec3 move;
    Quaternion orientation;
    Vec3 spin; /* radians a substep */
} Motion;

/* The tracks of a path are its position and its rotation; either may have no pieces. */
INLINE Motion motion_at(GLOBAL const Piece *pieces, Tracks tracks, Wide now)
{
    Motion motion = {point(zero3(), zero3()), zero3(), quaternion(zero3(), 1), zero3()};
    for (int track = 0; track < TRACK_COUNT; ++track) {
        if (tracks.count[track] == 0) {
            continue;
        }
        GLOBAL const Piece *piece =
            piece_at(pieces + tracks.first[track], tracks.count[track], now);
        Weights weights = weights_at(piece, now);
        Wide value[3];
        Real rate[3];
        for (int axis = 0; axis < 3; ++axis) {
            value[axis] = wide_at(piece->terms[0][axis]);
            rate[axis] = 0;
            for (int k = 0; k < 3; ++k) {
                Wide term = wide_at(piece->terms[k + 1][axis]);
                value[axis] = wide_add(value[axis], wide_mul(term, weights.of[k]));
                rate[axis] = fused(term.high, settle_part(weights.rate[k]), rate[axis]);
            }
        }
        Vec3 high = vec3(value[0].high, value[1].high, value[2].high);
        Vec3 change = settle3(vec3(rate[0], rate[1], rate[2]));
        if (track == TRACK_POSITION) {
            motion.at = point(high, vec3(value[0].low, value[1].low, value[2].low));
            motion.move = change;
        } else {
            motion.orientation = followed_by(quaternion_at(piece->base), quaternion_of(high));
            motion.spin = settle3(spin_of(high, change));
        }
    }
    return motion;
}
