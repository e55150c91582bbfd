/* Where each stitched vertex is on its seam, so that contact can tell neighbours across a seam from
 * parts of it that have been folded together. */
#pragma once

#include "model/model.h"

BaizeStatus seam_positions_add(Model *model, BaizeError *error);
