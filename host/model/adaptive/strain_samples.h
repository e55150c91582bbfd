/* Adaptive substeps for rigid springs: the sample of edges whose strain sets the count. */
#pragma once

#include "model/cloth/sheet.h"

/* Whether the scene has automatic substeps, only rigid springs, and no other load on them. */
bool scene_may_sample_strain(const BaizeScene *scene, const Sheet *sheets);
/* Picks STRAIN_SAMPLES of the sheet's edges, which are model->edges from `first_edge` on. */
BaizeStatus strain_samples_add(Model *model, const Sheet *sheet, size_t first_edge,
                               BaizeError *error);
