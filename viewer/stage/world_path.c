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

Track track_place(const BaizePathDef *path, vec3s middle)
{
    Track track = {.path = path, .start = path && path->has_pivot ? narrow(path->pivot) : middle};
    bool is_absolute = path_moves(path) && path->mode == BAIZE_PATH_ABSOLUTE;
    track.origin = is_absolute ? glms_vec3_zero() : track.start;
    return track;
}

BaizeStatus track_join(Track *track, double time, BaizeError *error)
{
    const BaizePathDef *path = track->path;
    if (path && path->mode == BAIZE_PATH_OFFSET && !path->spring && time > 0) {
        BaizePose then;
        TRY(baize_path_evaluate(path, &time, 1, &then, error));
        track->origin = glms_vec3_sub(track->start, narrow(then.position));
    }
    return BAIZE_OK;
}

BaizeStatus track_evaluate(const Track *track, const double *times, uint32_t count,
                           BaizePose *poses, BaizeError *error)
{
    BaizePathDef path = *track->path;
    vec3s from = track->origin;
    BaizePathSpringDef spring;
    if (path.spring) {
        /* It is evaluated from zero, and in either mode it sets out from the start. */
        spring = *path.spring;
        from = track->start;
        widen(glms_vec3_add(narrow(spring.target), glms_vec3_sub(track->origin, from)),
              spring.target);
        path.spring = &spring;
    }
    TRY(baize_path_evaluate(&path, times, count, poses, error));
    for (uint32_t i = 0; i < count; ++i) {
        widen(glms_vec3_add(from, narrow(poses[i].position)), poses[i].position);
    }
    return BAIZE_OK;
}

/* Returns the end of the times that it has written. */
static double *spread(double *times, double begin, double end, uint32_t steps)
{
    for (uint32_t i = 0; i <= steps; ++i) {
        *times++ = begin + (end - begin) * i / steps;
    }
    return times;
}

static double *curve_times(const BaizePathDef *path, uint32_t steps, double *times)
{
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        times = spread(times, path->hermite[i].begin, path->hermite[i].end, steps);
    }
    /* Keys that only turn would add times out of order to a curve that is made another way. */
    const BaizePathSpringDef *spring = path->spring;
    for (uint32_t k = 1; !spring && path->hermite_count == 0 && k < path->key_count; ++k) {
        times = spread(times, path->keys[k - 1].time, path->keys[k].time, steps);
    }
    if (spring) {
        /* It goes farthest in its first swing. */
        double period = spring->frequency > 0 ? fmin(1 / spring->frequency, LONG_AFTER) : 1;
        times = spread(times, spring->begin, spring->begin + period, steps);
        *times++ = spring->begin + LONG_AFTER;
    }
    return times;
}

BaizeStatus track_trace(const Track *track, Trace *trace, BaizeError *error)
{
    const BaizePathDef *path = track->path;
    size_t segments = (size_t)path->hermite_count + path->key_count + path->turn_count + 1;
    uint32_t steps = (uint32_t)fmin(ALL_STEPS / (double)segments + 1, MAX_STEPS);
    size_t room = segments * (steps + 1) + 2;
    *trace = (Trace){.poses = calloc(room, sizeof *trace->poses)};
    double *times = calloc(room, sizeof *times);
    if (!times || !trace->poses) {
        free(times);
        return FAIL_MEMORY(error);
    }
    double *end = curve_times(path, steps, times);
    trace->curve_count = (uint32_t)(end - times);
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        end = spread(end, path->turns[i].begin, path->turns[i].end, steps);
    }
    *end++ = 0; /* All that there is of a single key. */
    trace->count = (uint32_t)(end - times);
    BaizeStatus status = track_evaluate(track, times, trace->count, trace->poses, error);
    free(times);
    return status;
}
