/* The host's copy of a cloth's triangles, for building patches and counting intersections. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus surface_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);
