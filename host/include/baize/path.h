/* Paths, which drive pins, colliders and balls, and the exact damped spring.
 *
 * Times are in seconds from the start of the run. In an array of definitions, every item has the
 * same `size`, which is also the array's stride. */
#ifndef BAIZE_PATH_H
#define BAIZE_PATH_H

#include "baize/base.h"

BAIZE_BEGIN_C

/* A segment, as in SOFA's HermiteSplineProjectiveConstraint. With u going from 0 to 1 in its time,
 * the curve's parameter s is the Hermite cubic from 0 to 1 whose slopes are sx0[1] and sx1[1]. */
typedef struct BaizeHermiteDef {
    uint32_t size;
    double begin;
    double end;
    double x0[3];  /* m */
    double dx0[3]; /* m per unit of s */
    double x1[3];
    double dx1[3];
    double sx0[2]; /* Zero eases in and out, and 1 is even. As in SOFA, the first has no effect. */
    double sx1[2];
} BaizeHermiteDef;

#define BAIZE_HERMITE_DEF_INIT                                                                     \
    {                                                                                              \
        .size = sizeof(BaizeHermiteDef)                                                            \
    }

/* A keyframe. Positions and orientations are each interpolated through the keys that have one. */
typedef struct BaizeKeyDef {
    uint32_t size;
    bool has_position;
    bool has_velocity; /* Without one, the tangent is chosen so that the path never overshoots. */
    bool has_rotate;
    double time;
    double position[3]; /* m */
    double velocity[3]; /* m/s */
    double rotate[3];   /* degrees about the fixed x, then y, then z; by the shorter arc */
} BaizeKeyDef;

#define BAIZE_KEY_DEF_INIT                                                                         \
    {                                                                                              \
        .size = sizeof(BaizeKeyDef)                                                                \
    }

/* A damped spring towards a target, starting from the driven object's position and velocity. */
typedef struct BaizePathSpringDef {
    uint32_t size;
    double begin;
    double target[3];     /* m */
    double frequency;     /* Hz, undamped; 0 is rigid, and jumps to the target */
    double damping_ratio; /* Under 1, it overshoots. */
} BaizePathSpringDef;

#define BAIZE_PATH_SPRING_DEF_INIT                                                                 \
    {                                                                                              \
        .size = sizeof(BaizePathSpringDef), .frequency = 1, .damping_ratio = 1                     \
    }

/* A rotation about a fixed direction, which adds to the turns before it. */
typedef struct BaizeTurnDef {
    uint32_t size;
    bool ease; /* starts and ends at rest; otherwise its rate is constant */
    double begin;
    double end;
    double axis[3]; /* of any length but zero */
    double angle;   /* degrees, right-handed; may be many turns */
} BaizeTurnDef;

#define BAIZE_TURN_DEF_INIT                                                                        \
    {                                                                                              \
        .size = sizeof(BaizeTurnDef), .ease = true, .axis = { 0, 1, 0 }                            \
    }

typedef enum BaizePathMode {
    BAIZE_PATH_OFFSET = 0,   /* Positions are offsets from where the path took hold. */
    BAIZE_PATH_ABSOLUTE = 1, /* Positions are the pivot's, in world space. */
} BaizePathMode;

/* What happens before, between and after a path's segments. */
typedef enum BaizePathOutside {
    BAIZE_OUTSIDE_HOLD = 0,
    BAIZE_OUTSIDE_FREE = 1, /* not for colliders */
} BaizePathOutside;

/* Position comes from one of `hermite`, `keys` and `spring`, and rotation from `keys` or `turns`.
 * Lists are in the order of time, and do not overlap. */
typedef struct BaizePathDef {
    uint32_t size;
    BaizePathMode mode;
    BaizePathOutside outside;
    uint32_t hermite_count;
    uint32_t key_count;
    uint32_t turn_count;
    const BaizeHermiteDef *hermite;
    const BaizeKeyDef *keys;
    const BaizeTurnDef *turns;
    const BaizePathSpringDef *spring;
    /* The point that it turns about, in world space when the path takes hold. The default
     * is the object's centre, but an absolute Hermite path that does not turn takes every vertex to
     * one point, as in SOFA. */
    bool has_pivot;
    double pivot[3];
} BaizePathDef;

#define BAIZE_PATH_DEF_INIT                                                                        \
    {                                                                                              \
        .size = sizeof(BaizePathDef)                                                               \
    }

typedef struct BaizePose {
    double position[3];    /* m */
    double velocity[3];    /* m/s */
    double spin[3];        /* rad/s */
    double orientation[4]; /* unit quaternion x, y, z, w */
} BaizePose;

/* The path's own value at `count` times, before `mode` is applied. A spring starts at rest at 0. */
BAIZE_API BaizeStatus baize_path_evaluate(const BaizePathDef *path, const double *times,
                                          uint32_t count, BaizePose *poses, BaizeError *error);

/* Moves *position and *velocity on by `time` under x'' = w^2 (target - x) - 2 damping_ratio w x',
 * where w = 2 pi frequency. It is exact for any time and damping, and takes no steps. To change the
 * target in flight, call it again with what it returned. A frequency of 0 is rigid. */
BAIZE_API BaizeStatus baize_damped_spring(double frequency, double damping_ratio, double target,
                                          double time, double *position, double *velocity,
                                          BaizeError *error);

BAIZE_END_C

#endif
