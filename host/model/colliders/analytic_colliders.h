/* Colliders. */
#pragma once

#include "model/cloth/sheet.h"

/* What it turns about, unless its path says otherwise. */
void collider_middle(const BaizeColliderDef *def, double middle[3]);
BaizeStatus colliders_add(Model *model, const BaizeScene *scene, BaizeError *error);
/* As a path has it, given by baize_scene_collider_pose or the like. */
Collider collider_posed(const RestCollider *rest, const BaizePose *pose);
BaizeStatus collider_at(const BaizeScene *scene, uint32_t collider, double time, Collider *posed,
                        BaizeError *error);
