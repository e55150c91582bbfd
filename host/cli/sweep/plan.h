/* Which runs a sweep has, and the scene of each. Runs count through every combination of the lists,
 * the last list fastest, and then through the seeds: so more seeds only add runs at the end. */
#pragma once

#include "baize/scene.h"
#include "base/text.h"
#include "cli/common/options/options.h"
#include "cli/common/options/scene_options.h"
#include "cli/sweep/variation.h"

/* Start zeroed, and fill the first group of fields. */
typedef struct Plan {
    const char *scene_path;
    SceneOptions scene_options;
    bool sets_frames;
    WordList varied; /* the text of each --vary */
    uint32_t seeds;

    Variation *variations;
    BaizeScene *example; /* of some run */
    uint64_t first_seed; /* the scene's own */
    uint32_t combinations;
    uint32_t run_count;
} Plan;

/* One run of a plan. */
typedef struct RunConfig {
    uint32_t run;
    uint64_t seed;
    TextList overrides; /* KEY.PATH=VALUE: each --set, each --vary, any --frames, and the seed */
} RunConfig;

/* Fails if the scene is bad in every run that it tries. Free it after a failure too. */
BaizeStatus plan_prepare(Plan *plan, BaizeError *error);
void plan_free(Plan *plan);

/* Free choice->overrides, even after a failure. */
BaizeStatus plan_run_config(const Plan *plan, uint32_t run, RunConfig *config, BaizeError *error);
/* The value that a variation has in that run. */
const char *run_config_value(const Plan *plan, const RunConfig *config, size_t variation);
