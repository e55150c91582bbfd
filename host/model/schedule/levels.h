/* The counts of substeps that a scene's frames may have. A fabric's stiffness, its damping and its
 * filter all depend on the step, so they are worked out here for each count. */
#pragma once

#include "model/cloth/sheet.h"

/* Gives a scene its levels, once its cloths are in. */
BaizeStatus levels_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                       SubstepRange range, ScenePlan *scene_plan, BaizeError *error);
