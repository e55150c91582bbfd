/* The crossings of saved cloth, with itself and with a scene's colliders. */
#include <stdlib.h>

#include "mesh/crossings.h"
#include "mesh/mesh.h"
#include "mesh/polygons.h"
#include "scene/colliders/mesh_collider.h"
#include "scene/colliders/overlap.h"
#include "scene/colliders/pose.h"

/* The cloth, and then the mesh colliders, as one mesh of triangles. */
typedef struct MergedMesh {
    ARRAY(double) positions;
    ARRAY(uint32_t) corners;
    ARRAY(uint32_t) firsts; /* per collider: its first vertex here */
} MergedMesh;

static BaizeStatus add_collider(MergedMesh *merged, const BaizeScene *scene, uint32_t collider,
                                double time, BaizeError *error)
{
    size_t first = merged->positions.count / 3;
    TRY(ARRAY_PUSH(merged->firsts, (uint32_t)first, error));
    const BaizeMesh *mesh = baize_scene_collider(scene, collider)->mesh;
    if (mesh == NULL) {
        return BAIZE_OK;
    }
    uint32_t count = mesh->def.vertex_count;
    TRY(ARRAY_GROW(merged->positions, 3 * (size_t)count, error));
    TRY(baize_scene_collider_positions(scene, collider, time, merged->positions.items + 3 * first,
                                       count, error));
    size_t at = merged->corners.count;
    TRY(ARRAY_GROW(merged->corners, 3 * polygons_triangle_count(&mesh->def), error));
    merged->corners.count =
        at + mesh_collider_triangulate(scene, collider, merged->corners.items + at);
    for (; at < merged->corners.count; ++at) {
        merged->corners.items[at] += (uint32_t)first;
    }
    return BAIZE_OK;
}

/* Returns the collider that owns the vertices, and makes their indices relative to it. */
static int32_t find_owner(const MergedMesh *merged, uint32_t *vertices, size_t count)
{
    int32_t collider = (int32_t)merged->firsts.count - 1;
    while (collider >= 0 && vertices[0] < merged->firsts.items[collider]) {
        --collider;
    }
    for (size_t k = 0; collider >= 0 && k < count; ++k) {
        vertices[k] -= merged->firsts.items[collider];
    }
    return collider >= 0 ? collider : BAIZE_CROSSING_CLOTH;
}

static BaizeStatus search(MergedMesh *merged, const BaizeScene *scene, double time,
                          const BaizeMeshDef *cloth, Crossings *found, BaizeError *error)
{
    TRY(ARRAY_GROW(merged->positions, 3 * (size_t)cloth->vertex_count, error));
    for (size_t i = 0; i < merged->positions.count; ++i) {
        merged->positions.items[i] = cloth->positions[i];
    }
    TRY(ARRAY_GROW(merged->corners, 3 * polygons_triangle_count(cloth), error));
    polygons_triangulate(cloth, merged->corners.items);
    for (size_t k = 0; k < merged->corners.count; ++k) {
        merged->corners.items[k] = cloth->corners[merged->corners.items[k]];
    }
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        TRY(add_collider(merged, scene, c, time, error));
    }
    const BaizeMeshDef triangles = {.vertex_count = (uint32_t)(merged->positions.count / 3),
                                    .positions = merged->positions.items,
                                    .face_count = (uint32_t)(merged->corners.count / 3),
                                    .corners = merged->corners.items};
    TRY(crossings_find(&triangles, found, error));
    for (size_t i = 0; i < found->count && i < found->capacity; ++i) {
        BaizeCrossing *crossing = &found->places[i];
        crossing->edge_collider = find_owner(merged, crossing->edge, 2);
        crossing->triangle_collider = find_owner(merged, crossing->triangle, 3);
    }
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        Collider shape;
        TRY(collider_at(scene, c, time, &shape, error));
        crossings_find_in_shape(&triangles, &shape, (int32_t)c, found);
    }
    return BAIZE_OK;
}

BaizeStatus baize_scene_count_crossings(const BaizeScene *scene, double time,
                                        const BaizeMesh *cloth, BaizeCrossing *places,
                                        size_t capacity, uint64_t *count, BaizeError *error)
{
    if (scene == NULL || cloth == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_scene_count_crossings: scene or cloth is NULL");
    }
    Crossings found = {
        .places = places, .capacity = capacity, .first_collider_vertex = cloth->def.vertex_count};
    TRY(crossings_check_output(&found, count, error));
    MergedMesh merged = {0};
    BaizeStatus status = search(&merged, scene, time, &cloth->def, &found, error);
    free(merged.positions.items);
    free(merged.corners.items);
    free(merged.firsts.items);
    if (status == BAIZE_OK) {
        *count = found.count;
    }
    return status;
}
