/* Checking and keeping the definitions of paths, and of the pins that follow them. */
#pragma once

#include "baize/scene.h"

/* Checks a caller's path, and copies it with its lists, upgraded to the current structs, into one
 * block for the caller to free. NULL gives NULL. Keys at fault start with "path". */
BaizeStatus path_adopt(const BaizePathDef *given, bool is_collider, BaizePathDef **path,
                       BaizeError *error);

/* Checks a pin's times, its softness, and its box or sphere and its path if it has them. The path
 * may be a caller's. */
BaizeStatus pin_check(const BaizePinDef *pin, BaizeError *error);

/* Whether a point is in a pin's box or sphere, or within `slack` of it. */
bool pin_region_holds(const BaizePinDef *pin, const double position[3], double slack);
