/* Island building for scenes of more than FEW_BALLS, by hash grid and union-find. An island is the
 * balls that may collide in this substep, directly or through others. Its leader is its lowest
 * ball, whatever order the work-items ran in. */
#include "kernels/balls/hash_grid.h"
#include "kernels/math/union_find.h"

INLINE void start_island(const BallSystem *sys, int i)
{
    const Buffers *buffers = sys->buffers;
    GLOBAL BallSystemState *state = buffers->ball_systems + sys->scene;
    start_ball(sys, i);
    ATOMIC_MAX(&state->top, travel_units(buffers->ball_work[i].reach));
    BallLinks fresh = {.next = NO_BALL, .leader = i, .first = NO_BALL};
    buffers->ball_links[i] = fresh;
    clear_cells(sys, i);
    if (i == sys->ints.first_ball) {
        state->levels = 0;
        buffers->pile_counts[sys->scene] = 0;
        buffers->ball_travel[sys->scene] = 0;
    }
}

INLINE void hash_ball(const BallSystem *sys, int i)
{
    const Buffers *buffers = sys->buffers;
    GLOBAL BallSystemState *state = buffers->ball_systems + sys->scene;
    /* Any ball may be struck to about the speed of the fastest. Allow for that, up to a radius. */
    Real radius = buffers->ball_bodies[i].radius;
    Real struck = vmin(REAL(1.5) * travel_of(state->top), radius);
    Vec3 center = splat3(buffers->balls[i].position);
    Real extent = radius * REAL(1.05) + vmax(REAL(1.5) * buffers->ball_work[i].reach, struck) +
                  gap_noise(center);
    store3(buffers->grid_entries[i].center, 1, center);
    buffers->grid_entries[i].extent = extent;
    put_in_cell(sys, i, 2 * extent, &state->levels);
}

INLINE void link_ball(const BallSystem *sys, int i)
{
    int cursor = 0;
    sys->buffers->ball_links[i].has_more = 1;
    int j = next_neighbour(sys, i, NO_BALL, &cursor);
    sys->buffers->ball_links[i].has_more = 0;
    for (; j != NO_BALL; j = next_neighbour(sys, i, j, &cursor)) {
        join_sets(SETS_OF(sys->buffers->ball_links), i, j);
    }
}

/* Adds a ball to its island, and lists the island as it becomes a pile. */
INLINE void gather_ball(const BallSystem *sys, int i)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    int leader = leader_of(SETS_OF(links), i);
    ATOMIC_MIN(&links[i].leader, leader);
    links[i].next = ATOMIC_SWAP(&links[leader].first, i);
    if (ATOMIC_ADD(&links[leader].size, 1) == largest_small_island(sys)) {
        int pile = ATOMIC_ADD(sys->buffers->pile_counts + sys->scene, 1);
        sys->buffers->pile_lists[sys->ints.first_ball + pile].leader = leader;
    }
    if (i == sys->ints.first_ball) {
        sys->buffers->ball_systems[sys->scene].top = 0;
    }
}

KERNEL(start_ball_islands){FOR_TASK_BALLS(start_island)}

KERNEL(hash_balls){FOR_TASK_BALLS(hash_ball)}

KERNEL(link_ball_islands){FOR_TASK_BALLS(link_ball)}

KERNEL(gather_ball_islands)
{
    FOR_TASK_BALLS(gather_ball)
}
