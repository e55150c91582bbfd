/* Checks of the poses that a caller gives to colliders and grippers. */
#pragma once

#include "sim/state/world.h"

/* Checks item k of two arrays, either of which may be NULL. It is the pose of `thing` `index`. */
BaizeStatus check_pose(const double *positions, const double *orientations, size_t k,
                       const char *thing, uint32_t index, BaizeError *error);

/* Fails unless the collider exists, and is the caller's to move. */
BaizeStatus check_movable(const BaizeWorld *world, uint32_t collider, BaizeError *error);
