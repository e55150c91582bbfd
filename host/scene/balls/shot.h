/* Checking a shot, for a scene and for a world. */
#pragma once

#include "baize/pool.h"

/* All but its ball. */
BaizeStatus shot_check(const BaizeShotDef *shot, BaizeError *error);
