/* Beds: the parts of cloth that fall asleep on their own. They follow from the slots alone, and not
 * from how a machine's tasks are cut. */
#pragma once

#include "model/model.h"

#define BED_BLOCKS 8  /* along each side of a grid's */
#define BED_SLOTS 512 /* of a mesh's */

/* Of a slot of a cloth that has beds. The empty ring round a grid goes with the nearest. */
int bed_of_slot(const ClothPlan *plan, int slot);

/* After the hulls, for the scenes that have `sleep`. */
BaizeStatus beds_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
