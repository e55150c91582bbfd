/* Projects a grid's rigid springs, one after another: from `next` to `move`. */
#include "forces.h"
#include "spring.h"
#include "window.h"

/* A particle's Mover is in the four fields at view->rest. */
INLINE void project_quad(const View *view, const ClothReals *material, Stage stage, int which,
                         int block, bool diagonals, bool sides)
{
    Quad quad = quad_at(view, stage, which, block);
    bool ropes = material->longest > 1;
    Mover at[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        at[k].move = load3_local(view->rest + quad.index[k], view->field);
        at[k].inverse_mass = load_local(view->rest + 3 * view->field + quad.index[k]);
    }
    if (diagonals) {
        Lane rest_squared = spread(material->cell[2] * material->cell[2]);
        spring_project(&at[0], &at[3], quad_span(view, &quad, 0, 3), rest_squared, ropes);
        spring_project(&at[1], &at[2], quad_span(view, &quad, 1, 2), rest_squared, ropes);
    }
    if (sides) {
        Real cells_squared =
            (Real)(stage.form == CELL ? 1 : 4) * material->longest * material->longest;
        Lane across = spread(material->cell[0] * material->cell[0] * cells_squared);
        Lane down = spread(material->cell[1] * material->cell[1] * cells_squared);
        spring_project(&at[0], &at[1], quad_span(view, &quad, 0, 1), across, ropes);
        spring_project(&at[2], &at[3], quad_span(view, &quad, 2, 3), across, ropes);
        spring_project(&at[0], &at[2], quad_span(view, &quad, 0, 2), down, ropes);
        spring_project(&at[1], &at[3], quad_span(view, &quad, 1, 3), down, ropes);
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(view->rest + quad.index[k], view->field, at[k].move);
    }
}

KERNEL(grid_project)
{
    View view = view_of(buffers, work, scratch);
    if (is_idle(buffers, work, view.cloth.scene)) {
        return;
    }
    ClothReals material = buffers->cloth_reals[view.window.cloth];

    load_origins(buffers, work, &view);
    BARRIER();
    for (int i = ITEM; i < run_count(&view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(&view, i, BLOCK_PLACES, 0);
        Vec3 offset = load_offset(buffers, work, &view, run);
        Mover mover = mover_of(load3(buffers->next + run.slot, work.stride),
                               load(buffers->inverse_mass + run.slot), &offset);
        store3_local(view.offsets + run.local_index, view.field, offset);
        store3_local(view.rest + run.local_index, view.field, mover.move);
        store_local(view.rest + 3 * view.field + run.local_index, mover.inverse_mass);
    }
    BARRIER();
    UNROLL_FOR_SIMD
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.form == CELL && (view.cloth.rigid >> SHEAR & 1) != 0;
        bool sides = stage.sides != NO_SIDES && (view.cloth.rigid >> stage.sides & 1) != 0;
        if (diagonals || sides) {
            FOR_QUADS(&view, stage,
                      project_quad(&view, &material, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    for (int i = ITEM; i < run_count(&view, BLOCK_PLACES); i += ITEMS) {
        Run run = run_at(&view, i, BLOCK_PLACES, PROJECT_HALO);
        if (run.count > 0) {
            Vec3 move = load3_local(view.rest + run.local_index, view.field);
            Lane inverse_mass = load(buffers->inverse_mass + run.slot);
            if (any_lane(inverse_mass == 0)) {
                note_forces_if_pinned(buffers, view.cloth.scene, counting_from(run.slot), run.count,
                                      inverse_mass, impulse_on_pin(move));
                move =
                    choose3(inverse_mass == 0, load3(buffers->next + run.slot, work.stride), move);
            }
            store3_first(buffers->move + run.slot, work.stride, move, run.count);
        }
    }
}
