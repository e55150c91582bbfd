/* Strain stiffening of a fabric's yarns: see kernels/cloth/stiffening.h. */
#pragma once

#include "model/cloth/sheet.h"

/* The range of strain over which they stiffen, if the step is short enough. */
#define FULL_STIFFENING 0.15

bool sheet_stiffens(const Sheet *sheet);
/* Sets as much stiffening as is stable without the filter, for a substep of `step` seconds. */
void stiffen_fabric(const Sheet *sheet, double step, Fabric *fabric);
