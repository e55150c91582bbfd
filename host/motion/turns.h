/* A turn of any angle, cut into pieces that are short enough for float. */
#pragma once

#include "motion/trajectory.h"

BaizeStatus trajectory_add_turn(Trajectory *trajectory, const BaizeTurnDef *turn,
                                BaizeError *error);
