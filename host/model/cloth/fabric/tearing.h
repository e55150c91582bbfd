/* What the host keeps of a cloth that can tear, to tell its shape from the device's links. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus tearing_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);
