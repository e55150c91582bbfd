/* Cuts a mesh into compact tiles by halving it across its longest side, again and again. */
#pragma once

#include "model/cloth/sheet.h"

/* Orders a mesh's vertices so that the first pass's tiles are compact runs. */
BaizeStatus sheet_partition(Sheet *sheet, int *slots, BaizeError *error);
