/* Time and stretch, summed over a run's frames in the same way by `run` and `bench`. */
#pragma once

#include "baize/world.h"

/* Start with only `measures_stretch` set. */
typedef struct RunStats {
    bool measures_stretch;
    uint32_t frames; /* all finished frames, including those before a checkpoint */
    uint32_t counted_frames;
    uint64_t substeps; /* in those */
    uint32_t timed_frames;
    double step_ms; /* in those */
    uint32_t stretch_frames;
    double stretch_mean_sum;
    double stretch_max;
} RunStats;

/* Runs a deferred preroll up to frame 0 with a progress bar, and adds its time to *ms. */
BaizeStatus run_preroll(BaizeWorld *world, double *ms, BaizeError *error);

/* Steps one frame. Only the step itself is timed. */
BaizeStatus run_stats_step(RunStats *stats, BaizeWorld *world, BaizeError *error);

/* All are zero before the first frame. */
double run_stats_ms_per_frame(const RunStats *stats);
double run_stats_substeps_per_frame(const RunStats *stats);
BaizeStretch run_stats_stretch(const RunStats *stats);
