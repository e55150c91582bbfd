/* A window in which forces on a grid's particles are summed, and then added to `next`. They are
 * taken from the state at the start of the substep, so their order affects only rounding. */
#ifndef BAIZE_KERNELS_PULL_H
#define BAIZE_KERNELS_PULL_H

#include "forces.h"
#include "spring.h"
#include "window.h"

typedef struct PullView {
    View view;
    ClothReals material;
    bool damped; /* whether its springs are */
    LOCAL Real *pulls;
    /* Per block, for each of its columns and rows: 1 in the cloth, 1/2 on its edge, 0 outside. */
    LOCAL Real *column_shares;
    LOCAL Real *row_shares;
    LOCAL Real *moves;          /* only for dampers and fabric */
    LOCAL Real *inverse_masses; /* only for fabric */
} PullView;

INLINE PullView pull_view_of(const Buffers *buffers, Work work, LOCAL Real *scratch)
{
    PullView pull;
    pull.view = view_of(buffers, work, scratch);
    pull.material = buffers->cloth_reals[pull.view.window.cloth];
    pull.damped = pull.material.damping[STRUCTURAL] > 0 || pull.material.damping[SHEAR] > 0 ||
                  pull.material.damping[BEND] > 0;
    pull.pulls = pull.view.rest;
    pull.column_shares = pull.pulls + 3 * pull.view.field;
    pull.row_shares = pull.column_shares + BLOCK * pull.view.window.stride;
    pull.moves = pull.row_shares + BLOCK * pull.view.window.stride;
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
    for (int i = ITEM; i < run_count(view, 1); i += ITEMS) {
        Run run = run_at(view, i, 1, 0);
        Lane column = (lane_numbers() + (Real)(view->window.x + run.x - 1)) * (Real)BLOCK;
        Lane row = spread((Real)((view->window.y + run.y - 1) * BLOCK));
        for (int k = 0; k < BLOCK; ++k) {
            int index = k * view->window.stride + run.block;
            store_local(pull->column_shares + index,
                        line_share(column + (Real)k, view->cloth.columns));
            store_local(pull->row_shares + index, line_share(row + (Real)k, view->cloth.rows));
        }
    }
}

INLINE Lane column_share(const PullView *pull, const Quad *quad, int k)
{
    int stride = pull->view.window.stride;
    return load_local(pull->column_shares + quad->x[k] % BLOCK * stride + quad->block[k]);
}

INLINE Lane row_share(const PullView *pull, const Quad *quad, int k)
{
    int stride = pull->view.window.stride;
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
INLINE void pull_begin(const Buffers *buffers, Work work, const PullView *pull, bool fabric)
{
    const View *view = &pull->view;
    load_origins(buffers, work, view);
    load_shares(pull);
    BARRIER();
    for (int i = ITEM; i < run_count(view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(view, i, BLOCK_PLACES, 0);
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
    for (int i = ITEM; i < run_count(view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(view, i, BLOCK_PLACES, PULL_HALO);
        if (run.count > 0) {
            GLOBAL Real *next = buffers->next + run.slot;
            Vec3 sum = load3_local(pull->pulls + run.local_index, view->field);
            Lane inverse_mass = load(buffers->inverse_mass + run.slot);
            store3_first(next, work.stride,
                         add_scaled(load3_first(next, work.stride, run.count), sum, inverse_mass),
                         run.count);
            note_forces_if_pinned(buffers, view->cloth.scene, counting_from(run.slot), run.count,
                                  inverse_mass, sum);
        }
    }
}

#endif
