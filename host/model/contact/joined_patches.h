/* The patches that a seam joins: those a few edges and stitches apart. Only between these is cloth
 * pressed thin towards a seam, so one seam meets another as any cloth does. */
#pragma once

#include "model/model.h"

/* Once the skins have their ways to a seam. */
BaizeStatus joined_patches_add(Model *model, BaizeError *error);
