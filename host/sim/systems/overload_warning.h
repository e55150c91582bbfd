/* Saying where and when cloth gave way to pins and colliders that demand the impossible. */
#pragma once

#include "sim/systems/loads.h"

/* For each frame that stands. It warns once cloth has been giving way for a
 * while to what pins and colliders demand, by being crushed or by being stretched. */
BaizeStatus overload_warn(BaizeWorld *world, size_t scene, const Load *load, bool is_crushed,
                          bool is_stretched, BaizeError *error);
