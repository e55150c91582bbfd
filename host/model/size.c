#include "model/size.h"

#include "model/cloth/particles.h"
#include "model/cloth/sheet.h"
#include "model/colliders/mesh_colliders.h"

ModelSize model_size(const BaizeScene *const *scenes, uint32_t count, size_t real_bytes)
{
    ModelSize size = {0};
    uint64_t triangles = 0;
    uint64_t collider_triangles = 0;
    uint64_t posed_points = 0;
    bool has_patches = false;
    for (uint32_t s = 0; s < count; ++s) {
        MeshColliderSize colliders = mesh_colliders_size(scenes[s]);
        for (uint32_t c = 0; c < baize_scene_cloth_count(scenes[s]); ++c) {
            const BaizeClothDef *def = baize_scene_cloth(scenes[s], c);
            /* Only an estimate made before coarsening sees a lod above 1. */
            uint64_t reduction = (uint64_t)def->lod * def->lod;
            size.slots += cloth_slot_count(scenes[s], c) / reduction;
            uint64_t vertices = baize_scene_cloth_vertex_count(scenes[s], c) / reduction;
            bool collides = def->self_collision || colliders.slots > 0;
            size.vertices += vertices;
            size.colliding_vertices += collides ? vertices : 0;
            size.tears = size.tears || cloth_tears(def);
            has_patches = has_patches || collides;
            triangles +=
                cloth_is_mesh_fabric(scenes[s], def) ? cloth_triangle_count(def) / reduction : 0;
        }
        size.slots += colliders.slots;
        collider_triangles += colliders.triangles;
        posed_points += colliders.points;
        size.balls += baize_scene_ball_count(scenes[s]);
    }
    size.has_balls = size.balls > 0;
    /* Per slot, four vectors and a mass; with balls, two more vectors and four scalars. */
    uint64_t reals = size.slots * (size.has_balls ? 23 : 13);
    reals += triangles * (REST_FIELDS + STATE_FIELDS + WORK_FIELDS + 16) + 3 * posed_points;
    uint64_t corner_bytes = (size.has_balls ? 6 * size.vertices : 3 * triangles) * sizeof(Corner);
    corner_bytes += 3 * collider_triangles * sizeof(Corner);
    uint64_t sum_bytes = size.has_balls ? size.slots * sizeof(PushSums) : 0;
    uint64_t vector_bytes =
        (size.slots > posed_points ? size.slots : posed_points) * 3 * real_bytes;
    /* Contact: its planes and rest proximity, and on the device also packs, sums and a snapshot. */
    uint64_t patched = has_patches ? size.slots : 0;
    uint64_t zone_bytes = patched * sizeof(ImpactZone);
    reals += patched * (BEFORE_PLANES + HISTORY_PLANES + 4);
    size.buffer_bytes =
        reals * real_bytes + corner_bytes + sum_bytes + zone_bytes +
        patched * ((4 * (PACK_RECORDS + TRACE_RECORDS) + 12 + HISTORY_PLANES) * real_bytes +
                   sizeof(ImpulseSum));
    vector_bytes = zone_bytes > vector_bytes ? zone_bytes : vector_bytes;
    vector_bytes = sum_bytes > vector_bytes ? sum_bytes : vector_bytes;
    size.largest_buffer_bytes = corner_bytes > vector_bytes ? corner_bytes : vector_bytes;
    /* Each vertex has two edges, and about eleven doubles in its source mesh. */
    size.host_bytes = reals * sizeof(Real) + corner_bytes + sum_bytes + zone_bytes +
                      size.vertices * (2 * sizeof(Edge) + 11 * sizeof(double));
    return size;
}

Workload model_workload(const BaizeScene *const *scenes, uint32_t count, uint32_t copies)
{
    ModelSize size = model_size(scenes, count, sizeof(float));
    return (Workload){.scenes = (uint64_t)count * copies,
                      .particles = size.vertices * copies,
                      .colliding_particles = size.colliding_vertices * copies,
                      .balls = size.balls * copies,
                      .buffer_bytes = size.buffer_bytes * copies,
                      .largest_buffer_bytes = size.largest_buffer_bytes * copies};
}
