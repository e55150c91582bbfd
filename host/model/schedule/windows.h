/* Cuts grids into the windows that suit the machine. How they are cut never changes a result. */
#pragma once

#include "model/cloth/sheet.h"

/* Its part for grids. It also says which kernel starts each. */
BaizeStatus windows_add(Model *model, const Machine *machine, BaizeError *error);
