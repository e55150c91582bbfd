/* The JSON report of a run. docs/command-line.md lists its fields. */
#pragma once

#include "baize/world.h"
#include "cli/common/run_stats.h"
#include "cli/run/crossing_stats.h"

typedef struct Report {
    const char *path;
    const BaizeScene *scene;
    BaizeWorld *world;
    const RunStats *stats;
    const CrossingStats *crossings;
    uint32_t frames_requested;
    uint32_t every;
    bool settled; /* written only for `until: rest` */
    double setup_ms;
} Report;

/* Writes a report that says "unfinished". If the process is killed, that is what remains, rather
 * than an earlier run's report beside this run's frames. */
BaizeStatus report_begin(const Report *report, BaizeError *error);

/* `failure` is the message that the run failed with, or NULL. */
BaizeStatus report_end(const Report *report, const char *failure, BaizeError *error);
