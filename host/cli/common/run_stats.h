/* Time and stretch, summed over a run's frames in the same way by `run` and `bench`. */
#pragma once

#include "baize/world.h"

/* Start with only `measures_stretch` set. */
typedef struct Tally {
    bool measures_stretch;
    uint32_t frames; /* finished, before a checkpoint too */
    uint32_t counted_frames;
    uint64_t substeps; /* in those */
    uint32_t timed_frames;
    double step_ms; /* in those */
    uint32_t stretch_frames;
    double stretch_mean_sum;
    double stretch_max;
} Tally;

/* Runs a deferred preroll up to frame 0 with a progress bar, and adds its time to *ms. */
BaizeStatus preroll_make(BaizeWorld *world, double *ms, BaizeError *error);

/* Steps one frame. Only the step itself is timed. */
BaizeStatus tally_step(Tally *tally, BaizeWorld *world, BaizeError *error);

/* Both are zero before the first frame. */
double tally_ms_per_frame(const Tally *tally);
double tally_substeps_per_frame(const Tally *tally);
BaizeStretch tally_stretch(const Tally *tally);
