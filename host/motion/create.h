/* Compiles a path definition into a trajectory. */
#pragma once

#include "motion/trajectory.h"

/* `path` is NULL or comes from path_adopt. Free `trajectory` even after a failure. */
BaizeStatus trajectory_create(const BaizePathDef *path, double rate, Trajectory *trajectory,
                              BaizeError *error);
