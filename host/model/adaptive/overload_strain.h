/* The cloths whose strain is measured after each frame, in case it overloads their substeps. */
#pragma once

#include "model/cloth/sheet.h"

/* Whether projection keeps its edges to a length, against a load that cannot be foreseen. */
bool sheet_has_strain_limit(const Sheet *sheet, const BaizeScene *scene);
/* Its edges are the model's from `first_edge` on. */
BaizeStatus overload_strain_add(Model *model, const Sheet *sheet, const BaizeScene *scene,
                                SubstepRange range, size_t first_edge, BaizeError *error);
