/* Force assembly for a mesh fabric: each particle gathers its corners' forces, in face order, and
 * adds them to `next`. */
#include "kernels/cloth/mesh_fabric.h"
#include "kernels/colliders/force_sums.h"

/* The weight of each triangle's stress in a particle's. */
#define STRESS_WEIGHT REAL(0.2)

INLINE Record sum_of_rows(const Buffers *buffers, int slot)
{
    Record sum = record(zero3(), splat(0));
    EdgeRows rows = buffers->corner_rows[slot / MAX_LANES];
    for (int first = rows.first; first < rows.end; first += ROW_BATCH) {
        UNROLL
        for (int k = 0; k < ROW_BATCH; ++k) {
            bool exists = k == 0 || first + k < rows.end;
            Lane weight = splat(exists ? 1 : 0);
            Record corner =
                gather_ends(buffers->corner_records, buffers->corner_places +
                                                         (exists ? first + k : first) * MAX_LANES +
                                                         slot % MAX_LANES);
            sum = record(add(sum.v, scale(corner.v, weight)), sum.w + corner.w * weight);
        }
    }
    return sum;
}

/* Cloth that tears has no ELLPACK rows, since its adjacency changes. */
INLINE Record sum_of_corners(const Buffers *buffers, int slot)
{
    Real sums[LANES][4];
    for (int lane = 0; lane < LANES; ++lane) {
        Real sum[4] = {0, 0, 0, 0};
        FOR_CORNERS (corner, buffers, slot + lane) {
            unsigned index = (unsigned)buffers->corners[corner].corner;
            GLOBAL const Real *force =
                buffers->corner_records + 4 * (size_t)CORNER_AT(index / 3, index % 3);
            UNROLL
            for (int k = 0; k < 4; ++k) {
                sum[k] += force[k];
            }
        }
        UNROLL
        for (int k = 0; k < 4; ++k) {
            sums[lane][k] = sum[k];
        }
    }
    return load_private_records(sums[0], counting_from(0));
}

KERNEL(gather_forces)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    bool tears = buffers->fabrics[chunk.cloth].tear > 0;
    Real mass = buffers->fabrics[chunk.cloth].mass;
    FOR_LANES (i, chunk.count) {
        int first = chunk.first + i;
        Lane inverse_mass = load(buffers->inverse_mass + first);
        if (!any_lane(inverse_mass >= 0)) {
            continue;
        }
        Record total = tears ? sum_of_corners(buffers, first) : sum_of_rows(buffers, first);
        Vec3 force = total.v;
        store_record_run(
            mesh_fabric_vertices(buffers, work, VERTEX_HIGH) + 4 * first,
            record(load3(buffers->position + first, work.stride), total.w * STRESS_WEIGHT));
        store3(buffers->next + first, work.stride,
               add_scaled(load3(buffers->next + first, work.stride), force, inverse_mass * mass));
        add_forces_if_pinned(buffers, work.stride, buffers->cloth_ints[chunk.cloth].scene,
                             counting_from(first), LANES, inverse_mass, scale(force, splat(mass)));
    }
}
