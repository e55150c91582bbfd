/* Creates a Sheet, with everything that does not depend on the substeps. */
#pragma once

#include "model/cloth/sheet.h"

/* `sheet` must be zeroed. Call sheet_close even after a failure. */
BaizeStatus sheet_open(const BaizeScene *scene, uint32_t cloth, Sheet *sheet, BaizeError *error);
void sheet_close(Sheet *sheet);
