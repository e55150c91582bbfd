/* The odds as text, on standard output. Both need at least one copy. */
#pragma once

#include "cli/shots/outcomes.h"

/* Each ball's chance of each pocket, and the chance of a scratch. */
void odds_print_chances(const Odds *odds);

/* The table from above, shaded by how often the cue ball ends there. */
void odds_print_map(const Odds *odds);
