/* Lists each pile's balls twice: by index, and in the shuffled order of its contact solve. */
#include "kernels/balls/pile.h"

/* Balls are shuffled within blocks of this many, which keeps a sweep in a CPU's cache. */
#define SHUFFLED_BLOCK 4096

/* An order of the whole scene, which permutes each `block` of its places. Balls that lie in rows
 * would otherwise wait for each other. */
typedef struct BallOrder {
    int block; /* a power of two */
    int places;
} BallOrder;

INLINE BallOrder ball_order(const BallSystem *sys, bool is_shuffled)
{
    int whole = sys->ints.cell_count / 2; /* the power of two that holds the scene's balls */
    int block = !is_shuffled ? 1 : whole < SHUFFLED_BLOCK ? whole : SHUFFLED_BLOCK;
    BallOrder order = {block, (sys->ints.ball_count + block - 1) / block * block};
    return order;
}

/* It may be NO_BALL. */
INLINE int ball_at(const BallSystem *sys, BallOrder order, int place)
{
    unsigned mask = (unsigned)order.block - 1;
    unsigned mixed = (unsigned)place * 0x9E3779B1U & mask;
    mixed = (mixed ^ mixed >> 5) * 0x85EBCA77U & mask;
    int index = (int)(((unsigned)place & ~mask) | mixed);
    return index < sys->ints.ball_count ? sys->ints.first_ball + index : NO_BALL;
}

#if GPU_SHAPE

/* The sum of `count` over the work-items before this one. */
INLINE int count_before(const Pile *pile, int count)
{
    int before = 0;
    pile->shared[ITEM] = count;
    GLOBAL_BARRIER();
    for (int item = 0; item < ITEMS; ++item) {
        before += item < ITEM ? pile->shared[item] : 0;
    }
    GLOBAL_BARRIER();
    return before;
}

INLINE bool is_in_pile(const Pile *pile, int ball)
{
    return ball != NO_BALL && pile->sys.buffers->ball_links[ball].leader == pile->sys.island;
}

/* Fills one of a pile's lists, by an ordered compaction of the scene's balls, and clears their
 * bids. */
INLINE void list_pile(const Pile *pile, bool is_shuffled)
{
    BallOrder order = ball_order(&pile->sys, is_shuffled);
    int each = (order.places + ITEMS - 1) / ITEMS;
    int count = 0;
    for (int k = 0; k < each; ++k) {
        count += is_in_pile(pile, ball_at(&pile->sys, order, ITEM * each + k)) ? 1 : 0;
    }
    GLOBAL PileLists *entry = pile->lists + count_before(pile, count);
    for (int k = 0; k < each; ++k) {
        int ball = ball_at(&pile->sys, order, ITEM * each + k);
        if (is_in_pile(pile, ball)) {
            *(is_shuffled ? &entry->shuffled : &entry->ball) = ball;
            ++entry;
            if (!is_shuffled) {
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

#else

/* Deals the scene's balls into one list of every pile. A pile has no other use for its leader's
 * `first`, which keeps the place of its next ball. */
INLINE void deal_balls(const BallSystem *sys, GLOBAL PileLists *lists, bool is_shuffled)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    for (int k = 0, first = 0; k < sys->buffers->pile_counts[sys->scene]; ++k) {
        lists[k].first = links[lists[k].leader].first = first;
        first += links[lists[k].leader].size;
    }
    BallOrder order = ball_order(sys, is_shuffled);
    for (int place = 0; place < order.places; ++place) {
        int ball = ball_at(sys, order, place);
        if (ball != NO_BALL && links[links[ball].leader].size > largest_small_island(sys)) {
            GLOBAL PileLists *entry = lists + links[links[ball].leader].first++;
            *(is_shuffled ? &entry->shuffled : &entry->ball) = ball;
        }
    }
}

/* The task of a scene's first pile lists them all. */
KERNEL(list_piles)
{
    Pile pile = pile_of(buffers, work, scratch);
    if (pile.size > 0 && buffers->chunks[work.task].first == 0) {
        deal_balls(&pile.sys, pile.lists, false);
        deal_balls(&pile.sys, pile.lists, true);
    }
}

#endif
