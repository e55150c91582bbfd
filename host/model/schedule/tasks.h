/* Splits the work of a substep into passes and tasks for the machine. It never affects results. */
#pragma once

#include "model/model.h"

/* Call it once the buffers are complete. */
BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error);
