/* What a cloth's pins and the scene's springs mean for its set-up. The world does the pinning. */
#pragma once

#include "model/cloth/sheet.h"

/* Sets `pinned` and `attachments`. */
BaizeStatus sheet_find_pins(Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                            BaizeError *error);
