/* Sorts a crowd of balls into islands: those that may meet in this substep, directly or through
 * others. An island is named by its lowest ball, whatever order the work-items ran in. */
#include "neighbours.h"
#include "union_find.h"

INLINE void start_in_crowd(const Game *game, int i)
{
    const Buffers *buffers = game->buffers;
    GLOBAL Play *play = buffers->plays + game->scene;
    start_ball(game, i);
    ATOMIC_MAX(&play->top, travel_units(buffers->ball_work[i].reach));
    BallLinks fresh = {.next = NO_BALL, .leader = i, .first = NO_BALL};
    buffers->ball_links[i] = fresh;
    int number = i - game->ints.first_ball;
    for (int cell = number; cell < game->ints.cell_count; cell += game->ints.ball_count) {
        buffers->cell_heads[game->ints.first_cell + cell] = NO_BALL;
    }
    if (number == 0) {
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
    int level = 0;
    while (level < GRID_LEVELS - 1 && 2 * extent > cell_width(game, level)) {
        ++level;
    }
    GLOBAL SpotLinks *links = buffers->spot_links + i;
    links->level = level;
    for (int axis = 0; axis < 3; ++axis) {
        links->cell[axis] =
            cell_of(buffers->spots[i].center[axis], inverse(cell_width(game, level)));
    }
    links->next =
        ATOMIC_SWAP(cell_head(game, level, links->cell[0], links->cell[1], links->cell[2]), i);
    if ((ATOMIC_READ(&play->levels) >> level & 1) == 0) {
        ATOMIC_OR(&play->levels, 1U << level);
    }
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

#define CROWD_TASK(visit)                                                                          \
    Chunk chunk = buffers->chunks[work.task];                                                      \
    if (is_idle(buffers, work, chunk.cloth)) {                                                     \
        return;                                                                                    \
    }                                                                                              \
    Game game = game_of(buffers, work, chunk.cloth);                                               \
    FOR_LANES (i, chunk.count) {                                                                   \
        visit(&game, chunk.first + i);                                                             \
    }

KERNEL(start_crowd){CROWD_TASK(start_in_crowd)}

KERNEL(place_crowd){CROWD_TASK(place_in_crowd)}

KERNEL(link_crowd){CROWD_TASK(link_in_crowd)}

KERNEL(gather_crowd)
{
    CROWD_TASK(gather_in_crowd)
}
