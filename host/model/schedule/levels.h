/* Step levels: the substep counts that a scene may switch between. A fabric's stiffness, damping
 * and filter depend on the step, so they are precomputed for each level. */
#pragma once

#include "model/cloth/sheet.h"

/* Call it after the scene's cloths have been added. */
BaizeStatus levels_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                       SubstepRange range, ScenePlan *plan, BaizeError *error);
