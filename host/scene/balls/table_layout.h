/* Where a table's cushions and pockets are. */
#pragma once

#include "baize/pool.h"

BaizeTableLayout table_layout_of(const BaizeTableDef *table);
