/* Adding a collider to a scene. */
#include <stdlib.h>

#include "scene/colliders/mesh_collider.h"
#include "scene/constraints/path.h"
#include "scene/constraints/path_check.h"
#include "scene/scene.h"

static BaizeStatus keep_collider(BaizeScene *scene, const BaizeColliderDef *given,
                                 BaizeColliderDef *kept, Welds *welds, BaizeError *error)
{
    uint32_t shape = VARIANT(given->shape);
    if (keys_selector(&COLLIDER_KEYS, shape) == NULL) {
        return FAIL_KEY(error, "shape", "shape is %d, which is no BaizeShape", (int)given->shape);
    }
    TRY(keys_check(&COLLIDER_KEYS, given, shape, "", error));
    keys_copy(&COLLIDER_KEYS, given, shape, kept);
    kept->shape = given->shape;
    if (kept->shape == BAIZE_SHAPE_MESH) {
        TRY(scene_mesh_collider_adopt(scene, given, kept, error));
        TRY(scene_mesh_collider_weld(kept, welds, error));
    }
    TRY(scene_keep_name(scene, &kept->name, error));
    BaizePathDef *path = NULL;
    TRY(path_adopt(given->path, true, &path, error));
    kept->path = path;
    PathOwner owner = {"collider", scene->colliders.count, kept->name, false};
    TRY(path_warn(path, owner, &scene->warnings, error));
    TRY(kept->mesh != NULL ? scene_mesh_collider_warn(scene, kept, error) : BAIZE_OK);
    TRY(ARRAY_PUSH(scene->collider_welds, *welds, error));
    return ARRAY_PUSH(scene->colliders, *kept, error);
}

BaizeStatus baize_scene_add_collider(BaizeScene *scene, const BaizeColliderDef *def,
                                     BaizeError *error)
{
    BaizeColliderDef given = BAIZE_COLLIDER_DEF_INIT;
    TRY(scene_adopt(scene, &given, def, "BaizeColliderDef", error));
    BaizeColliderDef kept = BAIZE_COLLIDER_DEF_INIT;
    Welds welds = {0};
    BaizeStatus status = keep_collider(scene, &given, &kept, &welds, error);
    if (status != BAIZE_OK) {
        scene->collider_welds.count = scene->colliders.count;
        free(welds.lowest);
        collider_free(&kept);
    }
    return status;
}
