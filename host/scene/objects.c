/* The objects of a scene, as the ids of a mask number them. */
#include "baize/camera.h"
#include "base/palette.h"
#include "scene/scene.h"

uint32_t baize_scene_object_count(const BaizeScene *scene)
{
    return scene != NULL ? (uint32_t)(scene->cloths.count + scene->colliders.count +
                                      scene->balls.count + scene->has_table)
                         : 0;
}

static BaizeObject object_of(BaizeObjectKind kind, size_t index, const char *name,
                             const double own_color[3], uint32_t chosen_color)
{
    BaizeObject object = {sizeof object, kind, (uint32_t)index, name, {0}};
    for (int k = 0; k < 3; ++k) {
        object.color[k] = own_color[0] < 0 ? (uint8_t)(chosen_color >> (16 - 8 * k))
                                           : (uint8_t)lround(255 * own_color[k]);
    }
    return object;
}

static BaizeObject object_at(const BaizeScene *scene, size_t index)
{
    if (index < scene->cloths.count) {
        const BaizeClothDef *def = &scene->cloths.items[index]->def;
        return object_of(BAIZE_OBJECT_CLOTH, index, def->name, def->color,
                         palette_cloth_hex((uint32_t)index, scene->has_table));
    }
    index -= scene->cloths.count;
    if (index < scene->colliders.count) {
        const BaizeColliderDef *def = &scene->colliders.items[index];
        return object_of(BAIZE_OBJECT_COLLIDER, index, def->name, def->color,
                         def->shape == BAIZE_SHAPE_PLANE ? PALETTE_FLOOR : PALETTE_COLLIDER);
    }
    index -= scene->colliders.count;
    if (index < scene->balls.count) {
        const BaizeBallDef *def = &scene->balls.items[index];
        return object_of(BAIZE_OBJECT_BALL, index, def->name, def->color,
                         palette_ball_hex((uint32_t)index, def->number, scene->has_table));
    }
    return object_of(BAIZE_OBJECT_TABLE, 0, NULL, scene->table.color, PALETTE_TABLE);
}

BaizeStatus baize_scene_object(const BaizeScene *scene, uint32_t id, BaizeObject *object,
                               BaizeError *error)
{
    uint32_t count = baize_scene_object_count(scene);
    if (id == 0 || id > count) {
        return FAIL_KEY(error, "id", "id is %u; the scene has %u objects, numbered from 1", id,
                        count);
    }
    BaizeObject found = object_at(scene, id - 1);
    return result_deliver(object, &found, "BaizeObject", error);
}
