/* Rigid springs of a grid: one Gauss-Seidel pass of position-based distance constraints. */
#include "kernels/cloth/spring.h"
#include "kernels/cloth/window.h"

/* A pin has its move folded into its offset, and the inverse mass PIN_INVERSE_MASS. That is too
 * small to affect the solve, but lets `move` accumulate the impulses on the pin for free. */
typedef struct Particle {
    Vec3 move;
    Lane inverse_mass;
} Particle;

/* `span` is from a to b, before their moves. */
INLINE void spring_project(Particle *a, Particle *b, Vec3 span, Lane rest_squared, bool rope)
{
    span = add(span, sub(b->move, a->move));
    Lane lambda = spring_projection(span, a->inverse_mass + b->inverse_mass, rest_squared, rope);
    a->move = add_scaled(a->move, span, lambda * a->inverse_mass);
    b->move = sub_scaled(b->move, span, lambda * b->inverse_mass);
}

/* Particles are stored in the four fields at view->extra. */
INLINE void project_quad(const WindowView *view, Stage stage, int which, int block, bool diagonals,
                         bool sides)
{
    Quad quad = quad_at(view, stage, which, block);
    const ClothReals *material = &view->info.material;
    bool ropes = material->longest > 1;
    Particle at[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        at[k].move = load3_local(view->extra + quad.index[k], view->field);
        at[k].inverse_mass = load_local(view->extra + 3 * view->field + quad.index[k]);
    }
    if (diagonals) {
        Lane rest_squared = splat(material->cell[2] * material->cell[2]);
        spring_project(&at[0], &at[3], quad_span(view, &quad, 0, 3), rest_squared, ropes);
        spring_project(&at[1], &at[2], quad_span(view, &quad, 1, 2), rest_squared, ropes);
    }
    if (sides) {
        Real cells_squared =
            (Real)(stage.form == CELL ? 1 : 4) * material->longest * material->longest;
        Lane across = splat(material->cell[0] * material->cell[0] * cells_squared);
        Lane down = splat(material->cell[1] * material->cell[1] * cells_squared);
        spring_project(&at[0], &at[1], quad_span(view, &quad, 0, 1), across, ropes);
        spring_project(&at[2], &at[3], quad_span(view, &quad, 2, 3), across, ropes);
        spring_project(&at[0], &at[2], quad_span(view, &quad, 0, 2), down, ropes);
        spring_project(&at[1], &at[3], quad_span(view, &quad, 1, 3), down, ropes);
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store3_local(view->extra + quad.index[k], view->field, at[k].move);
    }
}

INLINE void load_particles(const Buffers *buffers, Work work, const WindowView *view)
{
    bool starts = view->info.cloth.starter == STARTER_PROJECT;
    Prediction prediction = view->info.prediction;
    GLOBAL const Real *moves = starts ? buffers->move : buffers->next;
    FOR_RUNS (run, view, BLOCK_PLACES, 0) {
        Vec3 offset = load_offset(buffers, work, view, run);
        Particle particle = {load3(moves + run.slot, work.stride),
                             load(buffers->inverse_mass + run.slot)};
        if (starts) {
            particle.move = predicted(buffers, work, &prediction, run.slot, particle.move,
                                      particle.inverse_mass);
        }
        Mask pinned = particle.inverse_mass == 0;
        if (any_lane(pinned)) {
            offset = vselect3(pinned, add(offset, particle.move), offset);
            particle.move = vselect3(pinned, zero3(), particle.move);
            particle.inverse_mass = vselect(pinned, splat(PIN_INVERSE_MASS), particle.inverse_mass);
        }
        store3_local(view->offsets + run.local_index, view->field, offset);
        store3_local(view->extra + run.local_index, view->field, particle.move);
        store_local(view->extra + 3 * view->field + run.local_index, particle.inverse_mass);
    }
}

INLINE void store_particles(const Buffers *buffers, Work work, const WindowView *view)
{
    GLOBAL Real *moves = sprung_move(buffers, view->info.cloth);
    FOR_RUNS (run, view, BLOCK_PLACES, PROJECT_HALO) {
        Vec3 move = load3_local(view->extra + run.local_index, view->field);
        Mask pinned =
            load_local(view->extra + 3 * view->field + run.local_index) == PIN_INVERSE_MASS;
        if (any_lane(pinned)) {
            add_forces_if_pinned(
                buffers, work.stride, view->info.cloth.scene, counting_from(run.slot), run.count,
                vselect(pinned, splat(0), splat(1)), scale(move, splat(1 / PIN_INVERSE_MASS)));
            move = vselect3(pinned, load3(buffers->next + run.slot, work.stride), move);
            /* The pin's move is already in place, and other windows are reading it. */
            if (LANES == 1 && !overwrites_move(view->info.cloth)) {
                continue;
            }
        }
        store3_first(moves + run.slot, work.stride, move, run.count);
    }
}

KERNEL(grid_project)
{
    WindowView view = view_of(buffers, work, scratch, PROJECT_PLANES);
    if (view.info.is_idle != 0) {
        return;
    }
    load_origins(buffers, work, &view);
    BARRIER();
    load_particles(buffers, work, &view);
    BARRIER();
    UNROLL_FOR_SIMD
    for (int s = 0; s < STAGE_COUNT; ++s) {
        Stage stage = STAGES[s];
        bool diagonals = stage.form == CELL && (view.info.cloth.rigid >> SHEAR & 1) != 0;
        bool sides = stage.sides != NO_SIDES && (view.info.cloth.rigid >> stage.sides & 1) != 0;
        if (diagonals || sides) {
            FOR_QUADS(&view, stage, project_quad(&view, stage, which, block, diagonals, sides))
        }
        BARRIER();
    }
    store_particles(buffers, work, &view);
}
