/* A cloth's fabric, as the kernels take it. */
#pragma once

#include "model/cloth/sheet.h"

/* For every cloth, since the air acts on springs too. The first is for a substep of so
 * many ticks. */
Fabric fabric_at(const Sheet *sheet, const BaizeAirDef *air, double tick, double ticks);
BaizeStatus fabric_add(Model *model, Sheet *sheet, const BaizeAirDef *air, double step,
                       BaizeError *error);
