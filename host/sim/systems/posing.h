/* The tasks of the pose_mesh_colliders kernel, which positions mesh colliders, proxies and the pins
 * that follow a collider. */
#pragma once

#include "sim/state/world.h"

/* Uploads the tasks. The first *moving must run in every substep, and the rest only once. */
BaizeStatus posing_upload(BaizeWorld *world, int *moving, BaizeError *error);
