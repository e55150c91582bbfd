/* The rounds in which an island's impacts are resolved. Each ball keeps its earliest impact, and
 * recomputes it when it or that partner is struck. With up to FEW_BALLS, a round resolves the
 * earliest of all. With more, it resolves every pair that are each other's earliest, which keeps
 * the cost linear. */
#pragma once

#include "kernels/balls/impact.h"
#include "kernels/balls/island.h"

/* Balls still colliding after this many rounds wait where they are for the next substep. */
#define MANY_BALLS_ROUNDS 256
#define ROUNDS_PER_BALL 64

/* An unsupported ball gives back the substep's gravity, to gain it continuously. */
INLINE void ready_for_impacts(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    work->is_on_bed = ball->move[1] == 0 ? work->is_on_bed : 0;
    if (work->is_on_bed == 0) {
        add_to(ball->move, scale(steady_gravity(sys, i), -1));
    }
    bound_motion(sys, i);
    work->impact_time = NO_IMPACT;
    sys->buffers->ball_links[i].partner = PARTNER_NONE;
    sys->buffers->ball_links[i].changed = sys->buffers->ball_links[i].struck = 0;
}

/* Of simultaneous impacts, the fastest goes first. */
INLINE bool is_earlier(Real time, Real approach, GLOBAL const BallWork *than)
{
    return time < than->impact_time ||
           (time == than->impact_time && approach > than->impact_approach);
}

INLINE void offer_impact(const BallSystem *sys, int i, int partner)
{
    Real approach = 0;
    Real time = time_of_impact(sys, i, partner, &approach);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1) && time != NO_IMPACT; ++k) {
        GLOBAL BallWork *work = sys->buffers->ball_work + (k == 0 ? i : partner);
        GLOBAL BallLinks *links = sys->buffers->ball_links + (k == 0 ? i : partner);
        int other = k == 0 ? partner : i;
        if (is_earlier(time, approach, work) ||
            (time == work->impact_time && approach == work->impact_approach &&
             other < links->partner)) {
            work->impact_time = time;
            work->impact_approach = approach;
            links->partner = other;
        }
    }
}

/* Marks both as struck. If either may now leave its extent in the hash grid, its neighbour list no
 * longer covers its motion, so both wait for the next substep. */
INLINE void note_impact(const BallSystem *sys, int i, int partner)
{
    const Buffers *buffers = sys->buffers;
    bool leaves_extent = false;
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        buffers->ball_links[index].struck = sys->round + 1;
        bound_motion(sys, index);
        leaves_extent =
            leaves_extent ||
            (has_grid(sys) && is_ball(partner) &&
             length3(flush_tiny3(sub(splat3(buffers->balls[index].position),
                                     splat3(buffers->grid_entries[index].center)))) +
                     buffers->ball_work[index].reach + buffers->ball_bodies[index].radius >
                 buffers->grid_entries[index].extent);
    }
    for (int k = 0; k < 2 && leaves_extent; ++k) {
        buffers->ball_work[k == 0 ? i : partner].time = 1;
        buffers->ball_work[k == 0 ? i : partner].reach = 0;
    }
}

INLINE void resolve_impact(const BallSystem *sys, int i)
{
    int partner = sys->buffers->ball_links[i].partner;
    collide(sys, i, partner, sys->buffers->ball_work[i].impact_time);
    note_impact(sys, i, partner);
}

/* Whether ball i and its partner are each other's earliest. It is true for one of the two. */
INLINE bool is_agreed(const BallSystem *sys, int i)
{
    GLOBAL const BallLinks *links = sys->buffers->ball_links;
    int partner = links[i].partner;
    return partner != PARTNER_NONE &&
           (!is_ball(partner) || (partner > i && links[partner].partner == i));
}

/* Drops a ball's predicted impact if this round has struck it or that partner. */
INLINE void drop_stale_impact(const BallSystem *sys, int i)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    int partner = links[i].partner;
    if (links[i].struck > sys->round || (is_ball(partner) && links[partner].struck > sys->round)) {
        links[i].changed = sys->round + 1;
        links[i].partner = PARTNER_NONE;
        sys->buffers->ball_work[i].impact_time = NO_IMPACT;
    }
}
