/* What the host keeps of a cloth's surface, to count its crossings. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus surface_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);
