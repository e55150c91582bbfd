/* Scenes that stop being finite. That stops an ordinary world. In a shared one, only the scene is
 * lost: kernels and reviews pass it over, and its clock stands still. */
#pragma once

#include "sim/state/world.h"

/* At the end of a frame, world_check_finite. In a shared world, it stops the scenes that kernels
 * have flagged, even if the frame is then repeated. *has_lost tells whether there were new ones. */
BaizeStatus faults_check(BaizeWorld *world, bool *has_lost, BaizeError *error);
/* Takes back the frame that has just been counted, from the clocks of lost scenes. */
BaizeStatus faults_hold_clocks(BaizeWorld *world, BaizeError *error);
/* Before a restore: if any scene is not finite, zeroes the scratch buffers that start as zeros.
 * Kernels rely on leaving their sums empty, which they fail to do with NaN. */
BaizeStatus faults_clear_scratch(BaizeWorld *world, BaizeError *error);
/* Fails if this scene is lost, or if an ordinary world is not finite. */
BaizeStatus scene_check_finite(BaizeWorld *world, size_t scene, BaizeError *error);
