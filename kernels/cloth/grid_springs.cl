/* Elastic springs and dampers of a grid, integrated explicitly: adds their forces to `next`. A
 * cloth at rest is stretched exactly as Hooke's law says. */
#include "kernels/cloth/grid_forces.h"

typedef struct GridSpring {
    Real rest;
    Real stiffness;
    Real damping;
} GridSpring;

INLINE void pair_forces(const ForceWindow *window, const Quad *quad, Vec3 *forces, int a, int b,
                        GridSpring spring, Lane weight)
{
    Vec3 span = quad_span(&window->view, quad, a, b);
    Lane reciprocal = vrsqrt(square(span));
    Lane amount = spring_force(reciprocal, splat(spring.rest), splat(spring.stiffness));
    if (window->damped) {
        Vec3 rel_move = sub(load3_local(window->moves + quad->index[b], window->view.field),
                            load3_local(window->moves + quad->index[a], window->view.field));
        amount += damper_force(span, reciprocal, rel_move, splat(spring.damping));
    }
    amount *= weight;
    forces[a] = add_scaled(forces[a], span, amount);
    forces[b] = add_scaled(forces[b], span, -amount);
}

INLINE GridSpring sides_of(const ForceWindow *window, Stage stage, int axis)
{
    const ClothReals *material = &window->view.info.material;
    bool bend = stage.sides == BEND;
    GridSpring spring = {material->cell[axis] * (Real)(bend ? 2 : 1),
                         bend ? material->stiffness[BEND] : material->stiffness[STRUCTURAL],
                         bend ? material->damping[BEND] : material->damping[STRUCTURAL]};
    return spring;
}

INLINE void quad_forces(const ForceWindow *window, Stage stage, int which, int block,
                        bool diagonals, bool sides)
{
    const WindowView *view = &window->view;
    Quad quad = quad_at(view, stage, which, block);
    Vec3 forces[4];
    load_forces(window, &quad, forces);
    Lane left = column_weight(window, &quad, 0);
    Lane right = column_weight(window, &quad, 1);
    Lane top = row_weight(window, &quad, 0);
    Lane bottom = row_weight(window, &quad, 2);
    Mask across = left * right > 0;
    Mask down = top * bottom > 0;
    if (diagonals) {
        GridSpring shear = {window->view.info.material.cell[2],
                            window->view.info.material.stiffness[SHEAR],
                            window->view.info.material.damping[SHEAR]};
        Lane weight = or_zero(across & down, splat(1));
        pair_forces(window, &quad, forces, 0, 3, shear, weight);
        pair_forces(window, &quad, forces, 1, 2, shear, weight);
    }
    if (sides) {
        pair_forces(window, &quad, forces, 0, 1, sides_of(window, stage, 0), or_zero(across, top));
        pair_forces(window, &quad, forces, 2, 3, sides_of(window, stage, 0),
                    or_zero(across, bottom));
        pair_forces(window, &quad, forces, 0, 2, sides_of(window, stage, 1), or_zero(down, left));
        pair_forces(window, &quad, forces, 1, 3, sides_of(window, stage, 1), or_zero(down, right));
    }
    store_forces(window, &quad, forces);
}

KERNEL(grid_springs)
{
    ForceWindow window = force_window_of(buffers, work, scratch, false);
    if (window.view.info.is_idle != 0) {
        return;
    }
    forces_begin(buffers, work, &window);
    UNROLL_FOR_SIMD
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.form == CELL && window.view.info.material.stiffness[SHEAR] > 0;
        bool sides = stage.sides != NO_SIDES && sides_of(&window, stage, 0).stiffness > 0;
        if (diagonals || sides) {
            FOR_QUADS(&window.view, stage,
                      quad_forces(&window, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    forces_end(buffers, work, &window);
}
