#include "motion/trajectory.h"

#include <stdlib.h>

#include "base/maths.h"

#include "kernels/math/angle.h"

double ticks_of(double seconds, double rate)
{
    double ticks = seconds * rate;
    return fabs(ticks - round(ticks)) < 1e-12 * ticks ? round(ticks) : ticks;
}

static void set_term(Segment *segment, int k, Vec3 term)
{
    set_pair(segment->terms[k][0], term.x);
    set_pair(segment->terms[k][1], term.y);
    set_pair(segment->terms[k][2], term.z);
}

static Segment segment_of_rest(double start, Vec3 position)
{
    Segment segment = {.base = {0, 0, 0, 1}};
    set_pair(segment.start, start);
    set_term(&segment, 0, position);
    return segment;
}

Segment segment_of_cubic(Interval interval, Vec3 x0, Vec3 dx0, Vec3 x1, Vec3 dx1)
{
    Segment segment = segment_of_rest(interval.begin, x0);
    Vec3 delta = sub(x1, x0);
    set_pair(segment.rate, interval.end > interval.begin ? 1 / (interval.end - interval.begin) : 0);
    segment.timing[0][0] = 1;
    set_term(&segment, 1, dx0);
    set_term(&segment, 2, sub(add_scaled(scale(delta, 3), dx0, -2), dx1));
    set_term(&segment, 3, add_scaled(add(dx0, dx1), delta, -2));
    return segment;
}

/* A constant segment at a cubic's value for s = 0 or s = 1. */
static Segment segment_at_end(const Segment *cubic, double start, int s)
{
    double position[3] = {0};
    for (int k = 0; k < (s == 0 ? 1 : 4); ++k) {
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] += cubic->terms[k][axis][0] + cubic->terms[k][axis][1];
        }
    }
    Segment segment = segment_of_rest(start, splat3(position));
    memcpy(segment.base, cubic->base, sizeof segment.base);
    return segment;
}

BaizeStatus track_append(Track *track, Segment segment, double end, BaizeError *error)
{
    if (track->count == 0) {
        TRY(ARRAY_PUSH(*track, segment_at_end(&segment, 0, 0), error));
    } else if (ARRAY_LAST(*track).start[0] == segment.start[0] &&
               ARRAY_LAST(*track).start[1] == segment.start[1]) {
        --track->count;
    }
    TRY(ARRAY_PUSH(*track, segment, error));
    return ARRAY_PUSH(*track, segment_at_end(&segment, end, 1), error);
}

void trajectory_start_spring(Trajectory *trajectory, double now, Vec3 position, Vec3 move)
{
    const BaizePathSpringDef *def = &trajectory->spring;
    double begin = ticks_of(def->begin, trajectory->rate);
    double rate = 2 * M_PI * def->frequency / trajectory->rate;
    Segment *segments = trajectory->tracks[TRACK_POSITION].items;
    segments[0] = segment_of_rest(0, position);
    segments[1] = segment_of_rest(fmax(begin, now), splat3(def->target));
    if (rate > 0) {
        segments[1].is_spring = 1;
        set_pair(segments[1].rate, rate);
        set_pair(segments[1].timing[0], 2 * def->damping_ratio);
        set_term(&segments[1], 1, sub(position, splat3(def->target)));
        set_term(&segments[1], 2, scale(move, begin > now ? 0 : 1 / rate));
    }
}

BaizeStatus trajectory_copy(const Trajectory *from, Trajectory *to, BaizeError *error)
{
    *to = *from;
    memset(to->tracks, 0, sizeof to->tracks);
    memset(&to->intervals, 0, sizeof to->intervals);
    for (int track = 0; track < TRACK_COUNT; ++track) {
        TRY(ARRAY_APPEND(to->tracks[track], from->tracks[track], error));
    }
    return ARRAY_APPEND(to->intervals, from->intervals, error);
}

void trajectory_free(Trajectory *trajectory)
{
    for (int track = 0; track < TRACK_COUNT; ++track) {
        free(trajectory->tracks[track].items);
    }
    free(trajectory->intervals.items);
    *trajectory = (Trajectory){0};
}

Motion trajectory_motion(const Trajectory *trajectory, double now)
{
    Motion motions[TRACK_COUNT];
    for (int track = 0; track < TRACK_COUNT; ++track) {
        Tracks tracks = {0};
        tracks.count[track] = (int)trajectory->tracks[track].count;
        motions[track] = motion_at(trajectory->tracks[track].items, tracks, df_of(now));
    }
    Motion motion = motions[TRACK_ROTATION];
    motion.at =
        point(add(motions[TRACK_POSITION].at.high, motions[TRACK_POSITION].at.low), zero3());
    motion.move = motions[TRACK_POSITION].move;
    return motion;
}

Motion motion_at_arm(Motion motion, Vec3 origin, Vec3 arm)
{
    arm = rotated(motion.orientation, arm);
    motion.at.high = add(add(origin, motion.at.high), arm);
    motion.move = add(motion.move, cross3(motion.spin, arm));
    return motion;
}

BaizePose pose_of(Motion motion, double rate)
{
    BaizePose pose;
    vector_put(pose.position, motion.at.high);
    vector_put(pose.velocity, scale(motion.move, rate));
    vector_put(pose.spin, scale(motion.spin, rate));
    quaternion_put(pose.orientation, motion.orientation);
    return pose;
}

Vec3 trajectory_first_origin(Trajectory *trajectory, Vec3 pivot)
{
    Vec3 origin = trajectory->is_absolute ? zero3() : pivot;
    if (trajectory->has_spring) {
        trajectory_start_spring(trajectory, 0, sub(pivot, origin), zero3());
    }
    return origin;
}

Quaternion quaternion_about(Vec3 axis, double degrees)
{
    double sine = 0;
    double cosine = 0;
    sin_cos_degrees(degrees / 2, &sine, &cosine);
    return quaternion(scale(axis, sine), cosine);
}

Vec3 rotation_vector(Quaternion q)
{
    double sine = length_of(q.v);
    double half = angle_of(sine, fabs(q.w));
    /* One Newton step refines the angle from float to double precision. */
    double guess[2];
    sin_cos_degrees(half * (180 / M_PI), &guess[0], &guess[1]);
    half += sine * guess[1] - fabs(q.w) * guess[0];
    return scale(unit(q.v), q.w < 0 ? -2 * half : 2 * half);
}

Quaternion quaternion_from_degrees(const double degrees[3])
{
    Quaternion q = quaternion(zero3(), 1);
    for (int axis = 0; axis < 3; ++axis) {
        q = followed_by(q, quaternion_about(vec3(axis == 0, axis == 1, axis == 2), degrees[axis]));
    }
    return q;
}
