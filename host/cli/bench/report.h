/* What `baize bench` has measured. */
#pragma once

#include "baize/world.h"
#include "cli/common/run_stats.h"

typedef struct BenchResult {
    const char *scene;
    uint32_t size;
    BaizeWorld *world;
    double setup_ms; /* with the preroll */
    uint32_t preroll_frames;
    double preroll_ms;
    RunStats stats;   /* It has no frames if only some substeps were timed. */
    double overlap;   /* m: the deepest of two balls, at the end of any frame */
    double crossings; /* after the last frame; NaN without frames or self-collision */
    double seam_gap;  /* m: the longest stitch at the end; NaN without seams */
    BaizePeaks peaks; /* zero if they were not measured */
} BenchResult;

BaizeStatus bench_print_json(const BenchResult *result, BaizeError *error);
void bench_print_text(const BenchResult *result);
