/* The places at which flat cloth starts to buckle: see kernels/cloth/seed_buckling.cl. */
#pragma once

#include "model/cloth/sheet.h"

/* They depend on the cloth alone. It may wind the sheet's triangles alike, so it comes last. */
BaizeStatus imperfections_add(Model *model, Sheet *sheet, BaizeError *error);
/* Once all the cloths are in: fills the last task. */
BaizeStatus imperfections_pad(Model *model, BaizeError *error);
