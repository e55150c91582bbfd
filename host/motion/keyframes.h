/* Keyframes, and the tangents that they leave open. Orientations get a cubic in the turn from each
 * key to the next, so that two keys alone turn about one axis, and spin is continuous. */
#pragma once

#include "motion/trajectory.h"

BaizeStatus trajectory_add_keys(Trajectory *trajectory, const BaizePathDef *path,
                                BaizeError *error);
