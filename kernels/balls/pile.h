/* A pile: a large island of balls, which the work-items of a group share. */
#pragma once

#include "kernels/balls/ball_system.h"

#define NO_BID 0x7FFFFFFF

typedef struct Pile {
    BallSystem sys; /* Its island is the pile's leader. */
    int size;
    GLOBAL PileLists *lists;
    LOCAL int *shared; /* a word for each work-item, in the GPU shape */
} Pile;

/* Visits the pile's balls in any order, each always on the same work-item. */
// NOLINTBEGIN(bugprone-macro-parentheses): declares i
#define FOR_MEMBERS(i, pile)                                                                       \
    FOR_ITEMS (i##_place, (pile)->size)                                                            \
        for (int i = (pile)->lists[i##_place].ball; i != NO_BALL; i = NO_BALL)
// NOLINTEND(bugprone-macro-parentheses)

/* The task's chunk numbers a pile of its scene. Its size is 0 if there are not so many. */
INLINE Pile pile_of(const Buffers *buffers, Work work, LOCAL Real *scratch)
{
    Chunk chunk = buffers->chunks[work.task];
    Pile pile = {ball_system_of(buffers, work, chunk.cloth), 0, buffers->pile_lists, 0};
    pile.shared = (LOCAL int *)scratch;
    if (!is_idle(buffers, work, chunk.cloth) && chunk.first < buffers->pile_counts[chunk.cloth]) {
        pile.lists += pile.sys.ints.first_ball;
        pile.sys.island = pile.lists[chunk.first].leader;
        pile.size = buffers->ball_links[pile.sys.island].size;
    }
    return pile;
}
