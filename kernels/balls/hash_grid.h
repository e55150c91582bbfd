/* A hierarchical spatial hash grid: the broad phase for scenes of more than FEW_BALLS.
 *
 * A ball's extent is its radius plus its likely travel in the substep. Each level's cells are twice
 * as wide as the last's, and a ball goes in the finest that its extent fits. It searches only its
 * own level and coarser ones, so a few large or fast balls cost little. The order within a cell
 * depends on timing, so neighbour lists are sorted before use. */
#pragma once

#include "kernels/balls/ball_system.h"

#define GRID_LEVELS 30

/* The size of the largest island that is not a pile. */
INLINE int largest_small_island(const BallSystem *sys)
{
    int share = sys->ints.ball_count / MAX_PILES;
    return share > FEW_BALLS ? share : FEW_BALLS;
}

INLINE Real cell_width(const BallSystem *sys, int level)
{
    return sys->reals->finest_cell * (Real)(1 << level);
}

INLINE int cell_of(Real coordinate, Real per_metre)
{
    Real cells = clamped(coordinate * per_metre, REAL(1e9));
    int whole = (int)cells;
    return (Real)whole > cells ? whole - 1 : whole;
}

/* The hash keeps cells of one row adjacent, for cache locality. */
INLINE GLOBAL int *cell_head(const BallSystem *sys, int level, int x, int y, int z)
{
    unsigned hash =
        ((unsigned)y * 0x9E3779B1U ^ (unsigned)z * 0x85EBCA77U) + (unsigned)level * 0xC2B2AE3DU;
    return sys->buffers->cell_heads + sys->ints.first_cell +
           (((hash ^ hash >> 15) + (unsigned)x) & (unsigned)(sys->ints.cell_count - 1));
}

/* Clears ball i's part of the hash table. */
INLINE void clear_cells(const BallSystem *sys, int i)
{
    for (int cell = i - sys->ints.first_ball; cell < sys->ints.cell_count;
         cell += sys->ints.ball_count) {
        sys->buffers->cell_heads[sys->ints.first_cell + cell] = NO_BALL;
    }
}

/* Inserts a ball at the finest level whose cells are this wide, and sets that bit of `levels`. */
// NOLINTNEXTLINE(readability-non-const-parameter): the atomics write it
INLINE void put_in_cell(const BallSystem *sys, int i, Real width, GLOBAL unsigned *levels)
{
    int level = 0;
    while (level < GRID_LEVELS - 1 && width > cell_width(sys, level)) {
        ++level;
    }
    GLOBAL GridEntryLinks *links = sys->buffers->grid_entry_links + i;
    links->level = level;
    for (int axis = 0; axis < 3; ++axis) {
        links->cell[axis] =
            cell_of(sys->buffers->balls[i].position[axis], inverse(cell_width(sys, level)));
    }
    links->next =
        ATOMIC_SWAP(cell_head(sys, level, links->cell[0], links->cell[1], links->cell[2]), i);
    if ((ATOMIC_READ(levels) >> level & 1) == 0) {
        ATOMIC_OR(levels, 1U << level);
    }
}

/* Rejects hash collisions. */
INLINE bool is_in_cell(const BallSystem *sys, int i, int level, const int *cell)
{
    GLOBAL const GridEntryLinks *links = sys->buffers->grid_entry_links + i;
    return links->level == level && links->cell[0] == cell[0] && links->cell[1] == cell[1] &&
           links->cell[2] == cell[2];
}

/* The body of a kernel that calls `visit` for each ball of its chunk. */
#define FOR_TASK_BALLS(visit)                                                                      \
    Chunk chunk = buffers->chunks[work.task];                                                      \
    if (is_idle(buffers, work, chunk.cloth)) {                                                     \
        return;                                                                                    \
    }                                                                                              \
    BallSystem sys = ball_system_of(buffers, work, chunk.cloth);                                   \
    FOR_LANES (i, chunk.count) {                                                                   \
        visit(&sys, chunk.first + i);                                                              \
    }

/* Sorted insertion. A full list keeps its lowest. */
INLINE void list_neighbour(GLOBAL int *list, int ball)
{
    for (int k = 0; k < NEIGHBOURS && ball != NO_BALL; ++k) {
        int held = list[k];
        if (held == NO_BALL || held > ball) {
            list[k] = ball;
            ball = held;
        }
    }
}

INLINE void search_cell(const BallSystem *sys, int i, int after, int level, const int *cell)
{
    GLOBAL const GridEntry *grid_entries = sys->buffers->grid_entries;
    GLOBAL const GridEntryLinks *links = sys->buffers->grid_entry_links;
    for (int j = *cell_head(sys, level, cell[0], cell[1], cell[2]); j != NO_BALL;
         j = links[j].next) {
        Real range = grid_entries[i].extent + grid_entries[j].extent;
        if (is_in_cell(sys, j, level, cell) && j > after && (level > links[i].level || j > i) &&
            square(sub(splat3(grid_entries[j].center), splat3(grid_entries[i].center))) <
                range * range) {
            list_neighbour(sys->buffers->neighbours + NEIGHBOURS * i, j);
        }
    }
}

/* Lists a ball's lowest neighbours with indices above `after`. Each pair is listed once: by the
 * ball at the finer level, or else by the one with the lower index. */
INLINE void find_neighbours(const BallSystem *sys, int i, int after)
{
    GLOBAL const GridEntry *entry = sys->buffers->grid_entries + i;
    for (int k = 0; k < NEIGHBOURS; ++k) {
        sys->buffers->neighbours[NEIGHBOURS * i + k] = NO_BALL;
    }
    unsigned levels = sys->buffers->ball_systems[sys->scene].levels;
    for (int level = sys->buffers->grid_entry_links[i].level; levels >> level != 0; ++level) {
        if ((levels >> level & 1) == 0) {
            continue;
        }
        Real width = cell_width(sys, level);
        Real per_metre = inverse(width);
        Real range = vmin(entry->extent, width) + REAL(0.5) * width;
        GLOBAL const Real *at = entry->center;
        const int low[3] = {cell_of(at[0] - range, per_metre), cell_of(at[1] - range, per_metre),
                            cell_of(at[2] - range, per_metre)};
        const int sizes[3] = {cell_of(at[0] + range, per_metre) - low[0] + 1,
                              cell_of(at[1] + range, per_metre) - low[1] + 1,
                              cell_of(at[2] + range, per_metre) - low[2] + 1};
        for (int row = 0; row < sizes[1] * sizes[2]; ++row) {
            int cell[3] = {low[0], low[1] + row % sizes[1], low[2] + row / sizes[1]};
            for (; cell[0] < low[0] + sizes[0]; ++cell[0]) {
                search_cell(sys, i, after, level, cell);
            }
        }
    }
}

/* Iterates over a ball's neighbours: `last` is the previous one, or NO_BALL, and *cursor starts at
 * 0. A ball with more than its list holds refills the list as it goes. */
INLINE int next_neighbour(const BallSystem *sys, int i, int last, int *cursor)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links + i;
    if (*cursor == NEIGHBOURS || (*cursor == 0 && links->has_more != 0)) {
        find_neighbours(sys, i, last);
        links->has_more = 1;
        *cursor = 0;
    }
    return sys->buffers->neighbours[NEIGHBOURS * i + (*cursor)++];
}
