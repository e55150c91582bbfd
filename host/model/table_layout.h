/* Where a table's cushions and pockets are. */
#ifndef BAIZE_MODEL_TABLE_LAYOUT_H
#define BAIZE_MODEL_TABLE_LAYOUT_H

#include "baize/pool.h"

BaizeTableLayout table_layout_of(const BaizeTableDef *table);

#endif
