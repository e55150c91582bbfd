/* Schedules a mesh's springs into passes, tiles and graph colours, which fixes their solve order.
 *
 * The first pass takes the springs inside the tiles of partition.c. Each later pass grows new tiles
 * along the remaining springs, which cross the earlier tiles' borders, until none remain. */
#pragma once

#include "model/cloth/sheet.h"

/* Schedules either the rigid springs or the elastic ones. */
BaizeStatus tiles_add(Model *model, const Sheet *sheet, bool rigid, double step, BaizeError *error);
