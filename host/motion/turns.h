/* A rotation by any angle about a fixed axis, split into segments short enough for floats. */
#pragma once

#include "motion/trajectory.h"

BaizeStatus trajectory_add_turn(Trajectory *trajectory, const BaizeTurnDef *turn,
                                BaizeError *error);
