/* Sewing: closes stitches and holds them shut. A stitch is a rope constraint from a particle to a
 * point between two others, whose length shrinks smoothly to zero.
 *
 * A garment's stitches are one task, graph-coloured and projected by symmetric Gauss-Seidel, as in
 * mesh_project and for the same reason.
 *
 * In filtered fabric a projection would move only the stitch's own particles, and the seam would
 * gape under load. There each stitch acts once, as a spring that the filter includes. Springs do
 * not depend on each other, so pull_stitches works them all out at once, and only the additions to
 * the moves go by colour. */
#include "kernels/colliders/force_sums.h"

/* Symmetric sweeps. Where panels meet, stitches share particles and may pull an edge shut. */
#define SWEEPS 3
/* A spring's preload integrates its gap at PRELOAD_RATE per second, up to MAX_PRELOAD * max_lag. */
#define PRELOAD_RATE REAL(30.0)
#define MAX_PRELOAD REAL(0.5)
/* Contacts split a particle's mass, so the more it has, the less each can bear. Past this split
 * count a spring weakens too, or it would crush a fold that its seam has caught. */
#define FULL_STRENGTH_SPLITS REAL(8.0)
/* A shut stitch in contact is jammed if it gapes by this many times its `stretch`. */
#define JAMMED_GAP 3

/* The scheduled length over the initial length: a smoothstep from 1 to 0. */
INLINE Real stitch_length(Real progress)
{
    Real u = vmin(vmax(progress, 0), 1);
    return 1 - u * u * (3 - 2 * u);
}

/* The largest mass-splitting count among a stitch's particles. It is 0 if they have no contact. */
INLINE Real stitch_splits(const Buffers *buffers, Work work, int scene, int index)
{
    Real splits = 0;
    for (int k = 0; k < 3 && has_bvh(buffers, scene); ++k) {
        int slot = buffers->stitches[index].slots[k];
        splits = vmax(splits, buffers->contact_history[HISTORY_SPLITS * work.stride + slot]);
    }
    return splits;
}

/* The fraction of its greatest force that a stitch may pull with. */
INLINE Real stitch_strength(Real splits)
{
    return splits > FULL_STRENGTH_SPLITS ? FULL_STRENGTH_SPLITS * inverse(splits) : 1;
}

/* A stitch as a rope constraint, after the moves so far. */
typedef struct Rope {
    Vec3 span;
    Real allowed;  /* length */
    Real inv_mass; /* effective; 0 if the stitch is inactive */
    Real max_lag;
} Rope;

INLINE Real stitch_weight(StitchReals reals, int k)
{
    return k == 0 ? -1 : k == 1 ? 1 - reals.along : reals.along;
}

/* The vector from a stitch's first particle to its other end, and its change. */
typedef struct StitchGeometry {
    Vec3 span;
    Vec3 last_rel_move;
    Real inv_mass;
} StitchGeometry;

INLINE StitchGeometry stitch_geometry(const Buffers *buffers, Work work, int index)
{
    Stitch stitch = buffers->stitches[index];
    Point first = load_point(buffers, work, stitch.slots[0]);
    StitchGeometry s = {zero3(), zero3(), 0};
    UNROLL
    for (int k = 0; k < 3; ++k) {
        int slot = stitch.slots[k];
        Real weight = stitch_weight(buffers->stitch_reals[index], k);
        s.span = add_scaled(s.span, offset_from(load_point(buffers, work, slot), first), weight);
        s.last_rel_move =
            add_scaled(s.last_rel_move, load3(buffers->move + slot, work.stride), weight);
        s.inv_mass = vfma(weight * weight, buffers->inverse_mass[slot], s.inv_mass);
    }
    return s;
}

INLINE GLOBAL Real *stitched_move(const Buffers *buffers, Stitch stitch, int k)
{
    return sprung_move(buffers, buffers->cloth_ints[stitch.cloths[k > 0]]) + stitch.slots[k];
}

/* How the moves so far change a stitch's span. */
INLINE Vec3 relative_move(const Buffers *buffers, Work work, int index)
{
    Vec3 move = zero3();
    UNROLL
    for (int k = 0; k < 3; ++k) {
        move = add_scaled(move,
                          load3(stitched_move(buffers, buffers->stitches[index], k), work.stride),
                          stitch_weight(buffers->stitch_reals[index], k));
    }
    return move;
}

INLINE Rope rope_of(const Buffers *buffers, Work work, int scene, int index, StitchGeometry s,
                    Real splits)
{
    StitchReals reals = buffers->stitch_reals[index];
    Rope rope = {zero3(), 0, 0, reals.max_lag * stitch_strength(splits)};
    Real now = cloth_age(buffers, work, scene);
    if (now < reals.begin) {
        return rope;
    }
    rope.inv_mass = s.inv_mass;
    Real length = vsqrt(square(flush_tiny3(s.span)));
    GLOBAL StitchState *state = buffers->stitch_states + index;
    if (state->start < 0) {
        state->start = flush_tiny(length);
        state->allowed = state->start;
    }
    /* A stitch that is held open lengthens, then catches up at twice its top closing speed, not all
     * at once. Its own lag and a light push do not lengthen it, or a seam under load would creep
     * open. Once it is shut, neither does a ball's push in one substep. */
    Real lag = state->allowed == 0 ? rope.max_lag : state->lag;
    Real paid_out =
        rope.inv_mass == 0 ? length : vmax(state->allowed, length - lag - reals.stretch);
    Real step = buffers->scene_reals[scene].ticks;
    Real catching_up = vfma(3 * state->start, reals.rate * step, buffers->scene_reals[scene].ease);
    rope.allowed = vmax(state->start * stitch_length((now + step - reals.begin) * reals.rate),
                        paid_out - catching_up);
    rope.span = flush_tiny3(reals.stiffness > 0 ? add_scaled(s.span, s.last_rel_move, LOOK_AHEAD)
                                                : add(s.span, relative_move(buffers, work, index)));
    return rope;
}

INLINE void apply_impulse(const Buffers *buffers, Work work, int scene, int index, Vec3 impulse)
{
    Stitch stitch = buffers->stitches[index];
    StitchReals reals = buffers->stitch_reals[index];
    bool measures = measures_forces(buffers, scene);
    GLOBAL Real *places[3];
    Vec3 moves[3];
    Real inverse_masses[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        places[k] = stitched_move(buffers, stitch, k);
        moves[k] = load3(places[k], work.stride);
        inverse_masses[k] = buffers->inverse_mass[stitch.slots[k]];
    }
    UNROLL
    for (int k = 0; k < 3; ++k) {
        Real weight = stitch_weight(reals, k);
        /* Two of a stitch's slots may be the same. */
        UNROLL
        for (int j = 0; j < k; ++j) {
            moves[k] = vselect3(stitch.slots[j] == stitch.slots[k], moves[j], moves[k]);
        }
        moves[k] = flush_tiny3(add_scaled(moves[k], impulse, weight * inverse_masses[k]));
        store3(places[k], work.stride, moves[k]);
        if (measures) {
            add_forces_if_pinned(buffers, work.stride, scene, counting_from(stitch.slots[k]), 1,
                                 inverse_masses[k], scale(impulse, weight));
        }
    }
}

/* How much longer than `length` a rope is, as a fraction of its span. */
INLINE Real excess_over(Rope rope, Real length)
{
    return rope.inv_mass > 0 ? vmax(1 - length * vrsqrt(square(rope.span)), 0) : 0;
}

INLINE void project_stitch(const Buffers *buffers, Work work, int scene, int index, Rope rope)
{
    Real excess = excess_over(rope, rope.allowed);
    if (excess > 0) {
        apply_impulse(buffers, work, scene, index,
                      flush_tiny3(scale(rope.span, -excess * inverse(rope.inv_mass))));
    }
}

/* Once the stitch is shut, a preload takes up its gap, like an augmented Lagrangian's multiplier. A
 * gap under `stretch` is left alone, or the preload would feed every small vibration. */
INLINE Vec3 spring_impulse(const Buffers *buffers, int scene, int index, Rope rope)
{
    StitchReals reals = buffers->stitch_reals[index];
    GLOBAL const SceneReals *clock = buffers->scene_reals + scene;
    GLOBAL Real *kept = buffers->stitch_states[index].preload;
    Real gain = rope.allowed == 0 ? excess_over(rope, reals.stretch) * PRELOAD_RATE : 0;
    Vec3 preload = flush_tiny3(add_scaled(splat3(kept), rope.span, gain * inverse(clock->rate)));
    Real max_preload = MAX_PRELOAD * rope.max_lag;
    if (square(preload) > max_preload * max_preload) {
        preload = flush_tiny3(scale(preload, max_preload * vrsqrt(square(preload))));
    }
    store3(kept, 1, preload);
    Vec3 stretch = flush_tiny3(add_scaled(preload, rope.span, excess_over(rope, rope.allowed)));
    return scale(stretch, -reals.stiffness * (clock->ticks * clock->ticks));
}

INLINE void save_rope(const Buffers *buffers, int index, Rope rope)
{
    Real lag = rope.inv_mass == 0 ? 0 : vmax(vsqrt(square(rope.span)) - rope.allowed, 0);
    GLOBAL StitchState *state = buffers->stitch_states + index;
    state->allowed = flush_tiny(rope.allowed);
    state->lag = flush_tiny(vmin(lag, rope.max_lag));
}

/* A chunk is a run of the stitches of the scene in `cloth`, which are springs. */
KERNEL(pull_stitches)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count) {
        int index = chunk.first + i;
        StitchGeometry geometry = stitch_geometry(buffers, work, index);
        Real splits = stitch_splits(buffers, work, chunk.cloth, index);
        Real stretch = buffers->stitch_reals[index].stretch;
        Rope rope = rope_of(buffers, work, chunk.cloth, index, geometry, splits);
        Vec3 impulse = spring_impulse(buffers, chunk.cloth, index, rope);
        save_rope(buffers, index, rope);
        StitchState state = buffers->stitch_states[index];
        Real limit = JAMMED_GAP * stretch;
        GLOBAL StitchWork *left = buffers->stitch_work + index;
        store3(left->impulse, 1, impulse);
        left->inv_mass = rope.inv_mass;
        left->span[0] = geometry.span.x;
        left->span[1] = geometry.span.y;
        left->span[2] = geometry.span.z;
        left->reach =
            state.start >= 0 && state.allowed == 0 ? stretch * stitch_strength(splits) : -1;
        left->jammed = splits > 0 ? limit * limit : FAR_AWAY;
    }
}

KERNEL(sew)
{
    SeamTask task = buffers->seam_tasks[work.task];
    int colours = is_idle(buffers, work, task.scene) ? 0 : task.colour_count;
    /* One more pass over the colours records what the sweeps left. Springs need only that pass. */
    int solve_passes = task.has_springs != 0 ? 0 : 2 * SWEEPS * colours;
    for (int pass = 0; pass < solve_passes + colours; ++pass) {
        int c = pass % (2 * colours) - colours;
        Colour colour =
            buffers->colours[task.first_colour + (c < 0 ? -1 - c : c) * task.colour_stride];
        FOR_LANES (i, colour.count) {
            int index = colour.first_spring + i;
            if (task.has_springs != 0) {
                StitchWork left = buffers->stitch_work[index];
                if (left.inv_mass > 0) {
                    apply_impulse(buffers, work, task.scene, index,
                                  vec3(left.impulse[0], left.impulse[1], left.impulse[2]));
                }
                continue;
            }
            Rope rope =
                rope_of(buffers, work, task.scene, index, stitch_geometry(buffers, work, index), 0);
            if (pass < solve_passes) {
                project_stitch(buffers, work, task.scene, index, rope);
            } else {
                save_rope(buffers, index, rope);
            }
        }
        GLOBAL_BARRIER();
    }
}

/* A spring leaves a gap, across which the two sides would intersect. After the filter, this closes
 * as much of it as contact could bear. */
KERNEL(close_seams)
{
    SeamTask task = buffers->seam_tasks[work.task];
    int colours =
        is_idle(buffers, work, task.scene) || task.has_springs == 0 ? 0 : task.colour_count;
    for (int c = 0; c < colours; ++c) {
        Colour colour = buffers->colours[task.first_colour + c * task.colour_stride];
        FOR_LANES (i, colour.count) {
            int index = colour.first_spring + i;
            StitchWork left = buffers->stitch_work[index];
            Vec3 gap = flush_tiny3(add(vec3(left.span[0], left.span[1], left.span[2]),
                                       relative_move(buffers, work, index)));
            if (left.reach < 0) {
                continue;
            }
            if (square(gap) > left.jammed) {
                ATOMIC_ADD(&buffers->contact_flags[task.scene].jammed, 1U);
            }
            Real fraction = vmin(left.reach * vrsqrt(square(gap)), 1);
            apply_impulse(buffers, work, task.scene, index,
                          flush_tiny3(scale(
                              gap, left.inv_mass > 0 ? -fraction * inverse(left.inv_mass) : 0)));
        }
        GLOBAL_BARRIER();
    }
}
