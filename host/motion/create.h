/* Turning a path's definition into a trajectory. */
#pragma once

#include "motion/trajectory.h"

/* `path` comes from path_adopt. `trajectory` needs freeing also after a failure. */
BaizeStatus trajectory_create(const BaizePathDef *path, double rate, Trajectory *trajectory,
                              BaizeError *error);
