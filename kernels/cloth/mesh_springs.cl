/* Elastic springs and dampers of a mesh, integrated explicitly: adds their forces to `next`. */
#include "kernels/cloth/spring.h"
#include "kernels/cloth/tile.h"
#include "kernels/colliders/force_sums.h"

KERNEL(mesh_springs)
{
    Tile tile = buffers->tiles[work.task];
    int scene = buffers->cloth_ints[tile.cloth].scene;
    if (is_idle(buffers, work, scene)) {
        return;
    }
    LOCAL Real *offsets = scratch;
    LOCAL Real *forces = offsets + TILE_PLANE;
    LOCAL Real *moves = forces + TILE_PLANE;
    GLOBAL const Real *damping = buffers->cloth_reals[tile.cloth].damping;
    bool damped = damping[STRUCTURAL] > 0 || damping[SHEAR] > 0 || damping[BEND] > 0;
    Real ticks = buffers->scene_reals[scene].ticks;

    Vec3 origin = tile_origin(buffers, work, tile);
    FOR_LANES (i, tile.count) {
        Vec3 move = tile_load3(buffers, work, tile, buffers->move, i);
        Vec3 offset =
            add_scaled(tile_offset(buffers, work, tile, origin, i), move, splat(LOOK_AHEAD));
        store_records(offsets, counting_from(i), record(offset, splat(0)));
        store_records(forces, counting_from(i), record(zero3(), splat(0)));
        if (damped) {
            store_records(moves, counting_from(i), record(move, splat(0)));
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
            Lane reciprocal = vrsqrt(square(span));
            Lane amount = spring_force(reciprocal, load(buffers->spring_rest + spring),
                                       load(buffers->spring_stiffness + spring) * (ticks * ticks));
            if (damped) {
                Vec3 rel_move = sub(load_ends(moves, b).v, load_ends(moves, a).v);
                amount += damper_force(span, reciprocal, rel_move,
                                       load(buffers->spring_damping + spring) * ticks);
            }
            Vec3 on_a = add_scaled(load_ends(forces, a).v, span, amount);
            Vec3 on_b = add_scaled(load_ends(forces, b).v, span, -amount);
            store_ends(forces, a, record(on_a, splat(0)));
            store_ends(forces, b, record(on_b, splat(0)));
        }
        BARRIER();
    }
    FOR_LANES (i, tile.count) {
        Vec3 sum = load_records(forces, counting_from(i)).v;
        Lane inverse_mass = tile_load(buffers, tile, buffers->inverse_mass, i);
        tile_store3(
            buffers, work, tile, buffers->next, i,
            add_scaled(tile_load3(buffers, work, tile, buffers->next, i), sum, inverse_mass));
        add_forces_if_pinned(buffers, work.stride, scene, tile_slots_from(buffers, tile, i),
                             tile.count - i, inverse_mass, sum);
    }
}
