/* Force accumulation in a grid window, for grid_springs and grid_fabric. Forces come from the state
 * at the start of the substep, so their order affects only rounding. */
#pragma once

#include "kernels/cloth/spring.h"
#include "kernels/cloth/window.h"

typedef struct ForceWindow {
    WindowView view;
    bool fabric;
    bool damped; /* any spring family has damping */
    LOCAL Real *forces;
    /* Per block, for each of its columns and rows: 1 in the cloth, 1/2 on its edge, 0 outside. */
    LOCAL Real *column_weights;
    LOCAL Real *row_weights;
    LOCAL Real *moves;          /* only for dampers and fabric */
    LOCAL Real *inverse_masses; /* only for fabric */
} ForceWindow;

INLINE ForceWindow force_window_of(const Buffers *buffers, Work work, LOCAL Real *scratch,
                                   bool fabric)
{
    ForceWindow window;
    window.view = view_of(buffers, work, scratch, fabric ? FABRIC_PLANES : FORCE_PLANES);
    window.fabric = fabric;
    const Real *damping = window.view.info.material.damping;
    window.damped = damping[STRUCTURAL] > 0 || damping[SHEAR] > 0 || damping[BEND] > 0;
    window.forces = window.view.extra;
    window.column_weights = window.forces + 3 * window.view.field;
    window.row_weights = window.column_weights + BLOCK * window.view.stride;
    window.moves = window.row_weights + BLOCK * window.view.stride;
    window.inverse_masses = window.moves + 3 * window.view.field;
    return window;
}

INLINE Lane line_weight(Lane line, int lines)
{
    Real last = (Real)(lines - 1);
    Lane inside = vselect((line > 0) & (line < last), splat(1), splat(REAL(0.5)));
    return or_zero((line >= 0) & (line <= last), inside);
}

INLINE void load_weights(const ForceWindow *window)
{
    const WindowView *view = &window->view;
    FOR_RUNS (run, view, 1, 0) {
        Lane column = (lane_indices() + (Real)(view->info.window.x + run.x - 1)) * (Real)BLOCK;
        Lane row = splat((Real)((view->info.window.y + run.y - 1) * BLOCK));
        for (int k = 0; k < BLOCK; ++k) {
            int index = k * view->stride + run.block;
            store_local(window->column_weights + index,
                        line_weight(column + (Real)k, view->info.cloth.columns));
            store_local(window->row_weights + index,
                        line_weight(row + (Real)k, view->info.cloth.rows));
        }
    }
}

INLINE Lane column_weight(const ForceWindow *window, const Quad *quad, int k)
{
    int stride = window->view.stride;
    return load_local(window->column_weights + quad->x[k] % BLOCK * stride + quad->block[k]);
}

INLINE Lane row_weight(const ForceWindow *window, const Quad *quad, int k)
{
    int stride = window->view.stride;
    return load_local(window->row_weights + quad->y[k] % BLOCK * stride + quad->block[k]);
}

INLINE void load_forces(const ForceWindow *window, const Quad *quad, Vec3 *forces)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        forces[k] = load3_local(window->forces + quad->index[k], window->view.field);
    }
}

INLINE void store_forces(const ForceWindow *window, const Quad *quad, const Vec3 *forces)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(window->forces + quad->index[k], window->view.field, forces[k]);
    }
}

/* Fills local memory, and waits for that. A fabric has its look-ahead in its viscosity. */
INLINE void forces_begin(const Buffers *buffers, Work work, const ForceWindow *window)
{
    const WindowView *view = &window->view;
    bool fabric = window->fabric;
    load_origins(buffers, work, view);
    load_weights(window);
    BARRIER();
    FOR_RUNS (run, view, BLOCK_PLACES, 0) {
        Vec3 move = load3(buffers->move + run.slot, work.stride);
        Vec3 offset = load_offset(buffers, work, view, run);
        store3_local(view->offsets + run.local_index, view->field,
                     fabric ? offset : add_scaled(offset, move, splat(LOOK_AHEAD)));
        store3_local(window->forces + run.local_index, view->field, zero3());
        if (fabric || window->damped) {
            store3_local(window->moves + run.local_index, view->field, move);
        }
        if (fabric) {
            store_local(window->inverse_masses + run.local_index,
                        load(buffers->inverse_mass + run.slot));
        }
    }
    BARRIER();
}

INLINE void forces_end(const Buffers *buffers, Work work, const ForceWindow *window)
{
    const WindowView *view = &window->view;
    bool starts = view->info.cloth.starter == (window->fabric ? STARTER_FABRIC : STARTER_SPRINGS);
    Prediction prediction = view->info.prediction;
    FOR_RUNS (run, view, BLOCK_PLACES, FORCE_HALO) {
        GLOBAL Real *next = buffers->next + run.slot;
        Vec3 sum = load3_local(window->forces + run.local_index, view->field);
        Lane inverse_mass = window->fabric ? load_local(window->inverse_masses + run.local_index)
                                           : load(buffers->inverse_mass + run.slot);
        Vec3 move = !starts          ? load3_first(next, work.stride, run.count)
                    : window->fabric ? load3_local(window->moves + run.local_index, view->field)
                                     : load3(buffers->move + run.slot, work.stride);
        if (starts) {
            keep_move(buffers, work, &prediction, run.slot, move, run.count);
            move = predicted(buffers, work, &prediction, run.slot, move, inverse_mass);
        }
        store3_first(next, work.stride, add_scaled(move, sum, inverse_mass), run.count);
        if (view->info.measures_forces != 0) {
            add_forces_if_pinned(buffers, work.stride, view->info.cloth.scene,
                                 counting_from(run.slot), run.count, inverse_mass, sum);
        }
    }
}
