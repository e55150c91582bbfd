/* A cloth's material constants and triangle elements, in the kernels' units. */
#pragma once

#include "model/cloth/sheet.h"

/* The constants for a substep of `ticks` ticks, each of `tick` seconds. */
Fabric fabric_at(const Sheet *sheet, const BaizeAirDef *air, double tick, double ticks);
/* Call it for every cloth, since air acts on spring networks too. */
BaizeStatus fabric_add(Model *model, Sheet *sheet, const BaizeAirDef *air, double step,
                       BaizeError *error);
