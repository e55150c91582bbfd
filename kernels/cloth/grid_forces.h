/* A window in which forces on a grid's particles are summed, and then added to `next`. They are
 * taken from the state at the start of the substep, so their order affects only rounding. */
#pragma once

#include "kernels/cloth/spring.h"
#include "kernels/cloth/window.h"

typedef struct PullView {
    View view;
    bool fabric;
    bool damped; /* whether its springs are */
    LOCAL Real *pulls;
    /* Per block, for each of its columns and rows: 1 in the cloth, 1/2 on its edge, 0 outside. */
    LOCAL Real *column_shares;
    LOCAL Real *row_shares;
    LOCAL Real *moves;          /* only for dampers and fabric */
    LOCAL Real *inverse_masses; /* only for fabric */
} PullView;

INLINE PullView pull_view_of(const Buffers *buffers, Work work, LOCAL Real *scratch, bool fabric)
{
    PullView pull;
    pull.view = view_of(buffers, work, scratch, fabric ? FABRIC_PLANES : PULL_PLANES);
    pull.fabric = fabric;
    const Real *damping = pull.view.brief.material.damping;
    pull.damped = damping[STRUCTURAL] > 0 || damping[SHEAR] > 0 || damping[BEND] > 0;
    pull.pulls = pull.view.rest;
    pull.column_shares = pull.pulls + 3 * pull.view.field;
    pull.row_shares = pull.column_shares + BLOCK * pull.view.stride;
    pull.moves = pull.row_shares + BLOCK * pull.view.stride;
    pull.inverse_masses = pull.moves + 3 * pull.view.field;
    return pull;
}

INLINE Lane line_share(Lane line, int lines)
{
    Real last = (Real)(lines - 1);
    Lane inside = choose((line > 0) & (line < last), spread(1), spread(REAL(0.5)));
    return or_zero((line >= 0) & (line <= last), inside);
}

INLINE void load_shares(const PullView *pull)
{
    const View *view = &pull->view;
    FOR_RUNS (run, view, 1, 0) {
        Lane column = (lane_numbers() + (Real)(view->brief.window.x + run.x - 1)) * (Real)BLOCK;
        Lane row = spread((Real)((view->brief.window.y + run.y - 1) * BLOCK));
        for (int k = 0; k < BLOCK; ++k) {
            int index = k * view->stride + run.block;
            store_local(pull->column_shares + index,
                        line_share(column + (Real)k, view->brief.cloth.columns));
            store_local(pull->row_shares + index,
                        line_share(row + (Real)k, view->brief.cloth.rows));
        }
    }
}

INLINE Lane column_share(const PullView *pull, const Quad *quad, int k)
{
    int stride = pull->view.stride;
    return load_local(pull->column_shares + quad->x[k] % BLOCK * stride + quad->block[k]);
}

INLINE Lane row_share(const PullView *pull, const Quad *quad, int k)
{
    int stride = pull->view.stride;
    return load_local(pull->row_shares + quad->y[k] % BLOCK * stride + quad->block[k]);
}

INLINE void load_pulls(const PullView *pull, const Quad *quad, Vec3 *pulls)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        pulls[k] = load3_local(pull->pulls + quad->index[k], pull->view.field);
    }
}

INLINE void store_pulls(const PullView *pull, const Quad *quad, const Vec3 *pulls)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(pull->pulls + quad->index[k], pull->view.field, pulls[k]);
    }
}

/* Fills local memory, and waits for that. A fabric has its look-ahead in its viscosity. */
INLINE void pull_begin(const Buffers *buffers, Work work, const PullView *pull)
{
    const View *view = &pull->view;
    bool fabric = pull->fabric;
    load_origins(buffers, work, view);
    load_shares(pull);
    BARRIER();
    FOR_RUNS (run, view, BLOCK_PLACES, 0) {
        Vec3 move = load3(buffers->move + run.slot, work.stride);
        Vec3 offset = load_offset(buffers, work, view, run);
        store3_local(view->offsets + run.local_index, view->field,
                     fabric ? offset : add_scaled(offset, move, spread(LOOK_AHEAD)));
        store3_local(pull->pulls + run.local_index, view->field, zero3());
        if (fabric || pull->damped) {
            store3_local(pull->moves + run.local_index, view->field, move);
        }
        if (fabric) {
            store_local(pull->inverse_masses + run.local_index,
                        load(buffers->inverse_mass + run.slot));
        }
    }
    BARRIER();
}

INLINE void pull_end(const Buffers *buffers, Work work, const PullView *pull)
{
    const View *view = &pull->view;
    bool starts = view->brief.cloth.starter == (pull->fabric ? STARTER_FABRIC : STARTER_PULL);
    Prediction prediction = view->brief.prediction;
    FOR_RUNS (run, view, BLOCK_PLACES, PULL_HALO) {
        GLOBAL Real *next = buffers->next + run.slot;
        Vec3 sum = load3_local(pull->pulls + run.local_index, view->field);
        Lane inverse_mass = pull->fabric ? load_local(pull->inverse_masses + run.local_index)
                                         : load(buffers->inverse_mass + run.slot);
        Vec3 move = !starts        ? load3_first(next, work.stride, run.count)
                    : pull->fabric ? load3_local(pull->moves + run.local_index, view->field)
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
