/* Cutting a fabric into the clusters that kernels/cloth/inner_friction.cl acts on. */
#pragma once

#include "model/cloth/sheet.h"

/* Its edges are the model's from `first_edge` on. */
BaizeStatus clusters_add(Model *model, const Sheet *sheet, double fps, size_t first_edge,
                         BaizeError *error);
