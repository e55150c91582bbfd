/* A window in which forces on a grid's particles are summed, and then added to `next`. They are
 * taken from the state at the start of the substep, so their order affects only rounding. */
#pragma once

#include "kernels/cloth/spring.h"
#include "kernels/cloth/window.h"

typedef struct ForceWindow {
    View view;
    bool fabric;
    bool damped; /* whether its springs are */
    LOCAL Real *forces;
    /* Per block, for each of its columns and rows: 1 in the cloth, 1/2 on its edge, 0 outside. */
    LOCAL Real *column_shares;
    LOCAL Real *row_shares;
    LOCAL Real *moves;          /* only for dampers and fabric */
    LOCAL Real *inverse_masses; /* only for fabric */
} ForceWindow;

INLINE ForceWindow force_window_of(const Buffers *buffers, Work work, LOCAL Real *scratch,
                                   bool fabric)
{
    ForceWindow springs;
    springs.view = view_of(buffers, work, scratch, fabric ? FABRIC_PLANES : FORCE_PLANES);
    springs.fabric = fabric;
    const Real *damping = springs.view.brief.material.damping;
    springs.damped = damping[STRUCTURAL] > 0 || damping[SHEAR] > 0 || damping[BEND] > 0;
    springs.forces = springs.view.rest;
    springs.column_shares = springs.forces + 3 * springs.view.field;
    springs.row_shares = springs.column_shares + BLOCK * springs.view.stride;
    springs.moves = springs.row_shares + BLOCK * springs.view.stride;
    springs.inverse_masses = springs.moves + 3 * springs.view.field;
    return springs;
}

INLINE Lane line_share(Lane line, int lines)
{
    Real last = (Real)(lines - 1);
    Lane inside = vselect((line > 0) & (line < last), splat(1), splat(REAL(0.5)));
    return or_zero((line >= 0) & (line <= last), inside);
}

INLINE void load_shares(const ForceWindow *springs)
{
    const View *view = &springs->view;
    FOR_RUNS (run, view, 1, 0) {
        Lane column = (lane_numbers() + (Real)(view->brief.window.x + run.x - 1)) * (Real)BLOCK;
        Lane row = splat((Real)((view->brief.window.y + run.y - 1) * BLOCK));
        for (int k = 0; k < BLOCK; ++k) {
            int index = k * view->stride + run.block;
            store_local(springs->column_shares + index,
                        line_share(column + (Real)k, view->brief.cloth.columns));
            store_local(springs->row_shares + index,
                        line_share(row + (Real)k, view->brief.cloth.rows));
        }
    }
}

INLINE Lane column_share(const ForceWindow *springs, const Quad *quad, int k)
{
    int stride = springs->view.stride;
    return load_local(springs->column_shares + quad->x[k] % BLOCK * stride + quad->block[k]);
}

INLINE Lane row_share(const ForceWindow *springs, const Quad *quad, int k)
{
    int stride = springs->view.stride;
    return load_local(springs->row_shares + quad->y[k] % BLOCK * stride + quad->block[k]);
}

INLINE void load_forces(const ForceWindow *springs, const Quad *quad, Vec3 *forces)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        forces[k] = load3_local(springs->forces + quad->index[k], springs->view.field);
    }
}

INLINE void store_forces(const ForceWindow *springs, const Quad *quad, const Vec3 *forces)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(springs->forces + quad->index[k], springs->view.field, forces[k]);
    }
}

/* Fills local memory, and waits for that. A fabric has its look-ahead in its viscosity. */
INLINE void forces_begin(const Buffers *buffers, Work work, const ForceWindow *springs)
{
    const View *view = &springs->view;
    bool fabric = springs->fabric;
    load_origins(buffers, work, view);
    load_shares(springs);
    BARRIER();
    FOR_RUNS (run, view, BLOCK_PLACES, 0) {
        Vec3 move = load3(buffers->move + run.slot, work.stride);
        Vec3 offset = load_offset(buffers, work, view, run);
        store3_local(view->offsets + run.local_index, view->field,
                     fabric ? offset : add_scaled(offset, move, splat(LOOK_AHEAD)));
        store3_local(springs->forces + run.local_index, view->field, zero3());
        if (fabric || springs->damped) {
            store3_local(springs->moves + run.local_index, view->field, move);
        }
        if (fabric) {
            store_local(springs->inverse_masses + run.local_index,
                        load(buffers->inverse_mass + run.slot));
        }
    }
    BARRIER();
}

INLINE void forces_end(const Buffers *buffers, Work work, const ForceWindow *springs)
{
    const View *view = &springs->view;
    bool starts = view->brief.cloth.starter == (springs->fabric ? STARTER_FABRIC : STARTER_SPRINGS);
    Prediction prediction = view->brief.prediction;
    FOR_RUNS (run, view, BLOCK_PLACES, FORCE_HALO) {
        GLOBAL Real *next = buffers->next + run.slot;
        Vec3 sum = load3_local(springs->forces + run.local_index, view->field);
        Lane inverse_mass = springs->fabric ? load_local(springs->inverse_masses + run.local_index)
                                            : load(buffers->inverse_mass + run.slot);
        Vec3 move = !starts           ? load3_first(next, work.stride, run.count)
                    : springs->fabric ? load3_local(springs->moves + run.local_index, view->field)
                                      : load3(buffers->move + run.slot, work.stride);
        if (starts) {
            keep_move(buffers, work, &prediction, run.slot, move, run.count);
            move = predicted(buffers, work, &prediction, run.slot, move, inverse_mass);
        }
        store3_first(next, work.stride, add_scaled(move, sum, inverse_mass), run.count);
        if (view->brief.measures_forces != 0) {
            note_forces_if_pinned(buffers, view->brief.cloth.scene, counting_from(run.slot),
                                  run.count, inverse_mass, sum);
        }
    }
}
