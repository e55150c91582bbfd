/* Broad phase of balls against triangles: finds the balls near a particle. Up to FEW_BALLS are all
 * tested. More are looked up in the hash grid, whose cells list their balls in any order. */
#pragma once

#include "kernels/balls/hash_grid.h"

/* A ball's extent is at most this fraction of its cell's width. */
#define CELL_FILL REAL(0.25)
/* BallGrid's bounds are in units of finest cell / BOUND_PARTS, within a float's exact integers. */
#define BOUND_PARTS 8
#define FURTHEST_BOUND (1 << 23)

/* How far an impact from a faster ball may deflect a ball in this substep. */
INLINE Real impact_margin(const BallSystem *sys, int ball)
{
    return vmin(2 * travel_of(sys->buffers->ball_travel[sys->scene]),
                4 * sys->buffers->ball_bodies[ball].radius);
}

INLINE Vec3 predicted_move(const BallSystem *sys, int ball)
{
    return add(splat3(sys->buffers->balls[ball].move),
               gravity_before_step(sys->buffers, sys->work, sys->scene, ball));
}

/* A filled BallGrid, converted to metres. No loop runs over its axes, or a BallSearch's. Intel's
 * compiler unrolls too late, and would keep them in scratch memory with all that they point to. */
typedef struct GridBounds {
    Vec3 low; /* of the centres */
    Vec3 high;
    Real fill;
    Real extent;     /* the largest of any ball */
    unsigned levels; /* 0 if the scene has no grid */
} GridBounds;

INLINE Real bound_of(const BallSystem *sys, int parts)
{
    return parts > -FURTHEST_BOUND
               ? (Real)parts * sys->reals->finest_cell * (REAL(1.0) / BOUND_PARTS)
               : REAL(-1e18);
}

INLINE Vec3 bounds_of(const BallSystem *sys, GLOBAL const int *parts)
{
    return vec3(bound_of(sys, parts[0]), bound_of(sys, parts[1]), bound_of(sys, parts[2]));
}

INLINE GridBounds grid_bounds_of(const BallSystem *sys)
{
    GridBounds grid = {.levels = 0};
    if (sys->ints.cell_count > 0) {
        GLOBAL const BallGrid *ball_grid = sys->buffers->ball_grids + sys->scene;
        grid.low = bounds_of(sys, ball_grid->bounds[0]);
        grid.high = scale(bounds_of(sys, ball_grid->bounds[1]), -1);
        grid.fill = vmin(travel_of(ball_grid->fill), CELL_FILL);
        grid.levels = ball_grid->levels;
        FOR_BITS (level, grid.levels) {
            grid.extent = grid.fill * cell_width(sys, level);
        }
    }
    return grid;
}

/* A lower bound on the distance from a point to any ball's extent. */
INLINE Real distance_to_grid(const GridBounds *grid, const Real *xyz)
{
    Real distance = vmax(0, vmax(grid->low.x - xyz[0], xyz[0] - grid->high.x));
    distance = vmax(distance, vmax(grid->low.y - xyz[1], xyz[1] - grid->high.y));
    distance = vmax(distance, vmax(grid->low.z - xyz[2], xyz[2] - grid->high.z));
    return distance - grid->extent;
}

/* An iterator over a run of balls, or over grid cells. */
typedef struct BallSearch {
    const GridBounds *grid;
    int ball;
    int end; /* of the run; NO_BALL in the grid */
    Real center[3];
    Real range;
    unsigned levels; /* still to visit */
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

/* Sets the cells to visit along an axis, within the grid's bounds. Returns about how many. */
INLINE Real open_axis(BallSearch *search, int axis, Real low, Real high, Real range, Real per_metre)
{
    low = vmax(search->center[axis] - range, low);
    high = vmin(search->center[axis] + range, high);
    search->cell[axis] = search->low[axis] = cell_of(low, per_metre);
    search->high[axis] = cell_of(vmax(low, high), per_metre);
    return vmax(high - low, 0) * per_metre + 1;
}

/* Moves to just before the next level's first cell, and returns about how many it will visit. */
INLINE Real open_level(const BallSystem *sys, BallSearch *search)
{
    search->level = lowest_bit(search->levels);
    search->levels &= search->levels - 1;
    Real width = cell_width(sys, search->level);
    Real per_metre = inverse(width);
    const GridBounds *grid = search->grid;
    Real range = search->range + grid->fill * width;
    Real cells = open_axis(search, 0, grid->low.x, grid->high.x, range, per_metre);
    cells *= open_axis(search, 1, grid->low.y, grid->high.y, range, per_metre);
    cells *= open_axis(search, 2, grid->low.z, grid->high.z, range, per_metre);
    --search->cell[0];
    return cells;
}

/* Starts a search for every ball whose extent is within `range` of its centre. If that would visit
 * more cells than there are balls, it visits all the balls. */
INLINE void search_within(const BallSystem *sys, BallSearch *search, Real range)
{
    search->ball = search->end = NO_BALL;
    search->range = range;
    search->levels = search->grid->levels;
    if (search->levels == 0 || !(open_level(sys, search) < (Real)sys->ints.ball_count)) {
        search_run(search, sys->ints.first_ball, sys->ints.ball_count);
    }
}

/* One digit of an odometer: steps if `carries`, and returns whether it wrapped round. */
INLINE bool step_axis(BallSearch *search, int axis, bool carries)
{
    int cell = search->cell[axis] + (carries ? 1 : 0);
    bool wraps = cell > search->high[axis];
    search->cell[axis] = wraps ? search->low[axis] : cell;
    return wraps;
}

INLINE bool next_cell(const BallSystem *sys, BallSearch *search)
{
    bool carries = step_axis(search, 2, step_axis(search, 1, step_axis(search, 0, true)));
    if (!carries || search->levels == 0) {
        return !carries;
    }
    open_level(sys, search);
    ++search->cell[0];
    return true;
}

/* NO_BALL once there are no more. */
INLINE int next_ball(const BallSystem *sys, BallSearch *search)
{
    if (search->end != NO_BALL) {
        return search->ball < search->end ? search->ball++ : NO_BALL;
    }
    const int *cell = search->cell;
    for (;;) {
        int ball = search->ball;
        if (ball != NO_BALL) {
            search->ball = sys->buffers->grid_entry_links[ball].next;
            if (is_in_cell(sys, ball, search->level, cell)) {
                return ball;
            }
        } else if (next_cell(sys, search)) {
            search->ball = *cell_head(sys, search->level, cell[0], cell[1], cell[2]);
        } else {
            return NO_BALL;
        }
    }
}
