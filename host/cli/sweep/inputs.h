/* Keeping a sweep from writing over what it reads. */
#pragma once

#include "cli/sweep/plan.h"

/* Fails if the scene, or a file that any of the runs reads, lies in one of their folders under
 * `out` or is the summary. Touches no file. */
BaizeStatus inputs_check(const Plan *plan, const char *out, BaizeError *error);
