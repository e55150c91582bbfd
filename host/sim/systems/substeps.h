/* Changing a scene's substeps between frames. substeps_review.c decides on how many it should have.
 */
#pragma once

#include "sim/state/world.h"

/* Before a caller changes a scene: wakes its cloth, and gives rigid springs all their substeps. */
BaizeStatus world_disturb(BaizeWorld *world, size_t scene, BaizeError *error);
bool has_contact_substeps(const BaizeWorld *world, size_t scene);
bool substeps_are_allowed(const Model *model, size_t scene, uint32_t substeps);
BaizeStatus substeps_change(BaizeWorld *world, size_t scene, uint32_t substeps, BaizeError *error);
BaizeStatus substeps_begin_frame(BaizeWorld *world, BaizeError *error);
