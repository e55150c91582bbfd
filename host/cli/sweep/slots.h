/* How many runs a process keeps going at once, and on what. */
#pragma once

#include "baize/world.h"

#include "cli/sweep/job.h"
#include "cli/sweep/ranks/ranks.h"

typedef struct Slot {
    char backend[512]; /* the value of --backend */
    Job job;
} Slot;

/* One for each of this rank's share of the GPUs, or else of the cores, unless `wanted` is above 0;
 * never more than `runs`. The caller frees *slots. */
BaizeStatus slots_create(const BaizeWorldDef *def, const Ranks *ranks, uint32_t wanted,
                         uint32_t runs, Slot **slots, uint32_t *count, BaizeError *error);
