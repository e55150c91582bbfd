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

INLINE void draw_stitch(const Buffers *buffers, Work work, int scene, int index)
{
    Stitch stitch = buffers->stitches[index];
    StitchReals reals = buffers->stitch_reals[index];
    Real now = cloth_age(buffers->scene_ints + scene, work);
    if (now < reals.begin) {
        return;
    }
    Real weights[3] = {-1, 1 - reals.along, reals.along};
    Point first = load_point(buffers, work, stitch.slots[0]);
    Vec3 span = zero3();
    Vec3 parting = zero3();
    Real give = 0;
    for (int k = 0; k < 3; ++k) {
        int slot = stitch.slots[k];
        GLOBAL const Real *moves = sprung_move(buffers, buffers->cloth_ints[stitch.cloths[k > 0]]);
        span = add_scaled(span, offset_from(load_point(buffers, work, slot), first), weights[k]);
        parting = add_scaled(parting, load3(moves + slot, work.stride), weights[k]);
        give = fused(weights[k] * weights[k], buffers->inverse_mass[slot], give);
    }
    Real length = root(square(settle3(span)));
    if (buffers->stitch_starts[index] < 0) {
        buffers->stitch_starts[index] = settle(length);
    }
    Real start = buffers->stitch_starts[index];
    /* One that something has held open catches up at twice its top speed, and not at a blow. */
    Real allowed = most(start * stitch_length((now + 1 - reals.begin) * reals.rate),
                        length - fused(3 * start, reals.rate, buffers->scene_reals[scene].ease));
    span = settle3(add(span, parting));
    Real excess = 1 - allowed * inverse_root(square(span));
    if (excess <= 0 || give == 0) {
        return;
    }
    Vec3 impulse = settle3(scale(span, -excess * inverse(give)));
    for (int k = 0; k < 3; ++k) {
        int slot = stitch.slots[k];
        GLOBAL Real *moves = sprung_move(buffers, buffers->cloth_ints[stitch.cloths[k > 0]]) + slot;
        Real inverse_mass = buffers->inverse_mass[slot];
        store3(moves, work.stride,
               add_scaled(load3(moves, work.stride), impulse, weights[k] * inverse_mass));
        note_forces_if_pinned(buffers, scene, counting_from(slot), 1, inverse_mass,
                              scale(impulse, weights[k]));
    }
}

KERNEL(sew)
{
    Sewing sewing = buffers->sewings[work.task];
    int colours = is_idle(buffers, work, sewing.scene) ? 0 : sewing.colour_count;
    for (int turn = 0; turn < 2 * SWEEPS * colours; ++turn) {
        int c = turn % (2 * colours) - colours;
        Colour colour = buffers->colours[sewing.first_colour + (c < 0 ? -1 - c : c)];
        FOR_LANES (i, colour.count) {
            draw_stitch(buffers, work, sewing.scene, colour.first_spring + i);
        }
        GLOBAL_BARRIER();
    }
}
