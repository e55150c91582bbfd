/* Where a gripper's fingers are. */
#pragma once

#include "backend/host_lanes.h"
#include "baize/gripper.h"

/* From a gripper's position to the centre of finger 0 or 1, in the gripper's own axes. */
static inline Vec3 finger_arm(const double finger_size[3], int finger, double opening)
{
    return vec3((finger - 0.5) * (opening + finger_size[0]), finger_size[1] / 2, 0);
}
