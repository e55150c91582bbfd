/* Each stitched vertex's position on its seam, so that contact can tell neighbours across a seam
 * from distant parts of it that are folded together. */
#pragma once

#include "model/model.h"

BaizeStatus seam_positions_add(Model *model, BaizeError *error);
