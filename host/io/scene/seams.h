/* The seams of a scene file. */
#pragma once

#include "baize/seam.h"
#include "io/scene/fields.h"

#define NO_CLOTH UINT32_MAX

/* Adds one seam of a `seams` key. `cloth` is the one that has that key, or NO_CLOTH at the top
 * level. After a failure, *is_located says whether the error already names its file and line. */
BaizeStatus seam_load(const Node *node, BaizeScene *scene, uint32_t cloth, bool *is_located,
                      BaizeError *error);
