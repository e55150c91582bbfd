/* A batch's groups, its threads, and what it tells of its members. */
#include "batch/batch.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

#include "sim/api/create.h"
#include "sim/state/warnings.h"
#include "sim/systems/faults.h"

BaizeStatus selection_create(const BaizeBatch *batch, const uint32_t *members, uint32_t count,
                             Selection *selection, BaizeError *error)
{
    size_t total = batch->scenes.count;
    TRY(ARRAY_GROW(selection->positions, total, error));
    uint32_t *positions = selection->positions.items;
    for (size_t m = 0; m < total; ++m) {
        positions[m] = NOT_SELECTED;
    }
    for (uint32_t i = 0; i < count; ++i) {
        uint32_t member = members != NULL ? members[i] : i;
        if (member >= total) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "there is no member %u; the batch has %zu",
                        member, total);
        }
        if (positions[member] != NOT_SELECTED) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "members has %u twice", member);
        }
        positions[member] = i;
    }
    for (uint32_t m = 0; m < total; ++m) {
        uint32_t group = m / batch->group_size;
        bool is_new = selection->groups.count == 0 || ARRAY_LAST(selection->groups) != group;
        TRY(positions[m] != NOT_SELECTED && is_new ? ARRAY_PUSH(selection->groups, group, error)
                                                   : BAIZE_OK);
    }
    return BAIZE_OK;
}

void selection_free(Selection *selection)
{
    free(selection->positions.items);
    free(selection->groups.items);
}

BaizeStatus member_fail(const BaizeBatch *batch, uint32_t member, BaizeStatus status,
                        BaizeError *error)
{
    if (status != BAIZE_OK && error != NULL && batch->scenes.count > 1) {
        error_set(error, status, error->key, "member %u: %s", member, error->message);
    }
    return status;
}

BaizeStatus group_fail(const BaizeBatch *batch, uint32_t group, BaizeStatus status,
                       BaizeError *error)
{
    return batch->group_size == 1 ? member_fail(batch, group, status, error) : status;
}

BaizeStatus group_check_members(const BaizeBatch *batch, uint32_t group, BaizeError *error)
{
    BaizeWorld *world = batch->groups.items[group].world;
    for (uint32_t s = 0; world->is_shared && s < batch->group_size; ++s) {
        TRY(member_fail(batch, group * batch->group_size + s, scene_check_finite(world, s, error),
                        error));
    }
    return BAIZE_OK;
}

typedef struct Loop {
    BaizeBatch *batch;
    const uint32_t *groups;
    GroupTask *task;
    void *context;
    pthread_mutex_t mutex; /* for the rest */
    int first_failed;
    BaizeStatus status;
    BaizeError *error;
} Loop;

static void run_task(void *context, int task, uint32_t thread)
{
    (void)thread;
    Loop *loop = context;
    BaizeError error;
    error.key[0] = error.message[0] = '\0';
    /* A thread keeps the rounding and denormal modes that its creator had. The caller's may have
     * changed since, and a member's bits must not depend on which thread takes it. */
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    uint32_t group = loop->groups != NULL ? loop->groups[task] : (uint32_t)task;
    BaizeStatus status = loop->task(loop->batch, group, loop->context, &error);
    (void)fesetenv(&callers);
    if (status != BAIZE_OK) {
        pthread_mutex_lock(&loop->mutex);
        if (loop->status == BAIZE_OK || task < loop->first_failed) {
            loop->first_failed = task;
            loop->status = status;
            error_set(loop->error, status, error.key, "%s", error.message);
        }
        pthread_mutex_unlock(&loop->mutex);
    }
}

BaizeStatus batch_run(BaizeBatch *batch, const Selection *selection, GroupTask *task, void *context,
                      BaizeError *error)
{
    const uint32_t *groups = selection != NULL ? selection->groups.items : NULL;
    size_t count = selection != NULL ? selection->groups.count : batch->groups.count;
    Loop loop = {batch, groups, task, context, PTHREAD_MUTEX_INITIALIZER, 0, BAIZE_OK, error};
    pool_run(batch->pool, (int)count, run_task, &loop);
    pthread_mutex_destroy(&loop.mutex);
    return loop.status;
}

typedef struct CallersTask {
    BaizeWorldTask *task;
    void *context;
} CallersTask;

static BaizeStatus run_callers_task(BaizeBatch *batch, uint32_t group, void *context,
                                    BaizeError *error)
{
    const CallersTask *callers = context;
    BaizeStatus status =
        callers->task(batch->groups.items[group].world, group, callers->context, error);
    return group_fail(batch, group, status, error);
}

BaizeStatus baize_batch_for_each_world(BaizeBatch *batch, BaizeWorldTask *task, void *context,
                                       BaizeError *error)
{
    REQUIRE(batch, error);
    REQUIRE(task, error);
    return batch_run(batch, NULL, run_callers_task, &(CallersTask){task, context}, error);
}

BaizeStatus group_keep_start(Group *group, BaizeError *error)
{
    if (group->start != NULL || group->world->info.preroll_frames > 0) {
        return BAIZE_OK;
    }
    group->start_warnings = group->world->model.warnings.count;
    return baize_world_snapshot(group->world, &group->start, error);
}

BaizeStatus group_create(const BaizeBatch *batch, uint32_t index, const BaizeScene *const *scenes,
                         bool defers_preroll, Group *group, BaizeError *error)
{
    BaizeWorldDef def = batch->def;
    uint32_t groups = (uint32_t)batch->groups.count;
    /* Threads that the pool has no group for go to the worlds. */
    def.threads = def.threads > groups ? (def.threads + groups - 1 - index) / groups : 1;
    def.defers_preroll = defers_preroll;
    TRY(world_create(scenes, batch->group_size, &def, batch->group_size > 1, &group->world, error));
    if (batch->backend_reason[0] != '\0') {
        memcpy(group->world->info.backend_reason, batch->backend_reason, BAIZE_REASON_BYTES);
    }
    return group_keep_start(group, error);
}

void group_free(Group *group)
{
    baize_world_destroy(group->world);
    baize_snapshot_destroy(group->start);
    baize_snapshot_destroy(group->spare);
}

uint32_t baize_batch_member_count(const BaizeBatch *batch)
{
    return batch != NULL ? (uint32_t)batch->scenes.count : 0;
}

uint32_t baize_batch_world_count(const BaizeBatch *batch)
{
    return batch != NULL ? (uint32_t)batch->groups.count : 0;
}

BaizeWorld *baize_batch_world(const BaizeBatch *batch, uint32_t index)
{
    return index < baize_batch_world_count(batch) ? batch->groups.items[index].world : NULL;
}

BaizeWorld *baize_batch_member_world(const BaizeBatch *batch, uint32_t member, uint32_t *scene)
{
    bool exists = member < baize_batch_member_count(batch);
    if (scene != NULL) {
        *scene = exists ? member % batch->group_size : 0;
    }
    return exists ? member_group(batch, member)->world : NULL;
}

uint32_t baize_batch_member_frame(const BaizeBatch *batch, uint32_t member)
{
    uint32_t scene = 0;
    const BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    return world != NULL ? scene_frames(world, scene) : 0;
}

bool baize_batch_member_is_finite(const BaizeBatch *batch, uint32_t member)
{
    uint32_t scene = 0;
    const BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    return world != NULL && !world->not_finite && !scene_is_lost(world, scene);
}

uint32_t baize_batch_member_pin(const BaizeBatch *batch, uint32_t member, uint32_t pin)
{
    uint32_t scene = 0;
    const BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    if (world == NULL) {
        return UINT32_MAX;
    }
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        if (attachment->kind == BAIZE_DRIVEN_PIN && attachment->scene == (int)scene && pin-- == 0) {
            return attachment->index;
        }
    }
    return UINT32_MAX;
}

const char *baize_batch_member_warning(const BaizeBatch *batch, uint32_t member, uint32_t index)
{
    uint32_t scene = 0;
    const BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    if (world == NULL) {
        return NULL;
    }
    IndexRange own = {scene, scene + 1};
    uint32_t found = warnings_find(world, own, 0);
    for (; index > 0 && found < world->model.warnings.count; --index) {
        found = warnings_find(world, own, found + 1);
    }
    return baize_world_warning(world, found);
}
