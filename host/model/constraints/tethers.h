/* Tethers (long-range attachments): each particle's nearest pin, and the geodesic distance to it.
 *
 * This is Dijkstra's algorithm with triangle unfolding. Paths along edges alone would be up to 41%
 * too long, so when two corners of a triangle are final, the third gets the straight line from the
 * pin, if that crosses the edge between them. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus tethers_add(Model *model, Sheet *sheet, BaizeError *error);
