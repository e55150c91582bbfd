/* A cloth's spring network. A mesh of quads gets the very springs that a grid implies. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus sheet_find_springs(Sheet *sheet, BaizeError *error);
/* Adds a grid's constants, or a mesh's tiles; and the edges that stretch is measured on. */
BaizeStatus springs_add(Model *model, const Sheet *sheet, double step, BaizeError *error);
