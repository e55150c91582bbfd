/* The substeps that rigid springs need. They are stable at any step, but softer at a longer one. */
#pragma once

#include "model/cloth/sheet.h"

/* The substeps per second that keep them near their length, or within max_stretch. */
double rigid_rate(const Sheet *sheet, const BaizeSceneDef *scene);
/* The substeps per second that the springs at the pins alone need. */
double rigid_rate_at_pins(const Sheet *sheet, const BaizeSceneDef *scene);
/* Warns if `substeps` per frame are too few for the cloth's weight, or for a ball. */
BaizeStatus rigid_warn(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t substeps,
                       BaizeError *error);
