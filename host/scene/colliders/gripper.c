/* Adding a gripper and its fingers to a scene. */
#include "scene/colliders/gripper.h"

#include <stdio.h>

#include "backend/buffers.h"
#include "base/maths.h"
#include "scene/keys.h"
#include "scene/scene.h"

static BaizeStatus add_finger(BaizeScene *scene, const BaizeGripperDef *gripper, int finger,
                              BaizeError *error)
{
    char name[80];
    snprintf(name, sizeof name, "%.70s.%s", gripper->name, finger == 0 ? "left" : "right");
    BaizeColliderDef box = BAIZE_COLLIDER_DEF_INIT;
    box.shape = BAIZE_SHAPE_BOX;
    box.name = name;
    box.friction = gripper->friction;
    memcpy(box.box_size, gripper->finger_size, sizeof box.box_size);
    memcpy(box.rotate, gripper->rotate, sizeof box.rotate);
    memcpy(box.color, gripper->color, sizeof box.color);
    Rotation rotation = rotation_from_degrees(gripper->rotate);
    vector_put(box.center, finger_arm(gripper->finger_size, finger, gripper->max_opening));
    rotation_apply(&rotation, box.center, box.center);
    vector_put(box.center, add(splat3(box.center), splat3(gripper->position)));
    return baize_scene_add_collider(scene, &box, error);
}

BaizeStatus baize_scene_add_gripper(BaizeScene *scene, const BaizeGripperDef *def,
                                    BaizeError *error)
{
    BaizeGripperDef gripper = BAIZE_GRIPPER_DEF_INIT;
    TRY(scene_adopt(scene, &gripper, def, "BaizeGripperDef", error));
    TRY(keys_check(&GRIPPER_KEYS, &gripper, 0, "", error));
    if (scene->grippers.count == MAX_GRIPPERS) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "a scene may have at most %d grippers",
                    MAX_GRIPPERS);
    }
    char numbered[32];
    snprintf(numbered, sizeof numbered, "gripper%zu", scene->grippers.count);
    gripper.name = gripper.name != NULL ? gripper.name : numbered;
    for (size_t g = 0; g < scene->grippers.count; ++g) {
        if (strcmp(scene->grippers.items[g].name, gripper.name) == 0) {
            return FAIL_KEY(error, "name", "name is '%.60s', and so is another gripper's",
                            gripper.name);
        }
    }
    TRY(scene_keep_name(scene, &gripper.name, error));
    gripper.first_finger = baize_scene_collider_count(scene);
    BaizeStatus status = add_finger(scene, &gripper, 0, error);
    status = status == BAIZE_OK ? add_finger(scene, &gripper, 1, error) : status;
    status = status == BAIZE_OK ? ARRAY_PUSH(scene->grippers, gripper, error) : status;
    if (status != BAIZE_OK) { /* A box owns nothing. */
        scene->colliders.count = scene->collider_welds.count = gripper.first_finger;
    }
    return status;
}

uint32_t baize_scene_gripper_count(const BaizeScene *scene)
{
    return (uint32_t)scene->grippers.count;
}

const BaizeGripperDef *baize_scene_gripper(const BaizeScene *scene, uint32_t index)
{
    return index < scene->grippers.count ? &scene->grippers.items[index] : NULL;
}
