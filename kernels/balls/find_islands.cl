/* Sorts a crowd of balls into islands: those that may meet in this substep, directly or through
 * others. An island is named by its lowest ball, whatever order the work-items ran in. */
#include "kernels/balls/hash_grid.h"
#include "kernels/math/union_find.h"

INLINE void start_in_crowd(const Game *game, int i)
{
    const Buffers *buffers = game->buffers;
    GLOBAL Play *play = buffers->plays + game->scene;
    start_ball(game, i);
    ATOMIC_MAX(&play->top, travel_units(buffers->ball_work[i].reach));
    BallLinks fresh = {.next = NO_BALL, .leader = i, .first = NO_BALL};
    buffers->ball_links[i] = fresh;
    clear_cells(game, i);
    if (i == game->ints.first_ball) {
        play->levels = 0;
        buffers->ball_travel[game->scene] = 0;
    }
}

INLINE void place_in_crowd(const Game *game, int i)
{
    const Buffers *buffers = game->buffers;
    GLOBAL Play *play = buffers->plays + game->scene;
    /* Any ball may be struck to about the speed of the fastest, which is allowed for up to a
     * radius. */
    Real radius = buffers->ball_bodies[i].radius;
    Real struck = least(REAL(1.5) * travel_of(play->top), radius);
    Vec3 center = spread3(buffers->balls[i].position);
    Real extent = radius * REAL(1.05) + most(REAL(1.5) * buffers->ball_work[i].reach, struck) +
                  gap_noise(center);
    store3(buffers->spots[i].center, 1, center);
    buffers->spots[i].extent = extent;
    put_in_cell(game, i, 2 * extent, &play->levels);
}

INLINE void link_in_crowd(const Game *game, int i)
{
    int place = 0;
    game->buffers->ball_links[i].has_more = 1;
    int j = next_neighbour(game, i, NO_BALL, &place);
    game->buffers->ball_links[i].has_more = 0;
    for (; j != NO_BALL; j = next_neighbour(game, i, j, &place)) {
        join_sets(SETS_OF(game->buffers->ball_links), i, j);
    }
}

INLINE void gather_in_crowd(const Game *game, int i)
{
    GLOBAL BallLinks *links = game->buffers->ball_links;
    links[i].next = ATOMIC_SWAP(&links[leader_of(SETS_OF(links), i)].first, i);
    if (i == game->ints.first_ball) {
        game->buffers->plays[game->scene].top = 0;
    }
}

KERNEL(start_crowd){CROWD_TASK(start_in_crowd)}

KERNEL(place_crowd){CROWD_TASK(place_in_crowd)}

KERNEL(link_crowd){CROWD_TASK(link_in_crowd)}

KERNEL(gather_crowd)
{
    CROWD_TASK(gather_in_crowd)
}
