/* How much rigid springs give. They are stable at any step, but not stiff at any step. */
#pragma once

#include "model/cloth/sheet.h"

/* The substeps a second that a sheet's rigid springs need, and warnings if it has
 * too few.
 */
double rigid_rate(const Sheet *sheet, const BaizeSceneDef *scene);
/* The part of that which is for the springs at its pins. */
double rigid_rate_at_pins(const Sheet *sheet, const BaizeSceneDef *scene);
BaizeStatus rigid_warn(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t substeps,
                       BaizeError *error);
