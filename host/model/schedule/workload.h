/* Counts the bytes and flops of a substep from its tasks. It covers springs, fabrics and
 * integration, but not what depends on the state: colliders, contact and balls. tests/gpu-shape
 * checks the figures for grids against Oclgrind's counts. */
#pragma once

#include "model/model.h"

/* Call it after tasks_add. */
void workload_count(Model *model, const Machine *machine);
