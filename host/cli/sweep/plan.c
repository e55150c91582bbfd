#include "cli/sweep/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "cli/common/status.h"

enum {
    MAX_RUNS = 1000000,
    MAX_TRIED = 100,
    SCATTERING_PRIME = 1000003, /* Above MAX_RUNS, so its multiples reach every run. */
};

static BaizeStatus read_variations(Plan *plan, BaizeError *error)
{
    plan->variations = calloc(plan->varied.count + 1, sizeof *plan->variations);
    if (!plan->variations) {
        return FAIL_MEMORY(error);
    }
    uint64_t runs = plan->seeds;
    for (size_t i = 0; i < plan->varied.count && runs <= MAX_RUNS; ++i) {
        Variation *variation = &plan->variations[i];
        TRY(variation_parse(variation, plan->varied.items[i], error));
        if (strcmp(variation->key, "seed") == 0) {
            return FAIL_USAGE(error, "--vary seed: use --seeds N, and --set seed=S for the first");
        }
        if (strcmp(variation->key, "frames") == 0 && plan->sets_frames) {
            return FAIL_USAGE(error, "--vary frames and --frames both set the frames; give one");
        }
        for (size_t k = 0; k < i; ++k) {
            const char *earlier = plan->variations[k].key;
            size_t length = strlen(variation->key);
            if (strcmp(variation->key, earlier) == 0) {
                return FAIL_USAGE(error, "--vary %s is given twice", earlier);
            }
            if (strncmp(variation->key, earlier, length) == 0 && earlier[length] == '.') {
                return FAIL_USAGE(error, "--vary %s would undo --vary %s; put it first",
                                  variation->key, earlier);
            }
        }
        runs *= variation->item_count > 0 ? variation->item_count : 1;
    }
    if (runs > MAX_RUNS) {
        return FAIL_USAGE(
            error, "the lists and seeds make more than %d runs, the most of one sweep", MAX_RUNS);
    }
    plan->run_count = (uint32_t)runs;
    plan->combinations = plan->run_count / plan->seeds;
    return BAIZE_OK;
}

/* With the scene's own seed. */
static BaizeStatus try_run(const Plan *plan, uint32_t run, BaizeScene **scene, BaizeError *error)
{
    RunConfig config;
    BaizeStatus status = plan_run_config(plan, run, &config, error);
    if (status == BAIZE_OK) {
        status = baize_scene_load(plan->scene_path, (const char *const *)config.overrides.items,
                                  config.overrides.count - 1, scene, error);
    }
    text_list_free(&config.overrides);
    return status;
}

BaizeStatus plan_prepare(Plan *plan, BaizeError *error)
{
    TRY(read_variations(plan, error));
    /* A misspelt key should fail the sweep, but a value out of range only its own run. So look for
     * any run that loads. */
    BaizeStatus status = try_run(plan, 0, &plan->example, error);
    for (uint32_t i = 1; i < plan->run_count && i < MAX_TRIED && status != BAIZE_OK; ++i) {
        uint32_t run = (uint32_t)((uint64_t)i * SCATTERING_PRIME % plan->run_count);
        status = try_run(plan, run, &plan->example, NULL) == BAIZE_OK ? BAIZE_OK : status;
    }
    TRY(status);
    plan->first_seed = baize_scene_def(plan->example)->seed;
    return BAIZE_OK;
}

void plan_free(Plan *plan)
{
    for (size_t i = 0; plan->variations && i < plan->varied.count; ++i) {
        variation_free(&plan->variations[i]);
    }
    free(plan->variations);
    baize_scene_destroy(plan->example);
}

/* NULL for a distribution. */
static const Item *list_item(const Plan *plan, uint32_t run, size_t index)
{
    uint32_t index_in_lists = run % plan->combinations;
    for (size_t i = index + 1; i < plan->varied.count; ++i) {
        index_in_lists /= plan->variations[i].item_count > 0 ? plan->variations[i].item_count : 1;
    }
    const Variation *variation = &plan->variations[index];
    return variation->item_count > 0 ? &variation->items[index_in_lists % variation->item_count]
                                     : NULL;
}

static uint64_t mix_in(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

BaizeStatus plan_run_config(const Plan *plan, uint32_t run, RunConfig *config, BaizeError *error)
{
    const WordList *fixed = &plan->scene_options.overrides;
    *config = (RunConfig){.run = run, .seed = plan->first_seed + run / plan->combinations};
    for (size_t i = 0; i < fixed->count; ++i) {
        TRY(text_list_add(&config->overrides, error, "%s", fixed->items[i]));
    }
    /* A random value depends on its key, the seed and the list values, never on the run's number.
     */
    uint64_t identity = config->seed;
    for (size_t i = 0; i < plan->varied.count; ++i) {
        const Item *item = list_item(plan, run, i);
        identity = item ? mix_in(identity, item->value) : identity;
    }
    for (size_t i = 0; i < plan->varied.count; ++i) {
        const Variation *variation = &plan->variations[i];
        const Item *item = list_item(plan, run, i);
        /* Nine digits hide the last bits of exp, in which machines may differ. */
        TRY(item ? text_list_add(&config->overrides, error, "%s=%s", variation->key, item->yaml)
                 : text_list_add(&config->overrides, error, "%s=%.9g", variation->key,
                                 variation_draw(variation, mix_in(identity, variation->key))));
    }
    TRY(plan->sets_frames
            ? text_list_add(&config->overrides, error, "frames=%u", plan->scene_options.frames)
            : BAIZE_OK);
    return text_list_add(&config->overrides, error, "seed=%" PRIu64, config->seed);
}

const char *run_config_value(const Plan *plan, const RunConfig *config, size_t variation)
{
    const Item *item = list_item(plan, config->run, variation);
    return item ? item->value
                : strchr(config->overrides.items[plan->scene_options.overrides.count + variation],
                         '=') +
                      1;
}
