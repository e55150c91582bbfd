/* Keyframe interpolation by cubic Hermite splines, with automatic tangents. An orientation is a
 * cubic in the rotation vector from each key to the next, so that two keys alone rotate about one
 * axis, and the angular velocity is continuous. */
#pragma once

#include "motion/trajectory.h"

BaizeStatus trajectory_add_keys(Trajectory *trajectory, const BaizePathDef *path,
                                BaizeError *error);
