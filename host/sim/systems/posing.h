/* What colliders carry: the tasks of pose_mesh_colliders, and reading where a mesh collider is. */
#pragma once

#include "sim/state/world.h"

/* Gives pose_mesh_colliders its tasks. Those after the first *moving need
 * running only once. */
BaizeStatus posing_upload(BaizeWorld *world, int *moving, BaizeError *error);
