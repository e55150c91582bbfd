/* Adds the forces of a grid's elastic springs to `next`. A cloth at rest is stretched exactly as
 * Hooke's law says. */
#include "kernels/cloth/grid_forces.h"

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
    const ClothReals *material = &pull->view.brief.material;
    bool bend = stage.sides == BEND;
    GridSpring spring = {material->cell[axis] * (Real)(bend ? 2 : 1),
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
    load_pulls(pull, &quad, pulls);
    Lane left = column_share(pull, &quad, 0);
    Lane right = column_share(pull, &quad, 1);
    Lane top = row_share(pull, &quad, 0);
    Lane bottom = row_share(pull, &quad, 2);
    Mask across = left * right > 0;
    Mask down = top * bottom > 0;
    if (diagonals) {
        GridSpring shear = {pull->view.brief.material.cell[2],
                            pull->view.brief.material.stiffness[SHEAR],
                            pull->view.brief.material.damping[SHEAR]};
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
    store_pulls(pull, &quad, pulls);
}

KERNEL(grid_pull)
{
    PullView pull = pull_view_of(buffers, work, scratch, false);
    if (pull.view.brief.is_idle != 0) {
        return;
    }
    pull_begin(buffers, work, &pull);
    UNROLL_FOR_SIMD
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.form == CELL && pull.view.brief.material.stiffness[SHEAR] > 0;
        bool sides = stage.sides != NO_SIDES && sides_of(&pull, stage, 0).stiffness > 0;
        if (diagonals || sides) {
            FOR_QUADS(&pull.view, stage, pull_quad(&pull, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    pull_end(buffers, work, &pull);
}
