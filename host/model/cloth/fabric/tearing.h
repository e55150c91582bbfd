/* The host's tables for a tearable cloth, with which it rebuilds the mesh from triangle_links. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus tearing_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);
