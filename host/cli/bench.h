/* What `baize bench` has measured. */
#ifndef BAIZE_CLI_BENCH_H
#define BAIZE_CLI_BENCH_H

#include "baize/world.h"

#include "tally.h"

typedef struct BenchResult {
    const char *scene;
    uint32_t size;
    BaizeWorld *world;
    double setup_ms;
    Tally tally;      /* It has no frames if only some substeps were timed. */
    double overlap;   /* m: the deepest of two balls, at the end of any frame */
    BaizePeaks peaks; /* zero if they were not measured */
} BenchResult;

/* bench_report.c */
BaizeStatus bench_print_json(const BenchResult *result, BaizeError *error);
void bench_print_text(const BenchResult *result);

#endif
