/* The outcomes as text, on standard output. Both need at least one copy. */
#pragma once

#include "cli/shots/outcomes.h"

/* Each ball's chance of each pocket, and the chance of a scratch. */
void outcomes_print_chances(const Outcomes *outcomes);

/* The table from above, shaded by how often the cue ball ends there. */
void outcomes_print_map(const Outcomes *outcomes);
