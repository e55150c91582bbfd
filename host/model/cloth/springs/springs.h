/* A cloth's mass-spring network: structural, shear and bend springs. A mesh of quads gets exactly
 * the springs that a grid has implicitly. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus sheet_find_springs(Sheet *sheet, BaizeError *error);
/* Adds a grid's constants or a mesh's tiles, and the edges on which strain is measured. */
BaizeStatus springs_add(Model *model, const Sheet *sheet, double step, BaizeError *error);
