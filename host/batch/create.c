/* Creating and destroying a batch. */
#include <stdlib.h>

#include "backend/create.h"
#include "base/system.h"
#include "batch/batch.h"
#include "model/size.h"

static BaizeStatus keep_string(BaizeBatch *batch, const char **text, BaizeError *error)
{
    if (*text != NULL) {
        TRY(text_list_add(&batch->strings, error, "%s", *text));
        *text = batch->strings.items[batch->strings.count - 1];
    }
    return BAIZE_OK;
}

/* Leaves no choice to the worlds, which would each choose for their own work alone. */
static BaizeStatus choose_backend(BaizeBatch *batch, const BaizeWorldDef *given, BaizeError *error)
{
    BaizeWorldDef *def = &batch->def;
    *def = (BaizeWorldDef)BAIZE_WORLD_DEF_INIT;
    TRY(def_adopt(def, given, "BaizeWorldDef", error));
    if (def->threads > POOL_MAX_THREADS) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "threads is %u; use %d or fewer", def->threads,
                    POOL_MAX_THREADS);
    }
    Workload workload = model_workload(batch->scenes.items, (uint32_t)batch->scenes.count, 1);
    BaizeBackendChoice choice;
    TRY(backend_choose(def, &workload, 1, &choice, error));
    memcpy(batch->backend_reason, choice.reason, sizeof choice.reason);
    def->backend = choice.backend;
    def->threads = def->threads > 0 ? def->threads : system_cores();
    def->device = NULL;
    if (choice.backend == BAIZE_BACKEND_OPENCL) {
        TRY(text_list_add(&batch->strings, error, "%u", choice.devices[0]));
        def->device = batch->strings.items[0];
    }
    TRY(keep_string(batch, &def->simd, error));
    return keep_string(batch, &def->cache_dir, error);
}

/* A world checks only that it fits by itself. */
static BaizeStatus check_fit(const BaizeBatch *batch, BaizeError *error)
{
    uint32_t count = (uint32_t)batch->scenes.count;
    size_t real_bytes =
        batch->def.backend == BAIZE_BACKEND_REFERENCE ? sizeof(double) : sizeof(float);
    uint64_t needed = model_size(batch->scenes.items, count, real_bytes).buffer_bytes +
                      count * (sizeof(BaizeWorld) + sizeof(Group));
    uint64_t limit = system_memory_bytes();
    return batch->group_size > 1 || count == 1 || needed <= limit
               ? BAIZE_OK
               : FAIL(error, BAIZE_OUT_OF_MEMORY,
                      "the batch is too big for this machine: %u members need %s of memory, and it "
                      "allows %s",
                      count, text_bytes(needed).text, text_bytes(limit).text);
}

static BaizeStatus create_group(BaizeBatch *batch, uint32_t group, void *context, BaizeError *error)
{
    (void)context;
    const BaizeScene *const *scenes = batch->scenes.items + (size_t)group * batch->group_size;
    BaizeStatus status = group_create(batch, group, scenes, batch->def.defers_preroll,
                                      &batch->groups.items[group], error);
    TRY(group_fail(batch, group, status, error));
    return group_check_members(batch, group, error);
}

static BaizeStatus set_up(BaizeBatch *batch, const BaizeScene *const *scenes, uint32_t count,
                          const BaizeWorldDef *def, bool always_shares, BaizeError *error)
{
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    TRY(ARRAY_GROW(batch->scenes, count, error));
    for (uint32_t m = 0; m < count; ++m) {
        if (scenes[m] == NULL) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "scenes[%u] is NULL", m);
        }
        batch->scenes.items[m] = scene_hold(scenes[m]);
    }
    TRY(choose_backend(batch, def, error));
    /* A GPU needs all members in each launch to be busy. */
    batch->group_size = always_shares || batch->def.backend == BAIZE_BACKEND_OPENCL ? count : 1;
    TRY(check_fit(batch, error));
    uint32_t groups = count / batch->group_size;
    TRY(ARRAY_GROW(batch->groups, groups, error));
    uint32_t threads = batch->def.threads;
    TRY(pool_create(threads < groups ? threads : groups, &batch->pool, error));
    return batch_run(batch, NULL, create_group, NULL, error);
}

BaizeStatus batch_create(const BaizeScene *const *scenes, uint32_t count, const BaizeWorldDef *def,
                         bool always_shares, BaizeBatch **batch, BaizeError *error)
{
    BaizeBatch *made = calloc(1, sizeof *made);
    BaizeStatus status =
        made != NULL ? set_up(made, scenes, count, def, always_shares, error) : FAIL_MEMORY(error);
    if (status != BAIZE_OK) {
        baize_batch_destroy(made);
        return status;
    }
    *batch = made;
    return BAIZE_OK;
}

BaizeStatus baize_batch_create(const BaizeScene *const *scenes, uint32_t count,
                               const BaizeWorldDef *def, BaizeBatch **batch, BaizeError *error)
{
    REQUIRE(batch, error);
    *batch = NULL;
    if (count == 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "a batch needs at least one scene");
    }
    REQUIRE(scenes, error);
    return batch_create(scenes, count, def, false, batch, error);
}

void baize_batch_destroy(BaizeBatch *batch)
{
    if (batch == NULL) {
        return;
    }
    pool_destroy(batch->pool);
    for (size_t g = 0; g < batch->groups.count; ++g) {
        group_free(&batch->groups.items[g]);
    }
    for (size_t m = 0; m < batch->scenes.count; ++m) {
        scene_release(batch->scenes.items[m]);
    }
    free(batch->groups.items);
    free(batch->scenes.items);
    text_list_free(&batch->strings);
    free(batch);
}
