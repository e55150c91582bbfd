/* What the model has for a viewer. */
#pragma once

#include "model/cloth/sheet.h"

/* Before the tasks are cut, and after. */
BaizeStatus display_add(Model *model, BaizeError *error);
BaizeStatus display_number_tiles(Model *model, BaizeError *error);
