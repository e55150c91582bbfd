/* A world's warnings, each of which is about one of its scenes. */
#pragma once

#include "sim/state/world.h"

#define MAX_WARNING_BYTES 4096

/* Adds a warning, unless the scene has it already, as it may after a restore. */
BaizeStatus world_warn(BaizeWorld *world, size_t scene, BaizeError *error, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* The index of the first warning from `from` on that is about one of `scenes`; or else their count.
 */
uint32_t warnings_find(const BaizeWorld *world, IndexRange scenes, uint32_t from);
/* How many warnings about these scenes have come since the world was created. */
uint32_t warnings_count_later(const BaizeWorld *world, IndexRange scenes);
/* Removes a scene's warnings from index `from` on. */
void warnings_drop(BaizeWorld *world, size_t scene, uint32_t from);
