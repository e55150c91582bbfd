/* Sleep blocks: the parts of cloth that fall asleep on their own. They follow from the slots alone,
 * and not from how a machine's tasks are cut. */
#pragma once

#include "model/model.h"

#define SLEEP_BLOCK_SIDE 8    /* along each side of a grid's */
#define SLEEP_BLOCK_SLOTS 512 /* of a mesh's */

/* Of a slot of a cloth that has sleep blocks. The empty ring round a grid goes with the nearest. */
int block_of_slot(const ClothPlan *plan, int slot);

/* After the mesh colliders, for the scenes that have `sleep`. */
BaizeStatus sleep_blocks_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
