/* Where a run's time went, for `run` and `bench`. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "baize/world.h"
#include "cli/common/options/options.h"

void profile_add_option(Options *options, BaizeWorldDef *settings);

/* It prints nothing unless the world has a profile. */
void profile_print(FILE *stream, const BaizeWorld *world);

/* An array of {"kernel", "launches", "ms"}, which is empty if it has none. */
json_t *profile_to_json(const BaizeWorld *world);
