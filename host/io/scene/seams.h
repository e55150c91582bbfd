/* The seams of a scene file. */
#pragma once

#include "baize/seam.h"
#include "io/scene/fields.h"

#define NO_CLOTH UINT32_MAX

/* Adds one seam of a `seams` key. `cloth` is the one that has that key, or NO_CLOTH at the top
 * level. An error is either placed already, and then *is_placed is true, or the scene builder's. */
BaizeStatus seam_load(const Node *node, BaizeScene *scene, uint32_t cloth, bool *is_placed,
                      BaizeError *error);
