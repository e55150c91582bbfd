#include "scene/colliders/pose.h"

#include "motion/create.h"
#include "scene/limits.h"

BaizeStatus baize_scene_collider_pose(const BaizeScene *scene, uint32_t collider, double time,
                                      BaizePose *pose, BaizeError *error)
{
    if (scene == NULL || pose == NULL || collider >= baize_scene_collider_count(scene)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_scene_collider_pose: scene or pose is NULL, or there is no collider %u",
                    collider);
    }
    TRY(scene_check_number(time, RANGE_ELAPSED, "time", error));
    const BaizeColliderDef *def = baize_scene_collider(scene, collider);
    Trajectory trajectory;
    BaizeStatus status = trajectory_create(def->path, 1, &trajectory, error);
    if (status == BAIZE_OK) {
        Vec3 middle = splat3(collider_at_rest(scene, def).middle);
        Vec3 pivot = trajectory.has_pivot ? trajectory.pivot : middle;
        Vec3 origin = trajectory_first_origin(&trajectory, pivot);
        *pose = pose_of(motion_at_arm(trajectory_motion(&trajectory, ticks_of(time, 1)), origin,
                                      sub(middle, pivot)),
                        1);
    }
    trajectory_free(&trajectory);
    return status;
}

Collider collider_posed(const RestCollider *rest, const BaizePose *pose)
{
    Collider collider = rest->collider;
    Quaternion orientation = quaternion_at(pose->orientation);
    Vec3 aside =
        sub(add(splat3(collider.center), splat3(collider.center_low)), splat3(rest->middle));
    vector_put(collider.center, add(splat3(pose->position), rotated(orientation, aside)));
    vector_put(collider.center_low, zero3());
    for (int k = 0; k < 3; ++k) {
        vector_put(collider.axes[k], rotated(orientation, splat3(collider.axes[k])));
    }
    return collider;
}

BaizeStatus collider_at(const BaizeScene *scene, uint32_t collider, double time, Collider *posed,
                        BaizeError *error)
{
    BaizePose pose;
    TRY(baize_scene_collider_pose(scene, collider, time, &pose, error));
    RestCollider rest = collider_at_rest(scene, baize_scene_collider(scene, collider));
    *posed = collider_posed(&rest, &pose);
    return BAIZE_OK;
}
