/* Gershgorin bounds on the stiffness of a mesh fabric's triangles, which limit the stable step. */
#pragma once

#include "model/cloth/sheet.h"

/* Sets the sheet's `elements`, `terms` and `near_slivers`, and balances its masses. */
BaizeStatus sheet_find_elements(Sheet *sheet, BaizeError *error);
