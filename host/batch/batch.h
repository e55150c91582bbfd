/* The inside of a batch. */
#pragma once

#include "baize/batch.h"
#include "base/pool.h"
#include "sim/state/snapshot.h"

/* A world, and what the batch keeps about it. Its scenes are consecutive members. */
typedef struct Group {
    BaizeWorld *world;
    BaizeSnapshot *start;    /* frame 0; NULL until the preroll has ended */
    uint32_t start_warnings; /* how many the world had then */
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

BaizeStatus check_member(const BaizeBatch *batch, uint32_t member, BaizeError *error);

typedef BaizeStatus GroupTask(BaizeBatch *batch, uint32_t group, void *context, BaizeError *error);

/* Runs a task for each of `count` groups on the pool, or for all if `groups` is NULL. Returns the
 * first one's failure. */
BaizeStatus batch_run(BaizeBatch *batch, const uint32_t *groups, size_t count, GroupTask *task,
                      void *context, BaizeError *error);

/* Passes on a member's failure, with its number if the batch has others. */
BaizeStatus member_fail(const BaizeBatch *batch, uint32_t member, BaizeStatus status,
                        BaizeError *error);
/* The same for a group, which is named only if it is one member. */
BaizeStatus group_fail(const BaizeBatch *batch, uint32_t group, BaizeStatus status,
                       BaizeError *error);

/* Creates a world for group `index`, of `scenes`. Free *group even after a failure. */
BaizeStatus group_create(const BaizeBatch *batch, uint32_t index, const BaizeScene *const *scenes,
                         bool defers_preroll, Group *group, BaizeError *error);
/* Keeps the start state, if the preroll has just ended. */
BaizeStatus group_keep_start(Group *group, BaizeError *error);
void group_free(Group *group);
