/* Scenes of rigid springs, whose substeps follow their stretch; and the edges that tell of it. */
#pragma once

#include "model/cloth/sheet.h"

/* The second takes a sample of the model's edges from `first_edge`
 * on. */
bool scene_may_sample_strain(const BaizeScene *scene, const Sheet *sheets);
BaizeStatus strain_samples_add(Model *model, const Sheet *sheet, size_t first_edge,
                               BaizeError *error);
