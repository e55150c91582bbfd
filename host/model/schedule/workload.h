/* What a substep moves and works out, counted from its tasks. It covers springs, fabrics and making
 * the move, and leaves out what depends on the state: colliders, contact and balls.
 * tests/gpu-shape holds the figures for grids to what Oclgrind counts. */
#pragma once

#include "model/cloth/sheet.h"

/* After the tasks are cut. */
void workload_count(Model *model, const Machine *machine);
