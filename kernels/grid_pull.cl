/* Adds the forces of a grid's elastic springs to `next`. They are taken from the state at the start
 * of the substep, so their order affects only rounding, and a cloth at rest is stretched exactly as
 * Hooke's law says. */
#include "spring.h"
#include "window.h"

typedef struct PullView {
    View view;
    ClothReals material;
    bool damped;
    LOCAL Real *pulls;
    LOCAL Real *moves; /* only if damped */
    /* Per block, for each of its columns and rows: 1 in the cloth, 1/2 on its edge, 0 outside. */
    LOCAL Real *column_shares;
    LOCAL Real *row_shares;
} PullView;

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

typedef struct GridSpring {
    Real rest;
    Real stiffness;
    Real damping;
} GridSpring;

INLINE void pull_pair(const PullView *pull, const Quad *quad, Vec3 *pulls, int a, int b,
                      GridSpring spring, Lane share)
{
    Vec3 span = quad_span(&pull->view, quad, a, b);
    Lane reciprocal = inverse_root(square(span));
    Lane amount = spring_pull(reciprocal, spread(spring.rest), spread(spring.stiffness));
    if (pull->damped) {
        Vec3 parting = sub(load3_local(pull->moves + quad->index[b], pull->view.field),
                           load3_local(pull->moves + quad->index[a], pull->view.field));
        amount += damper_pull(span, reciprocal, parting, spread(spring.damping));
    }
    amount *= share;
    pulls[a] = add_scaled(pulls[a], span, amount);
    pulls[b] = add_scaled(pulls[b], span, -amount);
}

INLINE GridSpring sides_of(const PullView *pull, Stage stage, int axis)
{
    const ClothReals *material = &pull->material;
    bool bend = stage.sides == BEND;
    GridSpring spring = {material->cell[axis] * (Real)stage.width,
                         bend ? material->stiffness[BEND] : material->stiffness[STRUCTURAL],
                         bend ? material->damping[BEND] : material->damping[STRUCTURAL]};
    return spring;
}

INLINE void pull_quad(const PullView *pull, Stage stage, int which, int block, bool diagonals,
                      bool sides)
{
    const View *view = &pull->view;
    Quad quad = quad_at(view, stage, which, block);
    Vec3 pulls[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        pulls[k] = load3_local(pull->pulls + quad.index[k], view->field);
    }
    int stride = view->window.stride;
    Lane left = load_local(pull->column_shares + quad.x[0] % BLOCK * stride + quad.block[0]);
    Lane right = load_local(pull->column_shares + quad.x[1] % BLOCK * stride + quad.block[1]);
    Lane top = load_local(pull->row_shares + quad.y[0] % BLOCK * stride + quad.block[0]);
    Lane bottom = load_local(pull->row_shares + quad.y[2] % BLOCK * stride + quad.block[2]);
    Mask across = left * right > 0;
    Mask down = top * bottom > 0;
    if (diagonals) {
        GridSpring shear = {pull->material.cell[2], pull->material.stiffness[SHEAR],
                            pull->material.damping[SHEAR]};
        Lane share = or_zero(across & down, spread(1));
        pull_pair(pull, &quad, pulls, 0, 3, shear, share);
        pull_pair(pull, &quad, pulls, 1, 2, shear, share);
    }
    if (sides) {
        pull_pair(pull, &quad, pulls, 0, 1, sides_of(pull, stage, 0), or_zero(across, top));
        pull_pair(pull, &quad, pulls, 2, 3, sides_of(pull, stage, 0), or_zero(across, bottom));
        pull_pair(pull, &quad, pulls, 0, 2, sides_of(pull, stage, 1), or_zero(down, left));
        pull_pair(pull, &quad, pulls, 1, 3, sides_of(pull, stage, 1), or_zero(down, right));
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(pull->pulls + quad.index[k], view->field, pulls[k]);
    }
}

KERNEL(grid_pull)
{
    PullView pull;
    pull.view = view_of(buffers, work, scratch);
    const View *view = &pull.view;
    if (is_idle(buffers, work, view->cloth.scene)) {
        return;
    }
    pull.material = buffers->cloth_reals[view->window.cloth];
    pull.damped = pull.material.damping[STRUCTURAL] > 0 || pull.material.damping[SHEAR] > 0 ||
                  pull.material.damping[BEND] > 0;
    pull.pulls = view->rest;
    pull.column_shares = pull.pulls + 3 * view->field;
    pull.row_shares = pull.column_shares + BLOCK * view->window.stride;
    pull.moves = pull.row_shares + BLOCK * view->window.stride;

    load_origins(buffers, work, view);
    load_shares(&pull);
    BARRIER();
    for (int i = ITEM; i < run_count(view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(view, i, BLOCK_PLACES, 0);
        Vec3 move = load3(buffers->move + run.slot, work.stride);
        store3_local(view->offsets + run.local_index, view->field,
                     add_scaled(load_offset(buffers, work, view, run), move, spread(LOOK_AHEAD)));
        store3_local(pull.pulls + run.local_index, view->field, zero3());
        if (pull.damped) {
            store3_local(pull.moves + run.local_index, view->field, move);
        }
    }
    BARRIER();
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.width == 1 && pull.material.stiffness[SHEAR] > 0;
        bool sides = stage.sides != NO_SIDES && sides_of(&pull, stage, 0).stiffness > 0;
        if (diagonals || sides) {
            FOR_QUADS(view, stage, pull_quad(&pull, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    for (int i = ITEM; i < run_count(view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(view, i, BLOCK_PLACES, PULL_HALO);
        if (run.count > 0) {
            GLOBAL Real *next = buffers->next + run.slot;
            Vec3 pulled = add_scaled(load3_first(next, work.stride, run.count),
                                     load3_local(pull.pulls + run.local_index, view->field),
                                     load(buffers->inverse_mass + run.slot));
            store3_first(next, work.stride, pulled, run.count);
        }
    }
}
