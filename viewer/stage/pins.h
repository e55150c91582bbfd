/* What a stage's pins hold at present. */
#pragma once

#include "stage/stage.h"
#include "stage/world_path.h"

typedef ARRAY(uint32_t) PinnedVertices;

/* Of one side. Saved frames do not say what was grasped, so there the scene's lists of vertices
 * stand in, each for its pin's time. Free held->items, even after a failure. */
BaizeStatus pins_list(PinnedVertices *pinned, Stage *stage, uint32_t side, BaizeError *error);

/* A pin's path, from where it took hold. Until then, it is from the middle of what it selects. */
BaizeStatus pins_world_path(Stage *stage, uint32_t side, uint32_t pin, WorldPath *world_path,
                            BaizeError *error);
