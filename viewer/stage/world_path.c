#include "stage/world_path.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    MAX_STEPS = 48,   /* along a segment */
    ALL_STEPS = 4096, /* shared among the segments of a long path */
};

/* s: by then, any spring that comes to rest has. */
#define LONG_AFTER 1e6

bool path_moves(const BaizePathDef *path)
{
    bool moves = path && (path->hermite_count > 0 || path->spring);
    for (uint32_t k = 0; path && k < path->key_count; ++k) {
        moves = moves || path->keys[k].has_position;
    }
    return moves;
}

bool path_turns(const BaizePathDef *path)
{
    bool turns = path && path->turn_count > 0;
    for (uint32_t k = 0; path && k < path->key_count; ++k) {
        turns = turns || path->keys[k].has_rotate;
    }
    return turns;
}

static Span span_with(Span span, double begin, double end)
{
    return (Span){fmin(span.begin, begin), fmax(span.end, end)};
}

Span path_span(const BaizePathDef *path)
{
    if (!path || path->outside == BAIZE_OUTSIDE_HOLD) {
        return (Span){0, INFINITY};
    }
    Span span = path->spring ? (Span){path->spring->begin, INFINITY} : (Span){INFINITY, 0};
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        span = span_with(span, path->hermite[i].begin, path->hermite[i].end);
    }
    for (uint32_t k = 0; k < path->key_count; ++k) {
        span = span_with(span, path->keys[k].time, path->keys[k].time);
    }
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        span = span_with(span, path->turns[i].begin, path->turns[i].end);
    }
    return span;
}

WorldPath world_path_create(const BaizePathDef *path, vec3s middle)
{
    WorldPath world_path = {.path = path,
                            .start = path && path->has_pivot ? to_vec3(path->pivot) : middle};
    bool is_absolute = path_moves(path) && path->mode == BAIZE_PATH_ABSOLUTE;
    world_path.origin = is_absolute ? glms_vec3_zero() : world_path.start;
    return world_path;
}

BaizeStatus world_path_attach_at(WorldPath *world_path, double time, BaizeError *error)
{
    const BaizePathDef *path = world_path->path;
    if (path && path->mode == BAIZE_PATH_OFFSET && !path->spring && time > 0) {
        BaizePose then;
        TRY(baize_path_evaluate(path, &time, 1, &then, error));
        world_path->origin = glms_vec3_sub(world_path->start, to_vec3(then.position));
    }
    return BAIZE_OK;
}

BaizeStatus world_path_evaluate(const WorldPath *world_path, const double *times, uint32_t count,
                                BaizePose *poses, BaizeError *error)
{
    BaizePathDef path = *world_path->path;
    vec3s from = world_path->origin;
    BaizePathSpringDef spring;
    if (path.spring) {
        /* It is evaluated from zero, and in either mode it sets out from the start. */
        spring = *path.spring;
        from = world_path->start;
        to_doubles(glms_vec3_add(to_vec3(spring.target), glms_vec3_sub(world_path->origin, from)),
                   spring.target);
        path.spring = &spring;
    }
    TRY(baize_path_evaluate(&path, times, count, poses, error));
    for (uint32_t i = 0; i < count; ++i) {
        to_doubles(glms_vec3_add(from, to_vec3(poses[i].position)), poses[i].position);
    }
    return BAIZE_OK;
}

/* Returns the end of the times that it has written. */
static double *linspace(double *times, double begin, double end, uint32_t steps)
{
    for (uint32_t i = 0; i <= steps; ++i) {
        *times++ = begin + (end - begin) * i / steps;
    }
    return times;
}

static double *curve_times(const BaizePathDef *path, uint32_t steps, double *times)
{
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        times = linspace(times, path->hermite[i].begin, path->hermite[i].end, steps);
    }
    /* Keys that only turn would add times out of order to a curve that is made another way. */
    const BaizePathSpringDef *spring = path->spring;
    for (uint32_t k = 1; !spring && path->hermite_count == 0 && k < path->key_count; ++k) {
        times = linspace(times, path->keys[k - 1].time, path->keys[k].time, steps);
    }
    if (spring) {
        /* It goes farthest in its first swing. */
        double period = spring->frequency > 0 ? fmin(1 / spring->frequency, LONG_AFTER) : 1;
        times = linspace(times, spring->begin, spring->begin + period, steps);
        *times++ = spring->begin + LONG_AFTER;
    }
    return times;
}

BaizeStatus world_path_sample(const WorldPath *world_path, PathSamples *samples, BaizeError *error)
{
    const BaizePathDef *path = world_path->path;
    size_t segments = (size_t)path->hermite_count + path->key_count + path->turn_count + 1;
    uint32_t steps = (uint32_t)fmin(ALL_STEPS / (double)segments + 1, MAX_STEPS);
    size_t capacity = segments * (steps + 1) + 2;
    *samples = (PathSamples){.poses = calloc(capacity, sizeof *samples->poses)};
    double *times = calloc(capacity, sizeof *times);
    if (!times || !samples->poses) {
        free(times);
        return FAIL_MEMORY(error);
    }
    double *end = curve_times(path, steps, times);
    samples->curve_count = (uint32_t)(end - times);
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        end = linspace(end, path->turns[i].begin, path->turns[i].end, steps);
    }
    *end++ = 0; /* All that there is of a single key. */
    samples->count = (uint32_t)(end - times);
    BaizeStatus status =
        world_path_evaluate(world_path, times, samples->count, samples->poses, error);
    free(times);
    return status;
}
