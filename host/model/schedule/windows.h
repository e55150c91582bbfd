/* Splits grids into windows (tiles with halos) that fit local memory. It never affects results. */
#pragma once

#include "model/model.h"

/* Adds the grid kernels' passes, and sets each grid's ClothInts.starter. */
BaizeStatus windows_add(Model *model, const Machine *machine, BaizeError *error);
