/* Checking a shot, for a scene and for a world. */
#pragma once

#include "baize/pool.h"

/* Checks every field but `ball`. */
BaizeStatus shot_check(const BaizeShotDef *shot, BaizeError *error);
