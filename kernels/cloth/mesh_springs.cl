/* Adds the forces of a mesh's elastic springs to `next`, as grid_pull does for a grid. */
#include "kernels/cloth/spring.h"
#include "kernels/cloth/tile.h"
#include "kernels/colliders/force_sums.h"

KERNEL(mesh_pull)
{
    Tile tile = buffers->tiles[work.task];
    int scene = buffers->cloth_ints[tile.cloth].scene;
    if (is_idle(buffers, work, scene)) {
        return;
    }
    LOCAL Real *offsets = scratch;
    LOCAL Real *pulls = offsets + TILE_PLANE;
    LOCAL Real *moves = pulls + TILE_PLANE;
    GLOBAL const Real *damping = buffers->cloth_reals[tile.cloth].damping;
    bool damped = damping[STRUCTURAL] > 0 || damping[SHEAR] > 0 || damping[BEND] > 0;
    Real ticks = buffers->scene_reals[scene].ticks;

    Vec3 origin = tile_origin(buffers, work, tile);
    FOR_LANES (i, tile.count) {
        Vec3 move = tile_load3(buffers, work, tile, buffers->move, i);
        Vec3 offset =
            add_scaled(tile_offset(buffers, work, tile, origin, i), move, spread(LOOK_AHEAD));
        store_records(offsets, counting_from(i), record(offset, spread(0)));
        store_records(pulls, counting_from(i), record(zero3(), spread(0)));
        if (damped) {
            store_records(moves, counting_from(i), record(move, spread(0)));
        }
    }
    BARRIER();
    for (int c = 0; c < tile.colour_count; ++c) {
        Colour colour = buffers->colours[tile.first_colour + c];
        FOR_LANES (i, colour.count) {
            int spring = colour.first_spring + i;
            Indices a = spring_ends(buffers->spring_a + spring);
            Indices b = spring_ends(buffers->spring_b + spring);
            Vec3 span = sub(load_ends(offsets, b).v, load_ends(offsets, a).v);
            Lane reciprocal = inverse_root(square(span));
            Lane amount = spring_pull(reciprocal, load(buffers->spring_rest + spring),
                                      load(buffers->spring_stiffness + spring) * (ticks * ticks));
            if (damped) {
                Vec3 parting = sub(load_ends(moves, b).v, load_ends(moves, a).v);
                amount += damper_pull(span, reciprocal, parting,
                                      load(buffers->spring_damping + spring) * ticks);
            }
            Vec3 on_a = add_scaled(load_ends(pulls, a).v, span, amount);
            Vec3 on_b = add_scaled(load_ends(pulls, b).v, span, -amount);
            store_ends(pulls, a, record(on_a, spread(0)));
            store_ends(pulls, b, record(on_b, spread(0)));
        }
        BARRIER();
    }
    FOR_LANES (i, tile.count) {
        Vec3 sum = load_records(pulls, counting_from(i)).v;
        Lane inverse_mass = tile_load(buffers, tile, buffers->inverse_mass, i);
        tile_store3(
            buffers, work, tile, buffers->next, i,
            add_scaled(tile_load3(buffers, work, tile, buffers->next, i), sum, inverse_mass));
        note_forces_if_pinned(buffers, scene, tile_slots_from(buffers, tile, i), tile.count - i,
                              inverse_mass, sum);
    }
}
