/* Adds the forces of a grid's elastic springs to `next`. A cloth at rest is stretched exactly as
 * Hooke's law says. */
#include "kernels/cloth/grid_forces.h"

typedef struct GridSpring {
    Real rest;
    Real stiffness;
    Real damping;
} GridSpring;

INLINE void pair_forces(const ForceWindow *springs, const Quad *quad, Vec3 *forces, int a, int b,
                        GridSpring spring, Lane share)
{
    Vec3 span = quad_span(&springs->view, quad, a, b);
    Lane reciprocal = vrsqrt(square(span));
    Lane amount = spring_force(reciprocal, splat(spring.rest), splat(spring.stiffness));
    if (springs->damped) {
        Vec3 parting = sub(load3_local(springs->moves + quad->index[b], springs->view.field),
                           load3_local(springs->moves + quad->index[a], springs->view.field));
        amount += damper_force(span, reciprocal, parting, splat(spring.damping));
    }
    amount *= share;
    forces[a] = add_scaled(forces[a], span, amount);
    forces[b] = add_scaled(forces[b], span, -amount);
}

INLINE GridSpring sides_of(const ForceWindow *springs, Stage stage, int axis)
{
    const ClothReals *material = &springs->view.brief.material;
    bool bend = stage.sides == BEND;
    GridSpring spring = {material->cell[axis] * (Real)(bend ? 2 : 1),
                         bend ? material->stiffness[BEND] : material->stiffness[STRUCTURAL],
                         bend ? material->damping[BEND] : material->damping[STRUCTURAL]};
    return spring;
}

INLINE void quad_forces(const ForceWindow *springs, Stage stage, int which, int block,
                        bool diagonals, bool sides)
{
    const View *view = &springs->view;
    Quad quad = quad_at(view, stage, which, block);
    Vec3 forces[4];
    load_forces(springs, &quad, forces);
    Lane left = column_share(springs, &quad, 0);
    Lane right = column_share(springs, &quad, 1);
    Lane top = row_share(springs, &quad, 0);
    Lane bottom = row_share(springs, &quad, 2);
    Mask across = left * right > 0;
    Mask down = top * bottom > 0;
    if (diagonals) {
        GridSpring shear = {springs->view.brief.material.cell[2],
                            springs->view.brief.material.stiffness[SHEAR],
                            springs->view.brief.material.damping[SHEAR]};
        Lane share = or_zero(across & down, splat(1));
        pair_forces(springs, &quad, forces, 0, 3, shear, share);
        pair_forces(springs, &quad, forces, 1, 2, shear, share);
    }
    if (sides) {
        pair_forces(springs, &quad, forces, 0, 1, sides_of(springs, stage, 0),
                    or_zero(across, top));
        pair_forces(springs, &quad, forces, 2, 3, sides_of(springs, stage, 0),
                    or_zero(across, bottom));
        pair_forces(springs, &quad, forces, 0, 2, sides_of(springs, stage, 1), or_zero(down, left));
        pair_forces(springs, &quad, forces, 1, 3, sides_of(springs, stage, 1),
                    or_zero(down, right));
    }
    store_forces(springs, &quad, forces);
}

KERNEL(grid_springs)
{
    ForceWindow springs = force_window_of(buffers, work, scratch, false);
    if (springs.view.brief.is_idle != 0) {
        return;
    }
    forces_begin(buffers, work, &springs);
    UNROLL_FOR_SIMD
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.form == CELL && springs.view.brief.material.stiffness[SHEAR] > 0;
        bool sides = stage.sides != NO_SIDES && sides_of(&springs, stage, 0).stiffness > 0;
        if (diagonals || sides) {
            FOR_QUADS(&springs.view, stage,
                      quad_forces(&springs, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    forces_end(buffers, work, &springs);
}
