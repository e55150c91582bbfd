/* A path as the kernels take it: pieces, in time that is counted in ticks. A tick is a substep in a
 * world, and a second elsewhere. */
#pragma once

#include "backend/buffers.h"
#include "backend/host_lanes.h"
#include "baize/path.h"
#include "base/array.h"

#include "kernels/constraints/trajectory.h"

typedef ARRAY(Segment) Track;

/* A stretch of time. */
typedef struct Interval {
    double begin;
    double end;
} Interval;

/* Zeroed, it is no path at all. */
typedef struct Trajectory {
    double rate; /* ticks a second */
    Track tracks[TRACK_COUNT];
    ARRAY(Interval) intervals; /* when it holds, in order; none if it always does */
    bool is_absolute;
    bool gathers; /* takes everything to one point */
    bool has_pivot;
    Vec3 pivot;
    bool has_spring;
    BaizePathSpringDef spring;
} Trajectory;

/* Rounding does not move a time off the tick that it was meant for. */
double ticks_of(double seconds, double rate);

BaizeStatus trajectory_copy(const Trajectory *from, Trajectory *to, BaizeError *error);
void trajectory_free(Trajectory *trajectory);

/* A spring starts from rest at zero, until this sets where it is at `now`, and its move. */
void trajectory_start_spring(Trajectory *trajectory, double now, Vec3 position, Vec3 move);

/* All of the position is in its high part. */
Motion trajectory_motion(const Trajectory *trajectory, double now);
/* Of a point on an arm from the pivot, with the path added to `origin`. */
Motion motion_carrying(Motion motion, Vec3 origin, Vec3 arm);
BaizePose pose_of(Motion motion, double rate);

/* What a path's positions are added to, for a thing with this pivot that it holds from the start.
 */
Vec3 trajectory_first_origin(Trajectory *trajectory, Vec3 pivot);

/* For the files that fill tracks. A cubic has these ends and tangents, and even timing. */
Segment segment_of_cubic(Interval interval, Vec3 x0, Vec3 dx0, Vec3 x1, Vec3 dx1);
/* Appends a piece that moves, with pieces that stand still before it, if it is first, and after. */
BaizeStatus track_append(Track *track, Segment segment, double end, BaizeError *error);

/* About the unit vector `axis`. */
Quaternion quaternion_about(Vec3 axis, double degrees);

static inline void set_pair(Real pair[2], double value)
{
    split_coordinate(value, &pair[0], &pair[1]);
}

static inline Quaternion undoing(Quaternion q)
{
    return quaternion(scale(q.v, -1), q.w);
}

static inline void quaternion_put(double xyzw[4], Quaternion q)
{
    vector_put(xyzw, q.v);
    xyzw[3] = q.w;
}
