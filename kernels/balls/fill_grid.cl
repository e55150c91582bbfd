/* Fills the ball hash grid for the broad phase against triangles (broad_phase.h). */
#include "kernels/balls/broad_phase.h"

INLINE void clear_grid_part(const BallSystem *sys, int i)
{
    clear_cells(sys, i);
    if (i == sys->ints.first_ball) {
        GLOBAL BallGrid *grid = sys->buffers->ball_grids + sys->scene;
        for (int axis = 0; axis < 3; ++axis) {
            grid->bounds[0][axis] = grid->bounds[1][axis] = FURTHEST_BOUND;
        }
        grid->levels = grid->fill = 0;
    }
}

INLINE void add_to_grid(const BallSystem *sys, int i)
{
    const Buffers *buffers = sys->buffers;
    if (buffers->balls[i].is_parked != 0) {
        return;
    }
    GLOBAL BallGrid *grid = buffers->ball_grids + sys->scene;
    Real extent = buffers->ball_bodies[i].radius + length_bound(predicted_move(sys, i)) +
                  impact_margin(sys, i) + gap_noise(splat3(buffers->balls[i].position));
    put_in_cell(sys, i, extent * (1 / CELL_FILL), &grid->levels);
    ATOMIC_MAX(&grid->fill,
               travel_units(extent * inverse(cell_width(sys, buffers->grid_entry_links[i].level))));
    Real per_metre = BOUND_PARTS * inverse(sys->reals->finest_cell);
    for (int axis = 0; axis < 3; ++axis) {
        /* Pad the bounds to cover rounding. */
        int parts = cell_of(buffers->balls[i].position[axis], per_metre);
        int spare = 1 + (parts < 0 ? ~parts : parts) / (1 << 20);
        ATOMIC_MIN(&grid->bounds[0][axis], parts - spare);
        ATOMIC_MIN(&grid->bounds[1][axis], -(parts + 1 + spare));
    }
}

KERNEL(clear_ball_grid){FOR_TASK_BALLS(clear_grid_part)}

KERNEL(fill_ball_grid)
{
    FOR_TASK_BALLS(add_to_grid)
}
