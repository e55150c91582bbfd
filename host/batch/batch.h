/* The inside of a batch. */
#pragma once

#include "baize/batch.h"
#include "base/pool.h"
#include "sim/state/snapshot.h"

/* A world, and what the batch keeps about it. Its scenes are consecutive members. */
typedef struct Group {
    BaizeWorld *world;
    BaizeSnapshot *start; /* frame 0; NULL until the preroll has ended */
    BaizeSnapshot
        *spare; /* for a shared world's next reset, where new memory would double the time */
    uint32_t start_warnings; /* how many the world had at frame 0 */
    double frame_seconds;    /* the wall time of its last frame; 0 before the first */
    double seconds;          /* the same so far, of the frame under way */
    bool is_due;             /* It has yet to finish the batch's frame under way. */
    BaizeStatus status;      /* of that frame */
    BaizeError error;
} Group;

struct BaizeBatch {
    BaizeWorldDef def; /* with the back end chosen, and all threads counted */
    TextList strings;  /* what `def` points to */
    char backend_reason[BAIZE_REASON_BYTES];
    ARRAY(const BaizeScene *) scenes; /* per member: a reference that scene_hold gave */
    ARRAY(Group) groups;
    uint32_t group_size; /* members in each group: 1, or all */
    Pool *pool;
    bool is_in_frame; /* baize_batch_step_for has begun a frame, and not finished it. */
};

static inline Group *member_group(const BaizeBatch *batch, uint32_t member)
{
    return &batch->groups.items[member / batch->group_size];
}

/* baize_batch_create. With `always_shares`, the members share a world on any back end, so that
 * tests can run that on the CPU. */
BaizeStatus batch_create(const BaizeScene *const *scenes, uint32_t count, const BaizeWorldDef *def,
                         bool always_shares, BaizeBatch **batch, BaizeError *error);

#define NOT_SELECTED UINT32_MAX

/* A caller's list of members. */
typedef struct Selection {
    ARRAY(uint32_t) positions; /* per member: its index in the list, or NOT_SELECTED */
    ARRAY(uint32_t) groups;    /* those that have any of them */
} Selection;

/* Checks the list. If it is NULL, it has the first `count`. Free *selection even after a failure.
 */
BaizeStatus selection_create(const BaizeBatch *batch, const uint32_t *members, uint32_t count,
                             Selection *selection, BaizeError *error);
void selection_free(Selection *selection);

typedef BaizeStatus GroupTask(BaizeBatch *batch, uint32_t group, void *context, BaizeError *error);

/* Runs a task on the pool for each group of a selection, or for all if that is NULL. Returns the
 * first one's failure. */
BaizeStatus batch_run(BaizeBatch *batch, const Selection *selection, GroupTask *task, void *context,
                      BaizeError *error);

/* Passes on a member's failure, with its number if the batch has others. */
BaizeStatus member_fail(const BaizeBatch *batch, uint32_t member, BaizeStatus status,
                        BaizeError *error);
/* The same for a group, which is named only if it is one member. */
BaizeStatus group_fail(const BaizeBatch *batch, uint32_t group, BaizeStatus status,
                       BaizeError *error);

/* Fails, naming it, if a member of a shared world is lost. */
BaizeStatus group_check_members(const BaizeBatch *batch, uint32_t group, BaizeError *error);

/* Creates a world for group `index`, of `scenes`. Free *group even after a failure. */
BaizeStatus group_create(const BaizeBatch *batch, uint32_t index, const BaizeScene *const *scenes,
                         bool defers_preroll, Group *group, BaizeError *error);
/* Keeps the start state, if the preroll has just ended. */
BaizeStatus group_keep_start(Group *group, BaizeError *error);
void group_free(Group *group);
