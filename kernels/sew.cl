/* Draws stitches shut, and holds them. A stitch is a rope from a particle to a point between two
 * others, which shortens smoothly to nothing.
 *
 * A scene's stitches are one task, in colours that share no particle. It goes back through them and
 * then forward, as mesh_project does and for the same reason. */
#include "forces.h"

/* There and back. Where panels meet, stitches share particles and may pull an edge shut. */
#define SWEEPS 3

/* In the units of its length as it began. */
INLINE Real stitch_length(Real progress)
{
    Real u = least(most(progress, 0), 1);
    return 1 - u * u * (3 - 2 * u);
}

/* A stitch, as the moves so far would leave it. */
typedef struct Rope {
    Vec3 span;
    Real allowed; /* length */
    Real give;    /* 0 if it cannot draw */
} Rope;

INLINE Real stitch_weight(StitchReals reals, int k)
{
    return k == 0 ? -1 : k == 1 ? 1 - reals.along : reals.along;
}

INLINE Rope rope_of(const Buffers *buffers, Work work, int scene, int index)
{
    Stitch stitch = buffers->stitches[index];
    StitchReals reals = buffers->stitch_reals[index];
    Rope rope = {zero3(), 0, 0};
    Real now = cloth_age(buffers->scene_ints + scene, work);
    if (now < reals.begin) {
        return rope;
    }
    Point first = load_point(buffers, work, stitch.slots[0]);
    Vec3 span = zero3();
    Vec3 parting = zero3();
    for (int k = 0; k < 3; ++k) {
        int slot = stitch.slots[k];
        Real weight = stitch_weight(reals, k);
        GLOBAL const Real *moves = sprung_move(buffers, buffers->cloth_ints[stitch.cloths[k > 0]]);
        span = add_scaled(span, offset_from(load_point(buffers, work, slot), first), weight);
        parting = add_scaled(parting, load3(moves + slot, work.stride), weight);
        rope.give = fused(weight * weight, buffers->inverse_mass[slot], rope.give);
    }
    Real length = root(square(settle3(span)));
    GLOBAL StitchState *state = buffers->stitch_states + index;
    if (state->start < 0) {
        state->start = settle(length);
        state->allowed = state->start;
    }
    /* What holds it open pays it out, and it catches up at twice its top speed, not at a blow. Its
     * own lag and a light push do not, or a seam under load would creep open. */
    Real paid_out =
        rope.give == 0 ? length : most(state->allowed, length - state->lag - reals.stretch);
    Real catching_up = fused(3 * state->start, reals.rate, buffers->scene_reals[scene].ease);
    rope.allowed = most(state->start * stitch_length((now + 1 - reals.begin) * reals.rate),
                        paid_out - catching_up);
    rope.span = settle3(add(span, parting));
    return rope;
}

INLINE void draw_stitch(const Buffers *buffers, Work work, int scene, int index, Rope rope)
{
    if (rope.give == 0) {
        return;
    }
    Real excess = 1 - rope.allowed * inverse_root(square(rope.span));
    if (excess <= 0) {
        return;
    }
    Stitch stitch = buffers->stitches[index];
    Vec3 impulse = settle3(scale(rope.span, -excess * inverse(rope.give)));
    for (int k = 0; k < 3; ++k) {
        int slot = stitch.slots[k];
        Real weight = stitch_weight(buffers->stitch_reals[index], k);
        GLOBAL Real *moves = sprung_move(buffers, buffers->cloth_ints[stitch.cloths[k > 0]]) + slot;
        Real inverse_mass = buffers->inverse_mass[slot];
        store3(moves, work.stride,
               add_scaled(load3(moves, work.stride), impulse, weight * inverse_mass));
        note_forces_if_pinned(buffers, scene, counting_from(slot), 1, inverse_mass,
                              scale(impulse, weight));
    }
}

INLINE void note_rope(const Buffers *buffers, int index, Rope rope)
{
    Real lag = rope.give == 0 ? 0 : most(root(square(rope.span)) - rope.allowed, 0);
    GLOBAL StitchState *state = buffers->stitch_states + index;
    state->allowed = settle(rope.allowed);
    state->lag = settle(least(lag, buffers->stitch_reals[index].most_lag));
}

KERNEL(sew)
{
    Sewing sewing = buffers->sewings[work.task];
    int colours = is_idle(buffers, work, sewing.scene) ? 0 : sewing.colour_count;
    /* One more pass through the colours notes what the sweeps have left. */
    int drawing_turns = 2 * SWEEPS * colours;
    for (int turn = 0; turn < drawing_turns + colours; ++turn) {
        int c = turn % (2 * colours) - colours;
        Colour colour = buffers->colours[sewing.first_colour + (c < 0 ? -1 - c : c)];
        FOR_LANES (i, colour.count) {
            int index = colour.first_spring + i;
            Rope rope = rope_of(buffers, work, sewing.scene, index);
            if (turn < drawing_turns) {
                draw_stitch(buffers, work, sewing.scene, index, rope);
            } else {
                note_rope(buffers, index, rope);
            }
        }
        GLOBAL_BARRIER();
    }
}
