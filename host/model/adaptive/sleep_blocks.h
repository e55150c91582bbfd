/* Sleep blocks: the groups of particles that fall asleep together. They depend only on the slots,
 * so they are the same on every machine. */
#pragma once

#include "model/model.h"

#define SLEEP_BLOCK_SIDE 8    /* storage blocks along each side, for a grid */
#define SLEEP_BLOCK_SLOTS 512 /* for a mesh */

/* The sleep block that holds a slot. A grid's padding slots belong to the nearest block. */
int sleep_block_of(const ClothPlan *plan, int slot);

/* Adds the blocks of the scenes that have `sleep`. Call it after mesh_colliders_add. */
BaizeStatus sleep_blocks_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
