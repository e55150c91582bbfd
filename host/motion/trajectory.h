/* A trajectory: a path as the kernels' piecewise cubic segments of position and rotation. Time is
 * in ticks: nominal substeps in a world, and seconds elsewhere. */
#pragma once

#include "backend/buffers.h"
#include "backend/host_lanes.h"
#include "baize/path.h"
#include "base/array.h"

#include "kernels/constraints/trajectory.h"

typedef ARRAY(Segment) Track;

typedef struct Interval {
    double begin;
    double end;
} Interval;

/* Zeroed, it is no path at all. */
typedef struct Trajectory {
    double rate; /* ticks per second */
    Track tracks[TRACK_COUNT];
    ARRAY(Interval) intervals; /* when it is active, sorted; empty if always */
    bool is_absolute;
    bool gathers; /* It moves all of a pin's vertices to one point. */
    bool has_pivot;
    Vec3 pivot;
    bool has_spring;
    BaizePathSpringDef spring;
} Trajectory;

/* Converts seconds to ticks, and snaps to a whole tick if only rounding error is left. */
double ticks_of(double seconds, double rate);

BaizeStatus trajectory_copy(const Trajectory *from, Trajectory *to, BaizeError *error);
void trajectory_free(Trajectory *trajectory);

/* Restarts a spring path from this position and velocity (per tick) at `now`. Until this is called,
 * it starts at rest at the origin. */
void trajectory_start_spring(Trajectory *trajectory, double now, Vec3 position, Vec3 move);

/* The pose and velocity at `now`. The whole position is in the high part of `at`. */
Motion trajectory_motion(const Trajectory *trajectory, double now);
/* The motion of a point at `arm` from the pivot, with the path's position added to `origin`. */
Motion motion_at_arm(Motion motion, Vec3 origin, Vec3 arm);
/* Converts a motion from ticks to seconds. */
BaizePose pose_of(Motion motion, double rate);

/* Starts the path for a body with this pivot that is attached from time 0. Returns the origin that
 * the path's positions are added to. */
Vec3 trajectory_first_origin(Trajectory *trajectory, Vec3 pivot);

/* A cubic Hermite segment with these end points and tangents, at uniform timing. */
Segment segment_of_cubic(Interval interval, Vec3 x0, Vec3 dx0, Vec3 x1, Vec3 dx1);
/* Appends a moving segment and a constant one after it; and one before it, if it is the first. */
BaizeStatus track_append(Track *track, Segment segment, double end, BaizeError *error);

/* A rotation about the unit vector `axis`. */
Quaternion quaternion_about(Vec3 axis, double degrees);
/* A rotation about the fixed x, then y, then z. */
Quaternion quaternion_from_degrees(const double degrees[3]);
/* The rotation vector of a quaternion, the short way round. */
Vec3 rotation_vector(Quaternion q);

static inline void set_pair(Real pair[2], double value)
{
    split_coordinate(value, &pair[0], &pair[1]);
}

static inline Quaternion quaternion_inverse(Quaternion q)
{
    return quaternion(scale(q.v, -1), q.w);
}

static inline void quaternion_put(double xyzw[4], Quaternion q)
{
    vector_put(xyzw, q.v);
    xyzw[3] = q.w;
}
