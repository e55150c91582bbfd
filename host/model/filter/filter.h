/* Set-up of the Chebyshev filter: see kernels/cloth/chebyshev.h. */
#pragma once

#include "model/cloth/sheet.h"

/* Whether the filter's springs can bound every stiff force on the scene's cloth. */
bool scene_may_filter(const BaizeScene *scene, const Sheet *sheets);

/* Call it for each scene, after levels_add and seams_add. Its stitches start at `first_stitch`. */
BaizeStatus filter_add(Model *model, const Sheet *sheets, const ScenePlan *plan,
                       size_t first_stitch, BaizeError *error);
