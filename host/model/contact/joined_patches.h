/* Lists the patches that a seam joins: those within a few edges and stitches of each other. The
 * thickness tapers towards a seam only between these, so different seams collide normally. */
#pragma once

#include "model/model.h"

/* Call it after rest_proximity_add, which marks the patches near a seam. */
BaizeStatus joined_patches_add(Model *model, BaizeError *error);
