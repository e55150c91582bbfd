#include "motion/create.h"

#include <stdlib.h>

#include "motion/keyframes.h"
#include "motion/turns.h"

static BaizeStatus add_hermite(Trajectory *trajectory, const BaizeHermiteDef *def,
                               BaizeError *error)
{
    Interval interval = {ticks_of(def->begin, trajectory->rate),
                         ticks_of(def->end, trajectory->rate)};
    Segment segment = segment_of_cubic(interval, splat3(def->x0), splat3(def->dx0), splat3(def->x1),
                                       splat3(def->dx1));
    set_pair(segment.timing[0], def->sx0[1]);
    set_pair(segment.timing[1], 3 - 2 * def->sx0[1] - def->sx1[1]);
    set_pair(segment.timing[2], def->sx0[1] + def->sx1[1] - 2);
    TRY(track_append(&trajectory->tracks[TRACK_POSITION], segment, interval.end, error));
    return ARRAY_PUSH(trajectory->intervals, interval, error);
}

static BaizeStatus add_spring(Trajectory *trajectory, const BaizePathSpringDef *def,
                              BaizeError *error)
{
    trajectory->has_spring = true;
    trajectory->spring = *def;
    TRY(ARRAY_GROW(trajectory->tracks[TRACK_POSITION], 2, error));
    trajectory_start_spring(trajectory, 0, zero3(), zero3());
    return ARRAY_PUSH(trajectory->intervals,
                      ((Interval){ticks_of(def->begin, trajectory->rate), HUGE_VAL}), error);
}

static int compare_intervals(const void *first, const void *second)
{
    double a = ((const Interval *)first)->begin;
    double b = ((const Interval *)second)->begin;
    return (a > b) - (a < b);
}

static void merge_intervals(Trajectory *trajectory)
{
    Interval *intervals = trajectory->intervals.items;
    qsort(intervals, trajectory->intervals.count, sizeof *intervals, compare_intervals);
    size_t last = 0;
    for (size_t i = 1; i < trajectory->intervals.count; ++i) {
        if (intervals[i].begin > intervals[last].end) {
            intervals[++last] = intervals[i];
        }
        intervals[last].end = fmax(intervals[last].end, intervals[i].end);
    }
    trajectory->intervals.count = last + 1;
}

BaizeStatus trajectory_create(const BaizePathDef *path, double rate, Trajectory *trajectory,
                              BaizeError *error)
{
    *trajectory = (Trajectory){.rate = rate};
    if (path == NULL) {
        return BAIZE_OK;
    }
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        TRY(add_hermite(trajectory, &path->hermite[i], error));
    }
    TRY(path->key_count > 0 ? trajectory_add_keys(trajectory, path, error) : BAIZE_OK);
    TRY(path->spring != NULL ? add_spring(trajectory, path->spring, error) : BAIZE_OK);
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        TRY(trajectory_add_turn(trajectory, &path->turns[i], error));
    }
    if (path->outside == BAIZE_OUTSIDE_FREE && trajectory->intervals.count > 0) {
        merge_intervals(trajectory);
    } else {
        trajectory->intervals.count = 0;
    }
    trajectory->is_absolute =
        path->mode == BAIZE_PATH_ABSOLUTE && trajectory->tracks[TRACK_POSITION].count > 0;
    trajectory->gathers = trajectory->is_absolute && path->hermite_count > 0 && !path->has_pivot &&
                          trajectory->tracks[TRACK_ROTATION].count == 0;
    trajectory->has_pivot = path->has_pivot;
    trajectory->pivot = splat3(path->pivot);
    return BAIZE_OK;
}
