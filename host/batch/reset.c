/* Resetting, saving and resuming members.
 *
 * All that can fail for a caller's reasons is done first, in drafts: new worlds, and snapshots of
 * the states to go to. Only then is any member changed. */
#include <stdlib.h>

#include "batch/batch.h"
#include "io/checkpoint/checkpoint.h"

/* What a member is to become. */
typedef struct Change {
    bool is_wanted;
    const BaizeCheckpoint *checkpoint; /* NULL: frame 0 */
    History history;
} Change;

/* What a group is to become. */
typedef struct Draft {
    Group fresh;          /* Its world is NULL unless a member gets another scene. */
    BaizeSnapshot *state; /* NULL: frame 0 */
} Draft;

typedef struct Plan {
    ARRAY(Change) changes;            /* per member */
    ARRAY(const BaizeScene *) scenes; /* per member, afterwards */
    ARRAY(Draft) drafts;              /* per group */
    ARRAY(uint32_t) groups;           /* those that change */
} Plan;

static void plan_free(Plan *plan)
{
    for (size_t m = 0; m < plan->changes.count; ++m) {
        text_list_free(&plan->changes.items[m].history.warnings);
    }
    for (size_t g = 0; g < plan->drafts.count; ++g) {
        group_free(&plan->drafts.items[g].fresh);
        baize_snapshot_destroy(plan->drafts.items[g].state);
    }
    free(plan->changes.items);
    free(plan->scenes.items);
    free(plan->drafts.items);
    free(plan->groups.items);
}

typedef struct Request {
    const uint32_t *members;
    const BaizeScene *const *scenes;
    const BaizeCheckpoint *const *checkpoints;
    uint32_t count;
} Request;

static BaizeStatus plan_create(const BaizeBatch *batch, Request request, Plan *plan,
                               BaizeError *error)
{
    TRY(ARRAY_GROW(plan->changes, batch->scenes.count, error));
    TRY(ARRAY_APPEND(plan->scenes, batch->scenes, error));
    TRY(ARRAY_GROW(plan->drafts, batch->groups.count, error));
    for (uint32_t i = 0; i < request.count; ++i) {
        uint32_t member = request.members != NULL ? request.members[i] : i;
        TRY(check_member(batch, member, error));
        Change *change = &plan->changes.items[member];
        if (change->is_wanted) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "members has %u twice", member);
        }
        change->is_wanted = true;
        if (request.scenes != NULL && request.scenes[i] != NULL) {
            plan->scenes.items[member] = request.scenes[i];
        }
        if (request.checkpoints != NULL && (change->checkpoint = request.checkpoints[i]) == NULL) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "checkpoints[%u] is NULL", i);
        }
    }
    for (uint32_t m = 0; m < batch->scenes.count; ++m) {
        TRY(plan->changes.items[m].is_wanted ? ARRAY_PUSH(plan->groups, m, error) : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Brings the batch to the end of a frame, past its preroll. Members that fail stay failed. */
static BaizeStatus catch_up(BaizeBatch *batch, const Plan *plan, BaizeError *error)
{
    bool is_all = plan->groups.count == batch->groups.count;
    while (baize_batch_preroll_frames(batch) > 0 || (batch->is_in_frame && !is_all)) {
        BaizeStatus status = baize_batch_step(batch, error);
        TRY(status != BAIZE_NOT_FINITE ? status : BAIZE_OK);
    }
    return BAIZE_OK;
}

static BaizeStatus draft_member(BaizeBatch *batch, uint32_t member, Plan *plan, BaizeError *error)
{
    const Group *group = &batch->groups.items[member];
    Draft *draft = &plan->drafts.items[member];
    Change *change = &plan->changes.items[member];
    if (plan->scenes.items[member] != batch->scenes.items[member] || group->start == NULL) {
        TRY(group_create(batch, member, &plan->scenes.items[member], false, &draft->fresh, error));
        group = &draft->fresh;
    }
    if (change->checkpoint == NULL) {
        return BAIZE_OK;
    }
    TRY(snapshot_duplicate(group->start, &draft->state, error));
    return checkpoint_decode(change->checkpoint, group->world, draft->state, &change->history,
                             error);
}

static BaizeStatus draft_group(BaizeBatch *batch, uint32_t index, void *plan, BaizeError *error)
{
    return group_fail(batch, index, draft_member(batch, index, plan, error), error);
}

static BaizeStatus apply_draft(BaizeBatch *batch, uint32_t index, void *context, BaizeError *error)
{
    Plan *plan = context;
    Group *group = &batch->groups.items[index];
    Draft *draft = &plan->drafts.items[index];
    if (draft->fresh.world != NULL) {
        group_free(group);
        *group = draft->fresh;
        draft->fresh = (Group){0};
    }
    BaizeWorld *world = group->world;
    TRY(baize_world_restore(world, draft->state != NULL ? draft->state : group->start, error));
    while (world->model.warnings.count > group->start_warnings) {
        free(world->model.warnings.items[--world->model.warnings.count]);
    }
    return history_restore(world, &plan->changes.items[index].history, error);
}

static BaizeStatus carry_out(BaizeBatch *batch, Request request, Plan *plan, BaizeError *error)
{
    TRY(plan_create(batch, request, plan, error));
    if (request.count == 0) {
        return BAIZE_OK;
    }
    TRY(catch_up(batch, plan, error));
    TRY(batch_run(batch, plan->groups.items, plan->groups.count, draft_group, plan, error));
    batch->is_in_frame = false;
    /* A scene may be moving from one member to another, with no other reference left. */
    for (size_t m = 0; m < batch->scenes.count; ++m) {
        scene_hold(plan->scenes.items[m]);
    }
    for (size_t m = 0; m < batch->scenes.count; ++m) {
        scene_release(batch->scenes.items[m]);
        batch->scenes.items[m] = plan->scenes.items[m];
    }
    return batch_run(batch, plan->groups.items, plan->groups.count, apply_draft, plan, error);
}

static BaizeStatus change_members(BaizeBatch *batch, Request request, BaizeError *error)
{
    Plan plan = {0};
    BaizeStatus status = carry_out(batch, request, &plan, error);
    plan_free(&plan);
    return status;
}

BaizeStatus baize_batch_reset(BaizeBatch *batch, const uint32_t *members,
                              const BaizeScene *const *scenes, uint32_t count, BaizeError *error)
{
    REQUIRE(batch, error);
    return change_members(batch, (Request){members, scenes, NULL, count}, error);
}

BaizeStatus baize_batch_resume(BaizeBatch *batch, const uint32_t *members,
                               const BaizeCheckpoint *const *checkpoints, uint32_t count,
                               BaizeError *error)
{
    REQUIRE(batch, error);
    if (count > 0) {
        REQUIRE(checkpoints, error);
    }
    return change_members(batch, (Request){members, NULL, checkpoints, count}, error);
}

BaizeStatus baize_batch_save(BaizeBatch *batch, uint32_t member, void **bytes, size_t *size,
                             BaizeError *error)
{
    REQUIRE(bytes, error);
    REQUIRE(size, error);
    *bytes = NULL;
    *size = 0;
    REQUIRE(batch, error);
    TRY(check_member(batch, member, error));
    if (batch->is_in_frame || baize_batch_preroll_frames(batch) > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the batch is in %s; step it to the end of that",
                    batch->is_in_frame ? "the middle of a frame" : "its preroll");
    }
    BaizeStatus status = checkpoint_encode(member_group(batch, member)->world, bytes, size, error);
    return member_fail(batch, member, status, error);
}
