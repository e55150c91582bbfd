/* Lists each pile's balls twice: by index, and in the shuffled order of its contact solve. */
#include "kernels/balls/pile.h"

/* Balls are shuffled within blocks of this many, which keeps a sweep in a CPU's cache. */
#define SHUFFLED_BLOCK 4096

/* The sum of `count` over the work-items before this one. */
INLINE int count_before(const Pile *pile, int count)
{
    int before = 0;
#if GPU_SHAPE
    pile->shared[ITEM] = count;
    PILE_BARRIER();
    for (int item = 0; item < ITEMS; ++item) {
        before += item < ITEM ? pile->shared[item] : 0;
    }
    PILE_BARRIER();
#else
    (void)pile;
    (void)count;
#endif
    return before;
}

/* The pile's ball at a place in an order of the whole scene, or NO_BALL. The order permutes each
 * `block` of places, a power of two. Balls that lie in rows would otherwise wait for each other. */
INLINE int ball_at(const Pile *pile, int place, int block)
{
    const BallSystem *sys = &pile->sys;
    unsigned mask = (unsigned)block - 1;
    unsigned mixed = (unsigned)place * 0x9E3779B1U & mask;
    mixed = (mixed ^ mixed >> 5) * 0x85EBCA77U & mask;
    int index = (int)(((unsigned)place & ~mask) | mixed);
    int ball = sys->ints.first_ball + index;
    return index < sys->ints.ball_count && sys->buffers->ball_links[ball].leader == sys->island
               ? ball
               : NO_BALL;
}

/* Fills one of the lists, by an ordered compaction of the scene's balls, and clears their bids. */
INLINE void list_pile(const Pile *pile, bool is_shuffled)
{
    int whole = pile->sys.ints.cell_count / 2; /* the power of two that holds the scene's balls */
    int block = !is_shuffled ? 1 : whole < SHUFFLED_BLOCK ? whole : SHUFFLED_BLOCK;
    int places = (pile->sys.ints.ball_count + block - 1) / block * block;
    int each = (places + ITEMS - 1) / ITEMS;
    int count = 0;
    for (int k = 0; k < each && GPU_SHAPE; ++k) {
        count += ball_at(pile, ITEM * each + k, block) != NO_BALL ? 1 : 0;
    }
    GLOBAL PileLists *entry = pile->lists + count_before(pile, count);
    for (int k = 0; k < each; ++k) {
        int ball = ball_at(pile, ITEM * each + k, block);
        if (ball != NO_BALL) {
            *(is_shuffled ? &entry->shuffled : &entry->ball) = ball;
            ++entry;
            if (GPU_SHAPE && !is_shuffled) {
                BallBids none = {NO_BID, {NO_BID, NO_BID, NO_BID}, 0};
                pile->sys.buffers->ball_bids[ball] = none;
            }
        }
    }
}

KERNEL(list_piles)
{
    Pile pile = pile_of(buffers, work, scratch);
    if (pile.size <= 0) {
        return;
    }
    /* Its run follows those of the piles before it. */
    int number = buffers->chunks[work.task].first;
    int first = 0;
    for (int k = 0; k < number; ++k) {
        first += buffers->ball_links[pile.lists[k].leader].size;
    }
    if (ITEM == 0) {
        pile.lists[number].first = first;
    }
    pile.lists += first;
    list_pile(&pile, false);
    list_pile(&pile, true);
}
