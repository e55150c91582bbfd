/* Partitions a mesh into compact tiles by recursive median splits along the longest axis. */
#pragma once

#include "model/cloth/sheet.h"

/* Sets tile_starts, and gives each vertex a slot offset so that every tile is contiguous. */
BaizeStatus sheet_partition(Sheet *sheet, int *slots, BaizeError *error);
