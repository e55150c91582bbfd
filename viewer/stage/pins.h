/* What a stage's pins hold at present. */
#pragma once

#include "stage/stage.h"
#include "stage/world_path.h"

typedef ARRAY(uint32_t) PinnedVertices;

/* Lists one side's pinned vertices. Saved frames do not record grasps, so for them the scene's
 * vertex lists are used, each during its pin's time span. Free pinned->items, even after a failure.
 */
BaizeStatus pins_list(PinnedVertices *pinned, Stage *stage, uint32_t side, BaizeError *error);

/* A pin's path, starting where the pin attached, or before that at the centre of its selection. */
BaizeStatus pins_world_path(Stage *stage, uint32_t side, uint32_t pin, WorldPath *world_path,
                            BaizeError *error);
