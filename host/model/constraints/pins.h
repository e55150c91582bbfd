/* Estimates how pins and spring joints load a cloth, for choosing its substeps. The pinning itself
 * is done in host/sim. */
#pragma once

#include "model/cloth/sheet.h"

/* Sets the sheet's `has_pins`, `pinned` and `attachments`. */
BaizeStatus sheet_find_pins(Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                            BaizeError *error);
