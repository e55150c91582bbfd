/* Imperfections: where flat cloth starts to buckle. See kernels/cloth/seed_buckling.cl. */
#pragma once

#include "model/cloth/sheet.h"

/* They depend only on the cloth. Call it last for a sheet, since it may rewind the triangles. */
BaizeStatus imperfections_add(Model *model, Sheet *sheet, BaizeError *error);
/* Pads them to a whole number of tasks. Call it after all cloths have been added. */
BaizeStatus imperfections_pad(Model *model, BaizeError *error);
