/* The first two passes of a mesh fabric: the prediction, then each triangle's edges and normal. */
#include "kernels/cloth/mesh_fabric.h"
#include "kernels/cloth/predict.h"

KERNEL(start_mesh_fabric)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    Prediction prediction = prediction_of(buffers, work, chunk.cloth);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Point p = load_point(buffers, work, slot);
        const Vec3 vectors[VERTEX_ARRAYS] = {p.high, p.low,
                                             predict_slot(buffers, work, &prediction, slot)};
        UNROLL
        for (int array = 0; array < VERTEX_ARRAYS; ++array) {
            store_record_run(mesh_fabric_vertices(buffers, work, array) + 4 * slot,
                             record(vectors[array], splat(0)));
        }
    }
}

KERNEL(shape_triangles)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    FOR_GROUPS (i, chunk.count) {
        Vec3 normals[STAGED];
        FOR_STAGE (b, chunk.count - i, LANES) {
            Triangles t = triangles_at(buffers, chunk.first + i + b * LANES);
            if (needs_prefetch(work)) {
                prefetch_fields(t.work, WORK_FIELDS, WORK_EDGES, WORK_MOMENT);
                PREFETCH(t.links + LINK_FIELDS * TRIANGLES_AHEAD, 3 * LANES * sizeof(int));
            }
            Point corners[3];
            UNROLL
            for (int k = 0; k < 3; ++k) {
                corners[k] = point(corner_vector(buffers, work, t, VERTEX_HIGH, k),
                                   corner_vector(buffers, work, t, VERTEX_LOW, k));
            }
            set_field3(t.work, WORK_EDGES, offset_from(corners[0], corners[2]));
            set_field3(t.work, WORK_EDGES + 3, offset_from(corners[1], corners[0]));
            Vec3 edges[3];
            load_edges(t, edges);
            normals[b] = cross3(edges[1], edges[2]);
        }
        FOR_STAGE (b, chunk.count - i, LANES) {
            int first = chunk.first + i + b * LANES;
            UnitAndLength face = unit_and_length(normals[b]);
            Lane ratio = area_ratio(triangles_at(buffers, first), face.length);
            store_record_run(buffers->face_records + 4 * first,
                             record(flush_tiny3(face.direction),
                                    flush_tiny(ratio * ratio * vfma(ratio, splat(-2), splat(3)))));
        }
    }
}
