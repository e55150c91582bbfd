/* A path as the kernels take it: pieces, in time that is counted in ticks. A tick is a substep in a
 * world, and a second elsewhere. */
#pragma once

#include "backend/buffers.h"
#include "backend/host_lanes.h"
#include "baize/path.h"
#include "base/array.h"

#include "kernels/constraints/trajectory.h"

typedef ARRAY(Piece) Track;

/* A stretch of time. */
typedef struct Spell {
    double begin;
    double end;
} Spell;

/* Zeroed, it is no path at all. */
typedef struct Course {
    double rate; /* ticks a second */
    Track tracks[TRACK_COUNT];
    ARRAY(Spell) spells; /* when it holds, in order; none if it always does */
    bool is_absolute;
    bool gathers; /* takes everything to one point */
    bool has_pivot;
    Vec3 pivot;
    bool has_spring;
    BaizePathSpringDef spring;
} Course;

/* Rounding does not move a time off the tick that it was meant for. */
double ticks_of(double seconds, double rate);

/* `path` comes from path_adopt. `course` needs freeing also after a failure. */
BaizeStatus course_create(const BaizePathDef *path, double rate, Course *course, BaizeError *error);
BaizeStatus course_copy(const Course *from, Course *to, BaizeError *error);
void course_free(Course *course);

/* A spring starts from rest at zero, until this sets where it is at `now`, and its move. */
void course_start_spring(Course *course, double now, Vec3 position, Vec3 move);

/* All of the position is in its high part. */
Motion course_motion(const Course *course, double now);
/* Of a point on an arm from the pivot, with the path added to `origin`. */
Motion motion_carrying(Motion motion, Vec3 origin, Vec3 arm);
BaizePose pose_of(Motion motion, double rate);

/* What a path's positions are added to, for a thing with this pivot that it holds from the start.
 */
Vec3 course_first_origin(Course *course, Vec3 pivot);

/* For the files that fill tracks. A cubic has these ends and tangents, and even timing. */
Piece piece_of_cubic(Spell spell, Vec3 x0, Vec3 dx0, Vec3 x1, Vec3 dx1);
/* Appends a piece that moves, with pieces that stand still before it, if it is first, and after. */
BaizeStatus track_append(Track *track, Piece piece, double end, BaizeError *error);

/* keyframes.c and turns.c */
BaizeStatus course_add_keys(Course *course, const BaizePathDef *path, BaizeError *error);
BaizeStatus course_add_turn(Course *course, const BaizeTurnDef *turn, BaizeError *error);

/* About the unit vector `axis`. */
Quaternion quaternion_about(Vec3 axis, double degrees);

static inline Quaternion undoing(Quaternion q)
{
    return quaternion(scale(q.v, -1), q.w);
}

static inline void vector_put(double xyz[3], Vec3 v)
{
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}

static inline void quaternion_put(double xyzw[4], Quaternion q)
{
    vector_put(xyzw, q.v);
    xyzw[3] = q.w;
}
