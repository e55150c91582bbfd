/* How far a fabric's yarns stiffen: see kernels/cloth/stiffening.h. */
#pragma once

#include "model/cloth/sheet.h"

/* The strain over which they go on stiffening, where the step is short enough. */
#define WHOLE_STIFFENING 0.15

bool sheet_stiffens(const Sheet *sheet);
/* Gives it as much as a substep of so many seconds bears with no filter. */
void stiffen_fabric(const Sheet *sheet, double step, Fabric *fabric);
