/* Posing colliders frame by frame, in place of their paths. Call these at the start of a frame.
 *
 * A pose is as baize_world_read_collider reports it: the position of the collider's middle, and a
 * unit quaternion for its rotation from how the scene placed it. */
#pragma once

#include "sim/state/world.h"

/* The collider's present pose, with its move and spin per tick. */
Motion collider_motion(const BaizeWorld *world, uint32_t collider);
/* The same, this many ticks later. */
Motion collider_motion_after(const BaizeWorld *world, uint32_t collider, double ticks);

/* Sends a collider from its present pose to this one over the coming frame, at constant speed and
 * spin and the short way round. There it stays. */
BaizeStatus collider_aim(BaizeWorld *world, uint32_t collider, Vec3 position,
                         Quaternion orientation, BaizeError *error);
/* Puts a collider at rest at this pose, without sweeping what lies between. */
BaizeStatus collider_place(BaizeWorld *world, uint32_t collider, Vec3 position,
                           Quaternion orientation, BaizeError *error);
/* Those two change only the host state. This uploads it, once for any number of them. */
BaizeStatus colliders_commit(BaizeWorld *world, BaizeError *error);
