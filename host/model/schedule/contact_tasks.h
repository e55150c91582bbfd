/* The passes of the contact solve and of collision detection. */
#pragma once

#include "model/model.h"

/* For a model that has patches. */
BaizeStatus contact_tasks_add(Model *model, const Machine *machine, BaizeError *error);
