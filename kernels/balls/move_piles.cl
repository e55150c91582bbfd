/* Steps a pile of balls through a substep, on a whole work-group. The steps are those of
 * move_balls.cl, but contacts are solved in a shuffled order.
 *
 * Loops with barriers are do-while loops, with no other exit. PoCL copies all the code that follows
 * a barrier which may be skipped, and would take minutes to compile the copies. */
#include "kernels/balls/finish.h"
#include "kernels/balls/impact_rounds.h"
#include "kernels/balls/pile_sweep.h"

INLINE void solve_pile_contacts(const Pile *pile)
{
    bool goes_on = true;
    Sweep sweep = SWEEP_FIND;
    int round = -1;
    do { /* One loop, so that a sweep is compiled only once. */
        sweep = !goes_on || round > CONTACT_ROUNDS ? SWEEP_FINISH
                : round < 0                        ? SWEEP_FIND
                : round == 0                       ? SWEEP_WARM_START
                                                   : SWEEP_ITERATE;
        goes_on = sweep_pile(pile, sweep);
        ++round;
    } while (sweep != SWEEP_FINISH);
}

#if GPU_SHAPE
/* Maps floats to integers of the same order, and back. */
INLINE int ordered_bits(int bits)
{
    return bits < 0 ? bits ^ 0x7FFFFFFF : bits;
}

/* Lowers one key of a ball's earliest impact, if this impact ties in the keys before it. */
INLINE void bid_impact(const BallSystem *sys, int i, int key, Real time, Real approach, int partner)
{
    GLOBAL int *best = sys->buffers->ball_bids[i].impact;
    int when = as_int(time);
    int slowness = ~ordered_bits(as_int(approach));
    if ((key < 1 || best[0] == when) && (key < 2 || best[1] == slowness)) {
        ATOMIC_MIN(best + key, key == 0 ? when : key == 1 ? slowness : partner);
    }
}

/* Bids a ball's standing impact, and those with partners that have changed. */
INLINE void bid_impacts(const BallSystem *sys, int i, int key)
{
    GLOBAL const BallWork *work = sys->buffers->ball_work + i;
    GLOBAL BallBids *bids = sys->buffers->ball_bids + i;
    int standing = sys->buffers->ball_links[i].partner;
    if (standing != PARTNER_NONE) {
        bid_impact(sys, i, key, work->impact_time, work->impact_approach, standing);
    }
    if (key > 0 && bids->has_impact == 0) {
        return;
    }
    bids->has_impact = 0;
    FOR_PARTNERS (partner, sys, i, sys->round, false) {
        Real approach = 0;
        Real time = time_of_impact(sys, i, partner, &approach);
        for (int k = 0; k < (is_ball(partner) ? 2 : 1) && time != NO_IMPACT; ++k) {
            bid_impact(sys, k == 0 ? i : partner, key, time, approach, k == 0 ? partner : i);
            bids->has_impact = 1;
        }
    }
}

/* The result of offer_impact on every pair. Atomics have 32 bits, so each key takes a pass. */
INLINE void predict_impacts(const Pile *pile)
{
    const Buffers *buffers = pile->sys.buffers;
    int key = 0;
    do {
        FOR_MEMBERS (i, pile) {
            bid_impacts(&pile->sys, i, key);
        }
        GLOBAL_BARRIER();
    } while (++key < 3);
    FOR_MEMBERS (i, pile) {
        GLOBAL int *best = buffers->ball_bids[i].impact;
        if (best[0] != NO_BID) {
            buffers->ball_work[i].impact_time = as_float(best[0]);
            buffers->ball_work[i].impact_approach = as_float(ordered_bits(~best[1]));
            buffers->ball_links[i].partner = best[2];
            best[0] = best[1] = best[2] = NO_BID;
        }
    }
}
#else
INLINE void predict_impacts(const Pile *pile)
{
    FOR_MEMBERS (i, pile) {
        FOR_PARTNERS (partner, &pile->sys, i, pile->sys.round, false) {
            offer_impact(&pile->sys, i, partner);
        }
    }
}
#endif

/* Agreed pairs share no ball, so a round's impacts are resolved at once. */
INLINE void solve_pile_impacts(Pile *pile)
{
    BallSystem *sys = &pile->sys;
    FOR_MEMBERS (i, pile) {
        ready_for_impacts(sys, i);
    }
    bool goes_on = false;
    do {
        GLOBAL_BARRIER();
        predict_impacts(pile);
        goes_on = false;
        FOR_MEMBERS (i, pile) {
            goes_on = goes_on || sys->buffers->ball_links[i].partner != PARTNER_NONE;
        }
        goes_on = any_in_pile(pile, goes_on) && sys->round < MANY_BALLS_ROUNDS;
        FOR_MEMBERS (i, pile) {
            if (goes_on && is_agreed(sys, i)) {
                resolve_impact(sys, i);
            }
        }
        GLOBAL_BARRIER();
        FOR_MEMBERS (i, pile) {
            drop_stale_impact(sys, i);
        }
        sys->round += goes_on ? 1 : 0;
    } while (goes_on);
}

INLINE void finish_pile(const Pile *pile)
{
    const BallSystem *sys = &pile->sys;
    Real travel = 0;
    bool moves = false;
    FOR_MEMBERS (i, pile) {
        travel = vmax(travel, finish_ball(sys, i));
        moves = moves || is_busy(sys->buffers->balls + i);
    }
    ATOMIC_MAX(sys->buffers->ball_travel + sys->scene, travel_units(travel));
    if (moves) {
        ATOMIC_OR(&sys->buffers->ball_systems[sys->scene].is_moving, 1U);
    }
}

KERNEL(move_piles)
{
    Pile pile = pile_of(buffers, work, scratch);
    if (pile.size <= 0) {
        return;
    }
    pile.lists += pile.lists[buffers->chunks[work.task].first].first;
    solve_pile_contacts(&pile);
    solve_pile_impacts(&pile);
    finish_pile(&pile);
}
