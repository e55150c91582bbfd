/* Mass balancing. Lumping a third of each triangle at each corner leaves a few vertices, at corners
 * and beside thin triangles, far lighter for their stiffness than the rest, and the highest
 * frequency sets the cost of the whole cloth. So those vertices take mass from their neighbours.
 * The total is unchanged, and no mass moves farther than an edge. */
#pragma once

#include "model/cloth/sheet.h"

/* Needs sheet->elements. */
BaizeStatus sheet_balance_masses(Sheet *sheet, BaizeError *error);
