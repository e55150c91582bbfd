#include "model/looks.h"

#include <stdlib.h>

#include "baize/camera.h"
#include "baize/pool.h"
#include "mesh/mesh.h"

BaizeStatus looks_add(Looks *looks, const BaizeScene *scene, BaizeError *error)
{
    for (uint32_t id = 1; id <= baize_scene_object_count(scene); ++id) {
        BaizeObject object = BAIZE_OBJECT_INIT;
        TRY(baize_scene_object(scene, id, &object, error));
        TRY(ARRAY_PUSH(looks->colors,
                       object.color[0] << 16 | object.color[1] << 8 | object.color[2], error));
    }
    for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c) {
        const BaizeClothDef *def = baize_scene_cloth(scene, c);
        TRY(ARRAY_GROW(looks->cloths, 1, error));
        ARRAY_LAST(looks->cloths) = (ClothLook){def->mesh != NULL ? mesh_share(def->mesh) : NULL,
                                                {def->grid_particles[0], def->grid_particles[1]},
                                                {def->grid_size[0], def->grid_size[1]},
                                                def->checker};
    }
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        const BaizeMesh *mesh = baize_scene_collider(scene, c)->mesh;
        if (mesh != NULL) {
            TRY(ARRAY_GROW(looks->collider_meshes, 1, error)); // NOLINT(bugprone-sizeof-expression)
            ARRAY_LAST(looks->collider_meshes) = mesh_share(mesh);
        }
    }
    const BaizeTableLayout *layout = baize_scene_table_layout(scene);
    if (layout == NULL) {
        return BAIZE_OK;
    }
    TableLook table = {layout->rail_width, layout->rail_height, layout->bed_thickness};
    return ARRAY_PUSH(looks->tables, table, error);
}

void looks_free(Looks *looks)
{
    for (size_t c = 0; c < looks->cloths.count; ++c) {
        baize_mesh_destroy(looks->cloths.items[c].mesh);
    }
    for (size_t c = 0; c < looks->collider_meshes.count; ++c) {
        baize_mesh_destroy(looks->collider_meshes.items[c]);
    }
    free(looks->colors.items);
    free(looks->cloths.items);
    free(looks->collider_meshes.items);
    free(looks->tables.items);
}
