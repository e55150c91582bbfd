/* Projects a mesh's rigid springs, colour by colour. The first pass goes from `next` to `move`, and
 * later ones work in `move`.
 *
 * It goes back through the colours and then forward again. A sweep in one direction is not
 * symmetric, and on a curved mesh that feeds flutter until the cloth shakes with no load at all. */
#include "forces.h"
#include "spring.h"
#include "tile.h"

INLINE Mover load_movers(LOCAL const Real *movers, Indices indices)
{
    Record r = load_records(movers, indices);
    Mover mover = {r.v, r.w};
    return mover;
}

KERNEL(mesh_project)
{
    Tile tile = buffers->tiles[work.task];
    int scene = buffers->cloth_ints[tile.cloth].scene;
    if (is_idle(buffers, work, scene)) {
        return;
    }
    LOCAL Real *offsets = scratch;
    LOCAL Real *movers = offsets + TILE_PLANE;

    Real longest = buffers->cloth_reals[tile.cloth].longest;
    Vec3 origin = tile_origin(buffers, work, tile);
    GLOBAL const Real *moves = tile.in_order ? buffers->next : buffers->move;
    FOR_LANES (i, tile.count) {
        Vec3 offset = tile_offset(buffers, work, tile, origin, i);
        Mover mover = mover_of(tile_load3(buffers, work, tile, moves, i),
                               tile_load(buffers, tile, buffers->inverse_mass, i), &offset);
        store_records(offsets, counting_from(i), record(offset, spread(0)));
        store_records(movers, counting_from(i), record(mover.move, mover.inverse_mass));
    }
    BARRIER();
    for (int c = -tile.colour_count; c < tile.colour_count; ++c) {
        Colour colour = buffers->colours[tile.first_colour + (c < 0 ? -1 - c : c)];
        FOR_LANES (i, colour.count) {
            int spring = colour.first_spring + i;
            Indices a = spring_ends(buffers->spring_a + spring);
            Indices b = spring_ends(buffers->spring_b + spring);
            Vec3 span = sub(load_records(offsets, b).v, load_records(offsets, a).v);
            Mover at_a = load_movers(movers, a);
            Mover at_b = load_movers(movers, b);
            Lane rest = load(buffers->spring_rest + spring) * longest;
            spring_project(&at_a, &at_b, span, rest * rest, longest > 1);
            store_records(movers, a, record(at_a.move, at_a.inverse_mass));
            store_records(movers, b, record(at_b.move, at_b.inverse_mass));
        }
        BARRIER();
    }
    FOR_LANES (i, tile.count) {
        Mover mover = load_movers(movers, counting_from(i));
        Mask pinned = mover.inverse_mass == PIN_GIVE;
        if (any_lane(pinned)) {
            note_forces_if_pinned(buffers, scene, tile_slots_from(buffers, tile, i), tile.count - i,
                                  choose(pinned, spread(0), spread(1)), impulse_on_pin(mover.move));
            mover.move =
                choose3(pinned, tile_load3(buffers, work, tile, buffers->next, i), mover.move);
        }
        tile_store3(buffers, work, tile, buffers->move, i, mover.move);
    }
}
