/* Evaluates a trajectory: its pose and velocity at a time. One lane only.
 *
 * Times and positions are double-floats. In float, a slow pin would stand still for some substeps
 * and then jump, and a collider would shake loose whatever it carries. */
#pragma once

#include "kernels/colliders/posing.h"
#include "kernels/math/damped_spring.h"
#include "kernels/math/rotation.h"

#include "kernels/layout.h"

/* The last segment to have started. A moving segment still counts at its very end, so that what is
 * released there leaves at its speed. */
INLINE GLOBAL const Segment *segment_at(GLOBAL const Segment *segments, int count, DoubleFloat now)
{
    int first = 0;
    while (count > 1) {
        int middle = first + count / 2;
        Real since = df_sub(now, df_at(segments[middle].start)).high;
        bool started =
            since > 0 ||
            (since == 0 && (segments[middle].rate[0] > 0 || segments[middle - 1].rate[0] == 0));
        first = started ? middle : first;
        count = started ? count - count / 2 : count / 2;
    }
    return segments + first;
}

/* The weights of a segment's terms 1 to 3, and their derivatives. Term 0 has the weight 1. */
typedef struct Weights {
    DoubleFloat of[3];
    Real rate[3];
} Weights;

INLINE Weights weights_at(GLOBAL const Segment *segment, DoubleFloat now)
{
    Real rate = rounded(segment->rate);
    DoubleFloat u = df_mul(df_sub(now, df_at(segment->start)), df_at(segment->rate));
    if (segment->is_spring != 0) {
        Swing swing = swing_after(u, df_at(segment->timing[0]));
        Weights weights = {{swing.a, swing.b, df_of(0)},
                           {-swing.b.high * rate,
                            (swing.a.high - rounded(segment->timing[0]) * swing.b.high) * rate, 0}};
        return weights;
    }
    DoubleFloat s = df_of(0);
    Real slope = 0;
    for (int k = 2; k >= 0; --k) {
        s = df_mul(df_add(s, df_at(segment->timing[k])), u);
        slope = vfma(slope, u.high, rounded(segment->timing[k]) * (Real)(k + 1));
    }
    DoubleFloat squared = df_mul(s, s);
    rate *= slope;
    Weights weights = {{s, squared, df_mul(squared, s)},
                       {rate, 2 * s.high * rate, 3 * squared.high * rate}};
    return weights;
}

typedef struct Motion {
    Point at;
    Vec3 move;
    Quaternion orientation;
    Vec3 spin; /* radians per tick */
} Motion;

INLINE Motion no_motion(void)
{
    Motion motion = {point(zero3(), zero3()), zero3(), quaternion(zero3(), 1), zero3()};
    return motion;
}

/* A trajectory has a position track and a rotation track; either may have no segments. */
INLINE Motion motion_at(GLOBAL const Segment *segments, Tracks tracks, DoubleFloat now)
{
    Motion motion = no_motion();
    for (int track = 0; track < TRACK_COUNT; ++track) {
        /* A GPU keeps an array with a variable index on its stack. */
        bool is_position = track == TRACK_POSITION;
        int first = is_position ? tracks.first[TRACK_POSITION] : tracks.first[TRACK_ROTATION];
        int count = is_position ? tracks.count[TRACK_POSITION] : tracks.count[TRACK_ROTATION];
        if (count == 0) {
            continue;
        }
        GLOBAL const Segment *segment = segment_at(segments + first, count, now);
        Weights weights = weights_at(segment, now);
        DoubleFloat value[3];
        Real rate[3];
        UNROLL_FOR_GPU
        for (int axis = 0; axis < 3; ++axis) {
            value[axis] = df_at(segment->terms[0][axis]);
            rate[axis] = 0;
            UNROLL_FOR_GPU
            for (int k = 0; k < 3; ++k) {
                DoubleFloat term = df_at(segment->terms[k + 1][axis]);
                value[axis] = df_add(value[axis], df_mul(term, weights.of[k]));
                rate[axis] = vfma(term.high, flush_tiny_part(weights.rate[k]), rate[axis]);
            }
        }
        Vec3 high = vec3(value[0].high, value[1].high, value[2].high);
        Vec3 change = flush_tiny3(vec3(rate[0], rate[1], rate[2]));
        if (is_position) {
            motion.at = point(high, vec3(value[0].low, value[1].low, value[2].low));
            motion.move = change;
        } else {
            motion.orientation = followed_by(quaternion_at(segment->base), quaternion_of(high));
            motion.spin = flush_tiny3(angular_velocity_of(high, change));
        }
    }
    return motion;
}
