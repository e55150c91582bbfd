/* A path in world space, positioned by the object that it drives. */
#pragma once

#include "baize/path.h"

#include "stage/geometry/vectors.h"

typedef struct WorldPath {
    const BaizePathDef *path; /* NULL if the object has none */
    vec3s start;              /* the pivot when the path takes control */
    vec3s origin;             /* what the path's positions are added to */
} WorldPath;

/* `middle` is the object's centre when the path takes control. */
WorldPath world_path_create(const BaizePathDef *path, vec3s middle);

/* Whether it has positions, and whether it has orientations. `path` may be NULL. */
bool path_moves(const BaizePathDef *path);
bool path_turns(const BaizePathDef *path);

/* The time span in which a path drives its object. `path` may be NULL. */
typedef struct Span {
    double begin;
    double end;
} Span;

Span path_span(const BaizePathDef *path);

/* For an object that attaches at `time` > 0: an offset path moves it only by the change since then.
 */
BaizeStatus world_path_attach_at(WorldPath *world_path, double time, BaizeError *error);

/* The pivot's poses, in world space. */
BaizeStatus world_path_evaluate(const WorldPath *world_path, const double *times, uint32_t count,
                                BaizePose *poses, BaizeError *error);

/* Poses sampled along a whole path. */
typedef struct PathSamples {
    BaizePose *poses;
    uint32_t curve_count; /* These come first, in order. The rest follow the turns. */
    uint32_t count;
} PathSamples;

/* Free trace->poses, even after a failure. */
BaizeStatus world_path_sample(const WorldPath *world_path, PathSamples *samples, BaizeError *error);
