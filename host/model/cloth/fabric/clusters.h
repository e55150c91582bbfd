/* Splits a fabric into the clusters that kernels/cloth/inner_friction.cl acts on. */
#pragma once

#include "model/cloth/sheet.h"

/* The sheet's edges are model->edges from `first_edge` on. */
BaizeStatus clusters_add(Model *model, const Sheet *sheet, double fps, size_t first_edge,
                         BaizeError *error);
