/* How many runs a process keeps going at once, and on what. */
#pragma once

#include "baize/world.h"

#include "cli/sweep/job.h"
#include "cli/sweep/ranks/ranks.h"

typedef struct Slot {
    char backend[512]; /* the value of --backend */
    Job job;
} Slot;

/* Chooses the back end that suits `scene`. Creates `wanted` slots on it, or if that is 0, one for
 * each of this rank's GPUs or else cores; never more than `runs`. The caller frees *slots. */
BaizeStatus slots_create(const BaizeScene *scene, const BaizeWorldDef *def, const Ranks *ranks,
                         uint32_t wanted, uint32_t runs, Slot **slots, uint32_t *count,
                         BaizeError *error);
