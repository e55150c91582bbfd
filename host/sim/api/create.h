/* Creating a world, for batches. */
#pragma once

#include "sim/state/world.h"

/* baize_world_create_batch for arguments that have been checked. See BaizeWorld.is_shared. */
BaizeStatus world_create(const BaizeScene *const *scenes, uint32_t count, const BaizeWorldDef *def,
                         bool is_shared, BaizeWorld **world, BaizeError *error);
