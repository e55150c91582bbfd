/* Overload detection by strain: the edges and areas that are measured after each frame. */
#pragma once

#include "model/cloth/sheet.h"

/* Whether its edges are limited by projection, under loads that set-up cannot predict. */
bool sheet_has_strain_limit(const Sheet *sheet, const BaizeScene *scene);
/* The sheet's edges are model->edges from `first_edge` on. */
BaizeStatus overload_strain_add(Model *model, const Sheet *sheet, const BaizeScene *scene,
                                SubstepRange range, size_t first_edge, BaizeError *error);
