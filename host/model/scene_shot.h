/* Checking a shot, for a scene and for a world. */
#ifndef BAIZE_MODEL_SCENE_SHOT_H
#define BAIZE_MODEL_SCENE_SHOT_H

#include "baize/pool.h"

/* All but its ball. */
BaizeStatus shot_check(const BaizeShotDef *shot, BaizeError *error);

#endif
