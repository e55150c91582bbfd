/* Preparing a cloth: all that can be worked out before the substeps are chosen. */
#pragma once

#include "model/cloth/sheet.h"

/* sheet.c: `sheet` starts zeroed, and needs closing also after a failure. */
BaizeStatus sheet_open(const BaizeScene *scene, uint32_t cloth, Sheet *sheet, BaizeError *error);
void sheet_close(Sheet *sheet);
