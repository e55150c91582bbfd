/* Resetting and resuming members.
 *
 * All that can fail for a caller's reasons is done first, in a draft of each group: a new world if
 * it needs one, and a snapshot of the state to go to. Only then is any member changed.
 *
 * Within one world, a member's start state is copied as it lies. Between worlds the layouts differ,
 * so a member crosses as a checkpoint, which numbers everything from its own scene. */
#include <stdlib.h>

#include "batch/readings.h"
#include "batch/save.h"
#include "sim/state/warnings.h"

/* What a group is to become. */
typedef struct Draft {
    Group fresh;          /* Its world is NULL unless the group needs a new one. */
    BaizeSnapshot *state; /* NULL: the start state */
    Readings readings;
} Draft;

typedef struct Plan {
    Selection selection;
    const BaizeCheckpoint *const *checkpoints; /* per selected member; NULL: frame 0 */
    ARRAY(const BaizeScene *) scenes;          /* per member, afterwards */
    ARRAY(History) histories;                  /* per member that is read from a checkpoint */
    ARRAY(Draft *) drafts;                     /* per group; NULL unless it changes */
} Plan;

static void plan_free(Plan *plan)
{
    for (size_t m = 0; m < plan->histories.count; ++m) {
        text_list_free(&plan->histories.items[m].warnings);
    }
    for (size_t g = 0; g < plan->drafts.count; ++g) {
        Draft *draft = plan->drafts.items[g];
        if (draft != NULL) {
            group_free(&draft->fresh);
            baize_snapshot_destroy(draft->state);
            readings_free(&draft->readings);
            free(draft);
        }
    }
    selection_free(&plan->selection);
    free(plan->scenes.items);
    free(plan->histories.items);
    free(plan->drafts.items);
}

static bool is_selected(const Plan *plan, size_t member)
{
    return plan->selection.positions.items[member] != NOT_SELECTED;
}

/* A group while its draft is made. */
typedef struct Drafting {
    const BaizeBatch *batch;
    Plan *plan;
    Draft *draft;
    uint32_t first_member;
    Group *old;
    const Group *target;    /* the old one, or the fresh one */
    BaizeSnapshot *present; /* of the old world, if members must cross to a fresh one */
} Drafting;

static Place place_in(const Drafting *work, const Group *group, BaizeSnapshot *snapshot,
                      uint32_t scene)
{
    return (Place){group->world, snapshot, scene,
                   work->plan->scenes.items[work->first_member + scene]};
}

static BaizeStatus decode(const Drafting *work, uint32_t scene, const BaizeCheckpoint *checkpoint,
                          BaizeError *error)
{
    return place_decode(checkpoint, place_in(work, work->target, work->draft->state, scene),
                        &work->plan->histories.items[work->first_member + scene], error);
}

/* A lost member has no checkpoint, so only its fault and its clock cross. */
static BaizeStatus cross_to_fresh_world(const Drafting *work, uint32_t scene, BaizeError *error)
{
    const BaizeWorld *old = work->old->world;
    if (scene_is_lost(old, scene)) {
        BaizeSnapshot *state = work->draft->state;
        state->host_state.tallies.items[scene].fault = old->host_state.tallies.items[scene].fault;
        snapshot_set_scene_frames(state, scene, scene_frames(old, scene));
        return BAIZE_OK;
    }
    void *bytes = NULL;
    size_t size = 0;
    TRY(place_encode(place_in(work, work->old, work->present, scene), &bytes, &size, error));
    BaizeCheckpoint *checkpoint = NULL;
    BaizeStatus status = baize_checkpoint_read(bytes, size, &checkpoint, error);
    free(bytes);
    status = status == BAIZE_OK ? decode(work, scene, checkpoint, error) : status;
    baize_checkpoint_close(checkpoint);
    return status;
}

static BaizeStatus copy_start(const Drafting *work, uint32_t scene, BaizeError *error)
{
    const BaizeWorld *world = work->target->world;
    StateOrder order = {0};
    BaizeStatus status = state_order_create(world, scene, &order, error);
    if (status == BAIZE_OK) {
        status = scenes_copy(world, &order, work->target->start, work->draft->state, error);
    }
    state_order_free(&order);
    return status;
}

static BaizeStatus draft_member(const Drafting *work, uint32_t scene, bool is_at_start,
                                BaizeError *error)
{
    const Plan *plan = work->plan;
    uint32_t position = plan->selection.positions.items[work->first_member + scene];
    if (position == NOT_SELECTED) {
        return work->present != NULL ? cross_to_fresh_world(work, scene, error) : BAIZE_OK;
    }
    /* Its preroll may have failed. */
    TRY(check_finite_flags(work->target->start->host_state.tallies.items[scene].fault, 0, error));
    TRY(is_at_start ? BAIZE_OK : copy_start(work, scene, error));
    return plan->checkpoints != NULL ? decode(work, scene, plan->checkpoints[position], error)
                                     : BAIZE_OK;
}

static BaizeStatus draft_members(Drafting *work, uint32_t group, BaizeError *error)
{
    const BaizeBatch *batch = work->batch;
    const Plan *plan = work->plan;
    Draft *draft = work->draft;
    bool needs_world = work->old->start == NULL;
    bool keeps_any = false;
    for (uint32_t m = work->first_member; m < work->first_member + batch->group_size; ++m) {
        needs_world = needs_world || plan->scenes.items[m] != batch->scenes.items[m];
        keeps_any = keeps_any || !is_selected(plan, m);
        TRY(ARRAY_PUSH(draft->readings.is_kept, !is_selected(plan, m), error));
    }
    TRY(readings_take(work->old->world, &draft->readings, error));
    if (needs_world) {
        BaizeStatus status = group_create(batch, group, plan->scenes.items + work->first_member,
                                          false, &draft->fresh, error);
        TRY(group_fail(batch, group, status, error));
        work->target = &draft->fresh;
    }
    bool is_at_start = needs_world || !keeps_any;
    if (keeps_any) {
        BaizeSnapshot **present = needs_world ? &work->present : &draft->state;
        *present = work->old->spare;
        work->old->spare = NULL;
        TRY(baize_world_snapshot(work->old->world, present, error));
    }
    if (is_at_start && (keeps_any || plan->checkpoints != NULL)) {
        TRY(snapshot_duplicate(work->target->start, &draft->state, error));
    }
    for (uint32_t s = 0; s < batch->group_size; ++s) {
        TRY(member_fail(batch, work->first_member + s, draft_member(work, s, is_at_start, error),
                        error));
    }
    return BAIZE_OK;
}

static BaizeStatus draft_group(BaizeBatch *batch, uint32_t group, void *context, BaizeError *error)
{
    Plan *plan = context;
    Draft *draft = plan->drafts.items[group] = calloc(1, sizeof *draft);
    if (draft == NULL) {
        return FAIL_MEMORY(error);
    }
    Drafting work = {.batch = batch,
                     .plan = plan,
                     .draft = draft,
                     .first_member = group * batch->group_size,
                     .old = &batch->groups.items[group],
                     .target = &batch->groups.items[group]};
    BaizeStatus status = draft_members(&work, group, error);
    baize_snapshot_destroy(work.present);
    return status;
}

/* Undoes what a scene's run has left in its world, outside the state. */
static void forget_run(const Group *group, uint32_t scene)
{
    BaizeWorld *world = group->world;
    warnings_drop(world, scene, group->start_warnings);
    const ScenePlan *plan = world_scene(world, scene);
    if (world->mouse_joint.count > 0 &&
        range_has((IndexRange){plan->first_cloth, plan->cloth_end}, world->mouse_joint.cloth)) {
        baize_world_release(world);
    }
}

static BaizeStatus apply_draft(BaizeBatch *batch, uint32_t index, void *context, BaizeError *error)
{
    Plan *plan = context;
    Group *group = &batch->groups.items[index];
    Draft *draft = plan->drafts.items[index];
    bool is_fresh = draft->fresh.world != NULL;
    if (is_fresh) {
        group_free(group);
        *group = draft->fresh;
        draft->fresh = (Group){0};
    }
    BaizeWorld *world = group->world;
    uint32_t first = index * batch->group_size;
    for (uint32_t s = 0; s < batch->group_size; ++s) {
        if (is_selected(plan, first + s)) {
            forget_run(group, s);
        }
    }
    if (draft->state != NULL || !is_fresh) {
        TRY(baize_world_restore(world, draft->state != NULL ? draft->state : group->start, error));
    }
    for (uint32_t s = 0; s < batch->group_size; ++s) {
        TRY(is_fresh || is_selected(plan, first + s)
                ? history_restore(world, (IndexRange){s, s + 1}, &plan->histories.items[first + s],
                                  error)
                : BAIZE_OK);
    }
    if (world->is_shared && group->spare == NULL) {
        group->spare = draft->state;
        draft->state = NULL;
    }
    return readings_give(&draft->readings, world, error);
}

/* Brings the batch past its preroll, and to the end of a frame if any member is to keep that. A
 * member that fails on the way is reported by the next step. */
static BaizeStatus catch_up(BaizeBatch *batch, bool keeps_any, BaizeError *error)
{
    while (baize_batch_preroll_frames(batch) > 0 || (batch->is_in_frame && keeps_any)) {
        BaizeStatus status = baize_batch_step(batch, error);
        TRY(status != BAIZE_NOT_FINITE ? status : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* A scene may be moving from one member to another, with no other reference left. */
static void hold_scenes(BaizeBatch *batch, const Plan *plan)
{
    for (size_t m = 0; m < batch->scenes.count; ++m) {
        scene_hold(plan->scenes.items[m]);
    }
    for (size_t m = 0; m < batch->scenes.count; ++m) {
        scene_release(batch->scenes.items[m]);
        batch->scenes.items[m] = plan->scenes.items[m];
    }
}

static BaizeStatus carry_out(BaizeBatch *batch, const uint32_t *members,
                             const BaizeScene *const *scenes, uint32_t count, Plan *plan,
                             BaizeError *error)
{
    TRY(selection_create(batch, members, count, &plan->selection, error));
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    TRY(ARRAY_APPEND(plan->scenes, batch->scenes, error));
    TRY(ARRAY_GROW(plan->histories, batch->scenes.count, error));
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    TRY(ARRAY_GROW(plan->drafts, batch->groups.count, error));
    for (uint32_t i = 0; scenes != NULL && i < count; ++i) {
        if (scenes[i] != NULL) {
            plan->scenes.items[members != NULL ? members[i] : i] = scenes[i];
        }
    }
    TRY(catch_up(batch, count < batch->scenes.count, error));
    TRY(batch_run(batch, &plan->selection, draft_group, plan, error));
    batch->is_in_frame = false;
    hold_scenes(batch, plan);
    return batch_run(batch, &plan->selection, apply_draft, plan, error);
}

static BaizeStatus change_members(BaizeBatch *batch, const uint32_t *members,
                                  const BaizeScene *const *scenes,
                                  const BaizeCheckpoint *const *checkpoints, uint32_t count,
                                  BaizeError *error)
{
    Plan plan = {.checkpoints = checkpoints};
    BaizeStatus status =
        count > 0 ? carry_out(batch, members, scenes, count, &plan, error) : BAIZE_OK;
    plan_free(&plan);
    return status;
}

BaizeStatus baize_batch_reset(BaizeBatch *batch, const uint32_t *members,
                              const BaizeScene *const *scenes, uint32_t count, BaizeError *error)
{
    REQUIRE(batch, error);
    return change_members(batch, members, scenes, NULL, count, error);
}

BaizeStatus baize_batch_resume(BaizeBatch *batch, const uint32_t *members,
                               const BaizeCheckpoint *const *checkpoints, uint32_t count,
                               BaizeError *error)
{
    REQUIRE(batch, error);
    for (uint32_t i = 0; i < count; ++i) {
        if (checkpoints == NULL || checkpoints[i] == NULL) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "checkpoints[%u] is NULL", i);
        }
    }
    return change_members(batch, members, NULL, checkpoints, count, error);
}
