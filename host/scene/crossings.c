/* The crossings of saved cloth, with itself and with a scene's colliders. */
#include <stdlib.h>

#include "mesh/crossings.h"
#include "mesh/mesh.h"
#include "mesh/polygons.h"
#include "model/cloth/sheet.h"
#include "scene/colliders/mesh_collider.h"

/* The cloth, and then the mesh colliders, as one mesh of triangles. */
typedef struct Gathering {
    ARRAY(double) positions;
    ARRAY(uint32_t) corners;
    ARRAY(uint32_t) firsts; /* per collider: its first vertex here */
} Gathering;

static BaizeStatus add_collider(Gathering *all, const BaizeScene *scene, uint32_t collider,
                                double time, BaizeError *error)
{
    size_t first = all->positions.count / 3;
    TRY(ARRAY_PUSH(all->firsts, (uint32_t)first, error));
    const BaizeMesh *mesh = baize_scene_collider(scene, collider)->mesh;
    if (mesh == NULL) {
        return BAIZE_OK;
    }
    uint32_t count = mesh->def.vertex_count;
    TRY(ARRAY_GROW(all->positions, 3 * (size_t)count, error));
    TRY(baize_scene_collider_positions(scene, collider, time, all->positions.items + 3 * first,
                                       count, error));
    size_t at = all->corners.count;
    TRY(ARRAY_GROW(all->corners, 3 * polygons_triangle_count(&mesh->def), error));
    all->corners.count = at + mesh_collider_triangulate(scene, collider, all->corners.items + at);
    for (; at < all->corners.count; ++at) {
        all->corners.items[at] += (uint32_t)first;
    }
    return BAIZE_OK;
}

/* Numbers the vertices within the collider that they are of, and returns that. */
static int32_t find_owner(const Gathering *all, uint32_t *vertices, size_t count)
{
    int32_t collider = (int32_t)all->firsts.count - 1;
    while (collider >= 0 && vertices[0] < all->firsts.items[collider]) {
        --collider;
    }
    for (size_t k = 0; collider >= 0 && k < count; ++k) {
        vertices[k] -= all->firsts.items[collider];
    }
    return collider >= 0 ? collider : BAIZE_CROSSING_CLOTH;
}

static BaizeStatus search(Gathering *all, const BaizeScene *scene, double time,
                          const BaizeMeshDef *cloth, Crossings *found, BaizeError *error)
{
    TRY(ARRAY_GROW(all->positions, 3 * (size_t)cloth->vertex_count, error));
    for (size_t i = 0; i < all->positions.count; ++i) {
        all->positions.items[i] = cloth->positions[i];
    }
    TRY(ARRAY_GROW(all->corners, 3 * polygons_triangle_count(cloth), error));
    polygons_triangulate(cloth, all->corners.items);
    for (size_t k = 0; k < all->corners.count; ++k) {
        all->corners.items[k] = cloth->corners[all->corners.items[k]];
    }
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        TRY(add_collider(all, scene, c, time, error));
    }
    const BaizeMeshDef triangles = {.vertex_count = (uint32_t)(all->positions.count / 3),
                                    .positions = all->positions.items,
                                    .face_count = (uint32_t)(all->corners.count / 3),
                                    .corners = all->corners.items};
    TRY(crossings_find(&triangles, found, error));
    for (size_t i = 0; i < found->count && i < found->capacity; ++i) {
        BaizeCrossing *place = &found->places[i];
        place->edge_collider = find_owner(all, place->edge, 2);
        place->triangle_collider = find_owner(all, place->triangle, 3);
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
        .places = places, .capacity = capacity, .first_fixed = cloth->def.vertex_count};
    TRY(crossings_check_room(&found, count, error));
    Gathering all = {0};
    BaizeStatus status = search(&all, scene, time, &cloth->def, &found, error);
    free(all.positions.items);
    free(all.corners.items);
    free(all.firsts.items);
    if (status == BAIZE_OK) {
        *count = found.count;
    }
    return status;
}
