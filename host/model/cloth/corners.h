/* Vertex-to-triangle adjacency, for gathering forces, ball contact, tearing and shading. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus corners_add(Model *model, Sheet *sheet, BaizeError *error);
/* Allocates the corners of some slots. On entry, each slot's CornerRange.end is its count of
 * corners; on return, the range is empty and starts where they go. */
BaizeStatus corners_allocate(Model *model, int first_slot, int slots, BaizeError *error);
