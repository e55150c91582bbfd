/* Reading a scene's table, rack and shots. */
#pragma once

#include "baize/pool.h"
#include "io/yaml/tree.h"

typedef struct RackEntry {
    BaizeRackDef def; /* Its `ball` points to the next field. */
    BaizeBallDef ball;
} RackEntry;

BaizeStatus table_entry_read(const Node *node, BaizeTableDef *table, BaizeError *error);
BaizeStatus rack_entry_read(const Node *node, RackEntry *rack, BaizeError *error);
/* The scene holds the balls that it may name. */
BaizeStatus shot_entry_read(const Node *node, const BaizeScene *scene, BaizeShotDef *shot,
                            BaizeError *error);
