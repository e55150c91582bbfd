/* Steps a small island of balls through a substep, on one work-item. Up to FEW_BALLS are one
 * island. Persistent contacts are solved first, and then impacts, in order of time. */
#include "kernels/balls/finish.h"
#include "kernels/balls/impact_rounds.h"
#include "kernels/balls/persistent_contacts.h"

INLINE void solve_contacts(const BallSystem *sys)
{
    bool goes_on = false;
    FOR_ISLAND (i, sys) {
        goes_on = find_contacts(sys, i, sys->buffers->old_ball_contacts + sys->island) || goes_on;
    }
    for (int round = 0; round <= CONTACT_ROUNDS && goes_on; ++round) {
        goes_on = false;
        FOR_ISLAND (i, sys) {
            goes_on = iterate_contacts(sys, i, round == 0) || goes_on;
        }
    }
    FOR_ISLAND (i, sys) {
        finish_contacts(sys, i);
    }
}

/* Resolves one round, and returns whether it had any impact. */
INLINE bool resolve_impacts(const BallSystem *sys)
{
    GLOBAL const BallWork *works = sys->buffers->ball_work;
    int earliest = sys->island;
    FOR_ISLAND (i, sys) {
        earliest = is_earlier(works[i].impact_time, works[i].impact_approach, works + earliest)
                       ? i
                       : earliest;
    }
    if (sys->buffers->ball_links[earliest].partner == PARTNER_NONE) {
        return false;
    }
    FOR_ISLAND (i, sys) {
        if (has_grid(sys) ? is_agreed(sys, i) : i == earliest) {
            resolve_impact(sys, i);
        }
    }
    FOR_ISLAND (i, sys) {
        drop_stale_impact(sys, i);
    }
    return true;
}

INLINE void solve_impacts(BallSystem *sys)
{
    FOR_ISLAND (i, sys) {
        ready_for_impacts(sys, i);
    }
    int max_rounds = has_grid(sys) ? MANY_BALLS_ROUNDS : ROUNDS_PER_BALL * sys->ints.ball_count;
    for (; sys->round <= max_rounds; ++sys->round) {
        FOR_ISLAND (i, sys) {
            FOR_PARTNERS (partner, sys, i, sys->round, false) {
                offer_impact(sys, i, partner);
            }
        }
        if (sys->round == max_rounds || !resolve_impacts(sys)) {
            break;
        }
    }
}

/* Returns whether there is an island to move. A plain table whose balls are all still has none. */
INLINE bool open_island(BallSystem *sys, int ball)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    if (has_grid(sys)) {
        sys->island = ball;
        return links[ball].leader == ball && links[ball].size <= largest_small_island(sys) &&
               sort_island(links, links[ball].first) == ball;
    }
    if (sys->ints.skips_still_balls != 0 && sys->buffers->ball_travel[sys->scene] == 0) {
        return false;
    }
    sys->buffers->ball_travel[sys->scene] = 0;
    int end = sys->ints.first_ball + sys->ints.ball_count;
    for (int i = sys->island; i < end; ++i) {
        start_ball(sys, i);
        links[i].next = i + 1 < end ? i + 1 : NO_BALL;
        links[i].changed = 0;
    }
    return true;
}

/* A chunk is a run of one scene's balls, of which each leader moves its island. If its `cloth` is
 * -1, it is a run of scenes with up to FEW_BALLS each. */
KERNEL(move_balls)
{
    Chunk chunk = buffers->chunks[work.task];
    unsigned top = 0;
    bool is_moving = false;
    FOR_LANES (k, chunk.count) {
        BallSystem sys =
            ball_system_of(buffers, work, chunk.cloth >= 0 ? chunk.cloth : chunk.first + k);
        if (is_idle(buffers, work, sys.scene) || sys.ints.ball_count == 0 ||
            has_grid(&sys) != (chunk.cloth >= 0) || !open_island(&sys, chunk.first + k)) {
            continue;
        }
        solve_contacts(&sys);
        solve_impacts(&sys);
        Real travel = 0;
        bool moves = false;
        FOR_ISLAND (i, &sys) {
            travel = vmax(travel, finish_ball(&sys, i));
            moves = moves || is_busy(buffers->balls + i);
        }
        /* Within one scene, skip atomics that would change nothing. */
        if (chunk.cloth < 0 || travel_units(travel) > top) {
            top = travel_units(travel);
            ATOMIC_MAX(buffers->ball_travel + sys.scene, top);
        }
        if (moves && (chunk.cloth < 0 || !is_moving)) {
            is_moving = true;
            ATOMIC_OR(&buffers->ball_systems[sys.scene].is_moving, 1U);
        }
    }
}
