/* Each particle's nearest pin, and the distance to it through the cloth.
 *
 * Distances spread from the pins in order, as in Dijkstra's search. Going by edges alone would make
 * them up to 41% too long, so a triangle with two corners done is unfolded, and the third gets the
 * straight way from the pin if that crosses the edge between them. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus tethers_add(Model *model, Sheet *sheet, BaizeError *error);
