/* Shares a mesh's springs out among passes, tiles and colours, which fixes the order of its solve.
 *
 * The first pass takes the springs inside the tiles of partition.c. Each later pass grows tiles
 * along the springs that are left, which lie on the seams of the earlier ones, until none is. */
#pragma once

#include "model/cloth/sheet.h"

/* Shares out the rigid springs of a mesh, or else the elastic ones. */
BaizeStatus tiles_add(Model *model, const Sheet *sheet, bool rigid, double step, BaizeError *error);
