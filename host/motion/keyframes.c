#include "motion/keyframes.h"

#include <stdlib.h>

/* A key of one track. */
typedef struct Knot {
    double time;
    const BaizeKeyDef *key;
    Quaternion orientation;
    Vec3 delta; /* the displacement or rotation vector to the next knot */
} Knot;

/* The slope of the parabola through three keys, limited so that the cubic is monotone (Fritsch and
 * Carlson 1980). `fraction` is the first interval's part of their total time. */
static double slope_between(double before, double after, double fraction)
{
    double limit = before * after > 0 ? 3 * fmin(fabs(before), fabs(after)) : 0;
    return fmax(-limit, fmin(before * (1 - fraction) + after * fraction, limit));
}

static Vec3 tangent_at(const Trajectory *trajectory, int track, const Knot *knots, size_t count,
                       size_t i)
{
    if (track == TRACK_POSITION && knots[i].key->has_velocity) {
        return scale(splat3(knots[i].key->velocity), 1 / trajectory->rate);
    }
    if (i == 0 || i == count - 1) {
        return zero3();
    }
    Vec3 before = scale(knots[i - 1].delta, 1 / (knots[i].time - knots[i - 1].time));
    Vec3 after = scale(knots[i].delta, 1 / (knots[i + 1].time - knots[i].time));
    double fraction = (knots[i].time - knots[i - 1].time) / (knots[i + 1].time - knots[i - 1].time);
    return vec3(slope_between(before.x, after.x, fraction),
                slope_between(before.y, after.y, fraction),
                slope_between(before.z, after.z, fraction));
}

/* The inverse of angular_velocity_of: the derivative of `turn` that gives this spin. */
static Vec3 rate_for_spin(Vec3 turn, Vec3 spin)
{
    double x = dot3(turn, turn);
    double factor =
        x > 1e-6 ? (1 - circle_series(x / 4, 0) / circle_series(x / 4, 1)) / x : 1.0 / 12;
    Vec3 across = cross3(turn, spin);
    return add_scaled(add_scaled(spin, across, -0.5), cross3(turn, across), factor);
}

static size_t find_knots(const Trajectory *trajectory, const BaizePathDef *path, int track,
                         Knot *knots)
{
    size_t count = 0;
    for (const BaizeKeyDef *key = path->keys; key < path->keys + path->key_count; ++key) {
        if (!(track == TRACK_POSITION ? key->has_position : key->has_rotate)) {
            continue;
        }
        Knot *knot = &knots[count++];
        *knot = (Knot){ticks_of(key->time, trajectory->rate), key, quaternion(zero3(), 1), zero3()};
        if (track == TRACK_ROTATION) {
            knot->orientation = quaternion_from_degrees(key->rotate);
        }
        if (count > 1) {
            knot[-1].delta =
                track == TRACK_POSITION
                    ? sub(splat3(key->position), splat3(knot[-1].key->position))
                    : rotation_vector(
                          followed_by(quaternion_inverse(knot[-1].orientation), knot->orientation));
        }
    }
    return count;
}

static BaizeStatus add_knots(Trajectory *trajectory, int track, const Knot *knots, size_t count,
                             BaizeError *error)
{
    /* A single key makes a segment of zero length. */
    for (size_t i = 0; i < (count > 1 ? count - 1 : count); ++i) {
        size_t next = count > 1 ? i + 1 : i;
        Interval interval = {knots[i].time, knots[next].time};
        Vec3 from = track == TRACK_POSITION ? splat3(knots[i].key->position) : zero3();
        Vec3 leaving = tangent_at(trajectory, track, knots, count, i);
        Vec3 arriving = tangent_at(trajectory, track, knots, count, next);
        if (track == TRACK_ROTATION) {
            arriving = rate_for_spin(knots[i].delta, arriving);
        }
        double length = interval.end - interval.begin;
        Segment segment = segment_of_cubic(interval, from, scale(leaving, length),
                                           add(from, knots[i].delta), scale(arriving, length));
        quaternion_put(segment.base, knots[i].orientation);
        TRY(track_append(&trajectory->tracks[track], segment, interval.end, error));
    }
    return BAIZE_OK;
}

BaizeStatus trajectory_add_keys(Trajectory *trajectory, const BaizePathDef *path, BaizeError *error)
{
    Knot *knots = calloc(path->key_count, sizeof *knots);
    BaizeStatus status = knots != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    for (int track = 0; status == BAIZE_OK && track < TRACK_COUNT; ++track) {
        status =
            add_knots(trajectory, track, knots, find_knots(trajectory, path, track, knots), error);
    }
    free(knots);
    TRY(status);
    Interval interval = {ticks_of(path->keys[0].time, trajectory->rate),
                         ticks_of(path->keys[path->key_count - 1].time, trajectory->rate)};
    return ARRAY_PUSH(trajectory->intervals, interval, error);
}
