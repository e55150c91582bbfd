/* Where a collider's path has taken it. */
#pragma once

#include "scene/colliders/shapes.h"

/* `pose` is from baize_scene_collider_pose or baize_world_read_collider. */
Collider collider_posed(const RestCollider *rest, const BaizePose *pose);
BaizeStatus collider_at(const BaizeScene *scene, uint32_t collider, double time, Collider *posed,
                        BaizeError *error);
