/* Buffers for a viewer: the vertices that it draws, and those that its mouse joint grabs. */
#pragma once

#include "model/model.h"

/* Call it before tasks_add, which gives these vertices a pass. */
BaizeStatus display_add(Model *model, BaizeError *error);
/* Labels each drawn vertex with the window or tile that solves it. Call it after tasks_add. */
BaizeStatus display_number_tiles(Model *model, BaizeError *error);
