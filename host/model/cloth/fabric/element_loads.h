/* How hard each triangle of a fabric pulls on its corners, which bounds the stable step. */
#pragma once

#include "model/cloth/sheet.h"

/* And their loads. */
BaizeStatus sheet_find_elements(Sheet *sheet, BaizeError *error);
