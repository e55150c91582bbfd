/* Moves mass to the vertices of a mesh that are lightest for their stiffness. */
#pragma once

#include "model/cloth/sheet.h"

/* It needs the elements. */
BaizeStatus sheet_even_masses(Sheet *sheet, BaizeError *error);
