/* Rigid springs of a mesh: position-based distance constraints, by graph-coloured Gauss-Seidel. The
 * first pass reads `next` and writes `move`; later ones work in `move`.
 *
 * The sweep is symmetric: backward through the colours, then forward. On a curved mesh a one-way
 * sweep feeds flutter, until the cloth shakes with no load at all. */
#include "kernels/cloth/spring.h"
#include "kernels/cloth/tile.h"
#include "kernels/colliders/force_sums.h"

OUT_OF_LINE void add_pin_impulses(const Buffers *buffers, int stride, Tile tile,
                                  GLOBAL const unsigned short *ends, int count, Lane inverse_mass,
                                  Vec3 impulse)
{
    Indices slots = counting_from(0);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        int index = tile.first + ends[lane] / 4;
        slots.at[lane] = tile.in_order ? index : buffers->tile_slots[index];
    }
    add_forces_if_pinned(buffers, stride, buffers->cloth_ints[tile.cloth].scene, slots, count,
                         inverse_mass, impulse);
}

typedef struct Sweep {
    Tile tile;
    /* Storing offset + move in one record would halve the loads. But its rounding error is not
     * along the springs, and sets a free cloth drifting at millimetres a second. */
    LOCAL Real *offsets;
    LOCAL Real *moves; /* with inverse masses */
    GLOBAL const unsigned short *spring_a;
    GLOBAL const unsigned short *spring_b;
    GLOBAL const Real *rests;
    Real longest;
    bool measures;
    int stride;
} Sweep;

/* Projects one or two runs of LANES springs from `first`. `left` springs remain in the colour. */
INLINE void project_runs(const Buffers *buffers, const Sweep *sweep, int first, int left, int runs)
{
    Record a[2];
    Record b[2];
    Vec3 spans[2];
    Lane lambdas[2];
    UNROLL
    for (int k = 0; k < runs; ++k) {
        Indices at_a = spring_ends(sweep->spring_a + first + k * LANES);
        Indices at_b = spring_ends(sweep->spring_b + first + k * LANES);
        a[k] = load_ends(sweep->moves, at_a);
        spans[k] = load_ends(sweep->offsets, at_a).v;
        b[k] = load_ends(sweep->moves, at_b);
        spans[k] = add(sub(load_ends(sweep->offsets, at_b).v, spans[k]), sub(b[k].v, a[k].v));
        Lane rest = load(sweep->rests + first + k * LANES) * sweep->longest;
        lambdas[k] = spring_projection(spans[k], a[k].w + b[k].w, rest * rest, sweep->longest > 1);
    }
    UNROLL
    for (int k = 0; k < runs; ++k) {
        GLOBAL const unsigned short *at_a = sweep->spring_a + first + k * LANES;
        GLOBAL const unsigned short *at_b = sweep->spring_b + first + k * LANES;
        store_ends(sweep->moves, spring_ends(at_a),
                   record(add_scaled(a[k].v, spans[k], lambdas[k] * a[k].w), a[k].w));
        store_ends(sweep->moves, spring_ends(at_b),
                   record(sub_scaled(b[k].v, spans[k], lambdas[k] * b[k].w), b[k].w));
        if (sweep->measures && any_lane(vmin(a[k].w, b[k].w) == 0)) {
            add_pin_impulses(buffers, sweep->stride, sweep->tile, at_a, left - k * LANES, a[k].w,
                             scale(spans[k], lambdas[k]));
            add_pin_impulses(buffers, sweep->stride, sweep->tile, at_b, left - k * LANES, b[k].w,
                             scale(spans[k], -lambdas[k]));
        }
    }
}

KERNEL(mesh_project) // NOLINT(readability-non-const-parameter): the sweep writes its scratch
{
    Tile tile = buffers->tiles[work.task];
    int scene = buffers->cloth_ints[tile.cloth].scene;
    if (is_idle(buffers, work, scene)) {
        return;
    }
    const Sweep sweep = {tile,
                         scratch,
                         scratch + TILE_PLANE,
                         buffers->spring_a,
                         buffers->spring_b,
                         buffers->spring_rest,
                         buffers->cloth_reals[tile.cloth].longest,
                         measures_forces(buffers, scene),
                         work.stride};
    Vec3 origin = tile_origin(buffers, work, tile);
    GLOBAL const Real *moves = tile.in_order ? buffers->next : buffers->move;
    FOR_LANES (i, tile.count) {
        store_records(sweep.offsets, counting_from(i),
                      record(tile_offset(buffers, work, tile, origin, i), splat(0)));
        store_records(sweep.moves, counting_from(i),
                      record(tile_load3(buffers, work, tile, moves, i),
                             tile_load(buffers, tile, buffers->inverse_mass, i)));
    }
    BARRIER();
    for (int c = -tile.colour_count; c < tile.colour_count; ++c) {
        Colour colour = buffers->colours[tile.first_colour + (c < 0 ? -1 - c : c)];
        /* Two runs at once hide each other's latency. */
        int done = 0;
        for (; LANES > 1 && done + LANES < colour.count; done += 2 * LANES) {
            project_runs(buffers, &sweep, colour.first_spring + done, colour.count - done, 2);
        }
        FOR_LANES (i, colour.count - done) {
            project_runs(buffers, &sweep, colour.first_spring + done + i, colour.count - done - i,
                         1);
        }
        BARRIER();
    }
    FOR_LANES (i, tile.count) {
        tile_store3(buffers, work, tile, buffers->move, i,
                    load_records(sweep.moves, counting_from(i)).v);
    }
}
