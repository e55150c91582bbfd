/* A sheet's triangles, and the hinges between them. */
#pragma once

#include "model/cloth/sheet.h"

/* The first does nothing if it has been done. The second also winds them alike. */
BaizeStatus sheet_triangulate(Sheet *sheet, BaizeError *error);
BaizeStatus sheet_find_hinges(Sheet *sheet, BaizeError *error);
