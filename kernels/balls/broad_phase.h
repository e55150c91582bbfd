/* Finding the balls near a particle. A few are all gone through. A crowd is put in its grid of
 * hash_grid.h before it meets the cloth, and the balls of a cell come in any order. */
#pragma once

#include "kernels/balls/hash_grid.h"

/* A ball's extent is at most this share of its cell's width. */
#define CELL_FILL REAL(0.25)
/* BallGrid's bounds are in these parts of the finest cell, and end where a float's integers do. */
#define BOUND_PARTS 8
#define FURTHEST_BOUND (1 << 23)

/* How far a ball may be knocked off its way in this substep, by one that is faster. */
INLINE Real knock_of(const Game *game, int ball)
{
    return least(2 * travel_of(game->buffers->ball_travel[game->scene]),
                 4 * game->buffers->ball_bodies[ball].radius);
}

INLINE Vec3 coming_move(const Game *game, int ball)
{
    return add(spread3(game->buffers->balls[ball].move),
               ball_fall(game->buffers, game->scene, ball));
}

/* A BallGrid, as it is read once it is full. */
typedef struct Crowd {
    Real low[3]; /* of the centres */
    Real high[3];
    Real fill;
    Real extent;     /* bounds every ball's */
    unsigned levels; /* 0 if there are only a few balls */
} Crowd;

INLINE Real bound_of(const Game *game, int parts)
{
    return parts > -FURTHEST_BOUND
               ? (Real)parts * game->reals->finest_cell * (REAL(1.0) / BOUND_PARTS)
               : REAL(-1e18);
}

INLINE Crowd crowd_of(const Game *game)
{
    Crowd crowd = {.levels = 0};
    if (game->ints.cell_count > 0) {
        GLOBAL const BallGrid *grid = game->buffers->ball_grids + game->scene;
        for (int axis = 0; axis < 3; ++axis) {
            crowd.low[axis] = bound_of(game, grid->bounds[0][axis]);
            crowd.high[axis] = -bound_of(game, grid->bounds[1][axis]);
        }
        crowd.fill = least(travel_of(grid->fill), CELL_FILL);
        crowd.levels = grid->levels;
        FOR_BITS (level, crowd.levels) {
            crowd.extent = crowd.fill * cell_width(game, level);
        }
    }
    return crowd;
}

/* No ball's extent is nearer to the point than this. */
INLINE Real distance_to_crowd(const Crowd *crowd, const Real *xyz)
{
    Real distance = 0;
    for (int axis = 0; axis < 3; ++axis) {
        distance =
            most(distance, most(crowd->low[axis] - xyz[axis], xyz[axis] - crowd->high[axis]));
    }
    return distance - crowd->extent;
}

/* Goes through a run of balls, or through cells. */
typedef struct BallSearch {
    const Crowd *crowd;
    int ball;
    int end; /* of the run; NO_BALL in the grid */
    Real center[3];
    Real range;
    unsigned levels; /* still to go */
    int level;
    int low[3];
    int high[3];
    int cell[3];
} BallSearch;

INLINE void search_run(BallSearch *search, int first, int count)
{
    search->ball = first;
    search->end = first + count;
}

/* Goes to just before the first cell of the next level, and returns how many it has. */
INLINE Real open_level(const Game *game, BallSearch *search)
{
    search->level = lowest_bit(search->levels);
    search->levels &= search->levels - 1;
    Real width = cell_width(game, search->level);
    Real per_metre = inverse(width);
    Real range = search->range + search->crowd->fill * width;
    Real cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
        Real low = most(search->center[axis] - range, search->crowd->low[axis]);
        Real high = least(search->center[axis] + range, search->crowd->high[axis]);
        search->cell[axis] = search->low[axis] = cell_of(low, per_metre);
        search->high[axis] = cell_of(most(low, high), per_metre);
        cells *= most(high - low, 0) * per_metre + 1;
    }
    --search->cell[0];
    return cells;
}

/* It will find every ball whose extent is within `range` of its centre. Where that would take more
 * cells than there are balls, it takes them all. */
INLINE void search_within(const Game *game, BallSearch *search, Real range)
{
    search->ball = search->end = NO_BALL;
    search->range = range;
    search->levels = search->crowd->levels;
    if (search->levels == 0 || !(open_level(game, search) < (Real)game->ints.ball_count)) {
        search_run(search, game->ints.first_ball, game->ints.ball_count);
    }
}

INLINE bool next_cell(const Game *game, BallSearch *search)
{
    for (int axis = 0; axis < 3; ++axis) {
        if (search->cell[axis] < search->high[axis]) {
            ++search->cell[axis];
            return true;
        }
        search->cell[axis] = search->low[axis];
    }
    if (search->levels == 0) {
        return false;
    }
    open_level(game, search);
    ++search->cell[0];
    return true;
}

/* NO_BALL once there are no more. */
INLINE int next_ball(const Game *game, BallSearch *search)
{
    if (search->end != NO_BALL) {
        return search->ball < search->end ? search->ball++ : NO_BALL;
    }
    const int *cell = search->cell;
    for (;;) {
        int ball = search->ball;
        if (ball != NO_BALL) {
            search->ball = game->buffers->spot_links[ball].next;
            if (is_in_cell(game, ball, search->level, cell)) {
                return ball;
            }
        } else if (next_cell(game, search)) {
            search->ball = *cell_head(game, search->level, cell[0], cell[1], cell[2]);
        } else {
            return NO_BALL;
        }
    }
}
