/* Warning of where and when cloth gave way to pins or colliders that demand impossible motion. */
#pragma once

#include "sim/systems/overload/loads.h"

/* For each accepted frame. Warns once cloth has been crushed or overstretched for 0.1 s. */
BaizeStatus overload_warn(BaizeWorld *world, size_t scene, const Load *load, bool is_crushed,
                          bool is_stretched, BaizeError *error);
