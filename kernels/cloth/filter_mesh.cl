/* The Chebyshev filter (chebyshev.h) on a mesh: each particle gathers over its own half-edges. */
#include "kernels/cloth/chebyshev.h"
#include "kernels/cloth/mesh_fabric.h"

#define ROWS_AHEAD 12

INLINE GLOBAL Real *row_springs(const Buffers *buffers, int cloth, int row, int slot)
{
    FilterInts filter = buffers->filter_ints[cloth];
    return buffers->linear_springs + filter.first_spring +
           (size_t)(row - filter.first_row) * SPRING_FIELDS * MAX_LANES + slot % MAX_LANES;
}

KERNEL(linearize_mesh)
{
    Chunk chunk = buffers->chunks[work.task];
    if (!has_round(buffers, work, chunk.cloth)) {
        return;
    }
    int scene = buffers->cloth_ints[chunk.cloth].scene;
    Real age = cloth_age(buffers, work, scene);
    Real step_squared = buffers->scene_reals[scene].ticks * buffers->scene_reals[scene].ticks;
    GLOBAL const Real *positions = mesh_fabric_vertices(buffers, work, VERTEX_HIGH);
    GLOBAL const Real *moves = mesh_fabric_vertices(buffers, work, VERTEX_MOVE);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Record own = load_record_run(positions + 4 * slot);
        Vec3 move = load3(buffers->move + slot, work.stride);
        Vec3 force = zero3();
        EdgeRows rows = buffers->edge_rows[slot / MAX_LANES];
        for (int first = rows.first; first < rows.end; first += STAGED) {
            SpringState states[STAGED];
            Lane reciprocals[STAGED];
            LinearSpring springs[STAGED];
            FOR_STAGE (b, rows.end - first, 1) {
                int row = first + b;
                GLOBAL const Real *rest = buffers->edge_stiffness +
                                          (size_t)row * EDGE_FIELDS * MAX_LANES + slot % MAX_LANES;
                GLOBAL const int *ends = buffers->edge_ends + row * MAX_LANES + slot % MAX_LANES;
                if (needs_prefetch(work)) {
                    PREFETCH(rest + ROWS_AHEAD * EDGE_FIELDS * MAX_LANES,
                             EDGE_FIELDS * LANES * sizeof(Real));
                    PREFETCH(row_springs(buffers, chunk.cloth, row + ROWS_AHEAD, slot),
                             SPRING_FIELDS * LANES * sizeof(Real));
                }
                Record other = gather_ends(positions, ends);
                SpringState state = {sub(other.v, own.v), sub(gather_ends(moves, ends).v, move),
                                     field(rest, EDGE_AXIAL) * step_squared,
                                     or_zero(field(rest, EDGE_BEGIN) <= age,
                                             field(rest, EDGE_ISOTROPIC) * step_squared),
                                     vmax(own.w, other.w)};
                states[b] = state;
            }
            FOR_STAGE (b, rows.end - first, 1) {
                reciprocals[b] = vrsqrt(square(states[b].span));
            }
            FOR_STAGE (b, rows.end - first, 1) {
                springs[b] = linear_spring(states[b], reciprocals[b], &force);
            }
            FOR_STAGE (b, rows.end - first, 1) {
                store_spring(row_springs(buffers, chunk.cloth, first + b, slot),
                             pack_spring(springs[b]));
            }
        }
        store_record_run(iterate_array(buffers, chunk.cloth, ITERATE_SOURCE) + 4 * slot,
                         filter_source(buffers, work, scene, slot, LANES, force));
    }
}

KERNEL(filter_mesh)
{
    Chunk chunk = buffers->chunks[work.task];
    if (!has_round(buffers, work, chunk.cloth)) {
        return;
    }
    const Round round = round_of(buffers, work, chunk.cloth);
    bool measures = measures_forces(buffers, round.scene);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Vec3 own = load_record_run(round.current + 4 * slot).v;
        Vec3 force = zero3();
        EdgeRows rows = buffers->edge_rows[slot / MAX_LANES];
        GLOBAL const Real *springs = row_springs(buffers, chunk.cloth, rows.first, slot);
        GLOBAL const int *ends = buffers->edge_ends + rows.first * MAX_LANES + slot % MAX_LANES;
        Record source = load_record_run(round.source + 4 * slot);
        Vec3 previous = load_record_run(round.previous + 4 * slot).v;
        for (int first = 0; first < rows.end - rows.first; first += ROW_BATCH) {
            if (needs_prefetch(work)) {
                PREFETCH(springs + (first + ROWS_AHEAD) * SPRING_FIELDS * MAX_LANES,
                         SPRING_FIELDS * LANES * sizeof(Real));
                PREFETCH(ends + (first + ROWS_AHEAD) * MAX_LANES, LANES * sizeof(int));
            }
            UNROLL
            for (int k = 0; k < ROW_BATCH; ++k) {
                bool exists = k == 0 || first + k < rows.end - rows.first;
                int row = exists ? first + k : first;
                GLOBAL const Real *spring = springs + row * SPRING_FIELDS * MAX_LANES;
                Vec3 offset = sub(gather_ends(round.current, ends + row * MAX_LANES).v, own);
                force = add_spring_force(force, load3(spring + SPRING_AXIS * MAX_LANES, MAX_LANES),
                                         load(spring + SPRING_ISOTROPIC * MAX_LANES),
                                         scale(offset, splat(exists ? 1 : 0)));
            }
        }
        Vec3 y = next_iterate(&round, source, own, previous, force);
        if (round.is_last) {
            end_filter(buffers, work, slot, LANES, source.w, y);
        } else {
            store_record_run(round.result + 4 * slot, record(flush_tiny3(y), splat(0)));
        }
        if (measures) {
            add_reactions(buffers, work.stride, round.scene, slot, LANES,
                          scale(force, splat(round.terms.reaction)));
        }
    }
}
