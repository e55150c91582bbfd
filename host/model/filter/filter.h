/* Which scenes take the Chebyshev filter, and its buffers: see kernels/cloth/chebyshev.h. */
#pragma once

#include "model/cloth/sheet.h"

/* Whether all that pulls hard on the scene's cloth is a force that the filter's springs bound. */
bool scene_may_filter(const BaizeScene *scene, const Sheet *sheets);

/* For every scene, after its levels and its seams, whose stitches start at `first_stitch`. */
BaizeStatus filter_add(Model *model, const Sheet *sheets, const ScenePlan *scene_plan,
                       size_t first_stitch, BaizeError *error);
