/* A path, placed in the world by the thing that it drives. */
#pragma once

#include "baize/path.h"

#include "stage/geometry/vectors.h"

typedef struct WorldPath {
    const BaizePathDef *path; /* NULL for a thing that has none */
    vec3s start;              /* the pivot, as it is taken hold of */
    vec3s origin;             /* what the path's positions are added to */
} WorldPath;

/* `middle` is where the thing is as it is taken hold of. */
WorldPath world_path_create(const BaizePathDef *path, vec3s middle);

/* Whether it has positions, and whether it has orientations. `path` may be NULL. */
bool path_moves(const BaizePathDef *path);
bool path_turns(const BaizePathDef *path);

/* From when a path first drives its thing to when it last does. `path` may be NULL. */
typedef struct Span {
    double begin;
    double end;
} Span;

Span path_span(const BaizePathDef *path);

/* For a thing that is taken hold of at `time`. After the start of the run, an offset path moves it
 * only by its change from then. */
BaizeStatus world_path_attach_at(WorldPath *world_path, double time, BaizeError *error);

/* The pivot's poses, in world space. */
BaizeStatus world_path_evaluate(const WorldPath *world_path, const double *times, uint32_t count,
                                BaizePose *poses, BaizeError *error);

/* Poses along all of a track. */
typedef struct PathSamples {
    BaizePose *poses;
    uint32_t curve_count; /* These come first, in order. The rest follow the turns. */
    uint32_t count;
} PathSamples;

/* Free trace->poses, even after a failure. */
BaizeStatus world_path_sample(const WorldPath *world_path, PathSamples *samples, BaizeError *error);
