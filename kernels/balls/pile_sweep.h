/* Sweeps over a pile's contacts. Each gives the result of a serial Gauss-Seidel sweep in the
 * shuffled order, whatever the number of work-items. */
#pragma once

#include "kernels/balls/persistent_contacts.h"
#include "kernels/balls/pile.h"

/* Whether it is true for any work-item. It is also a barrier. */
INLINE bool any_in_pile(const Pile *pile, bool is_true)
{
#if GPU_SHAPE
    if (ITEM == 0) {
        pile->shared[0] = 0;
    }
    GLOBAL_BARRIER();
    if (is_true) {
        ATOMIC_OR(pile->shared, 1);
    }
    GLOBAL_BARRIER();
    is_true = pile->shared[0] != 0;
    GLOBAL_BARRIER();
#else
    (void)pile;
#endif
    return is_true;
}

typedef enum Sweep {
    SWEEP_FIND,
    SWEEP_WARM_START,
    SWEEP_ITERATE,
    SWEEP_FINISH
} Sweep;

/* Returns whether the solve needs another iteration. */
INLINE bool sweep_ball(const BallSystem *sys, int i, Sweep sweep)
{
    if (sweep == SWEEP_FIND) {
        return find_contacts(sys, i,
                             sys->buffers->old_ball_contacts + (GPU_SHAPE ? i : sys->island));
    }
    if (sweep == SWEEP_FINISH) {
        finish_contacts(sys, i);
        return false;
    }
    return iterate_contacts(sys, i, sweep == SWEEP_WARM_START);
}

#if GPU_SHAPE
typedef enum Phase {
    PHASE_RESERVE,
    PHASE_CHECK,
    PHASE_RELEASE
} Phase;

/* Goes through the balls that sweep_ball may touch for ball i, which is at `place` in the sweep.
 * Returns false if the check finds one reserved for another. */
INLINE bool visit_reservations(const BallSystem *sys, int i, int place, Sweep sweep, Phase phase)
{
    int cursor = 0;
    for (int j = i; j != NO_BALL && is_ball(j);) {
        GLOBAL int *reservation = &sys->buffers->ball_bids[j].reservation;
        if (phase == PHASE_RESERVE) {
            ATOMIC_MIN(reservation, place);
        } else if (phase == PHASE_RELEASE) {
            *reservation = NO_BID;
        } else if (*reservation != place) {
            return false;
        }
        /* A list has its balls before its obstacles. */
        j = sweep == SWEEP_FIND ? next_neighbour(sys, i, cursor == 0 ? NO_BALL : j, &cursor)
            : cursor < (int)sys->buffers->balls[i].contact_count
                ? partner_of(sys, contacts_of(sys, i)[cursor++].partner)
                : NO_BALL;
    }
    return true;
}

/* Deterministic reservations (Blelloch et al. 2012). The work-items hold the earliest balls that
 * are left. Each reserves what its ball touches, and goes ahead if no earlier ball needs any of
 * that. The earliest always does, so there are at most as many steps as balls. */
INLINE bool sweep_pile(const Pile *pile, Sweep sweep)
{
    bool goes_on = false;
    int place = ITEM;
    if (ITEM == 0) {
        pile->shared[1] = 0;
    }
    int steps = 0;
    do {
        int i = place < pile->size ? pile->lists[place].shuffled : NO_BALL;
        visit_reservations(&pile->sys, i, place, sweep, PHASE_RESERVE);
        GLOBAL_BARRIER();
        bool is_due = i != NO_BALL && visit_reservations(&pile->sys, i, place, sweep, PHASE_CHECK);
        GLOBAL_BARRIER();
        if (is_due) {
            goes_on = sweep_ball(&pile->sys, i, sweep) || goes_on;
            visit_reservations(&pile->sys, i, place, sweep, PHASE_RELEASE);
            place = ITEMS + ATOMIC_ADD(pile->shared + 1, 1);
        }
        GLOBAL_BARRIER();
    } while (pile->shared[1] < pile->size && ++steps < pile->size);
    return any_in_pile(pile, goes_on);
}
#else
INLINE bool sweep_pile(const Pile *pile, Sweep sweep)
{
    bool goes_on = false;
    for (int place = 0; place < pile->size; ++place) {
        goes_on = sweep_ball(&pile->sys, pile->lists[place].shuffled, sweep) || goes_on;
    }
    return goes_on;
}
#endif
