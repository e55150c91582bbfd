/* The adaptive substep controller (docs/adaptive.md). A lightly loaded scene runs with fewer than
 * its nominal substeps. Its error measure is the sampled strain for rigid springs, and jitter as a
 * fraction of kinetic energy for fabric. overload.h handles loads that need more substeps. */
#pragma once

#include "sim/state/world.h"

/* Chooses each scene's next substeps at the end of a frame. If this frame needed others, it
 * requests them in world->frame_start and sets *again. */
BaizeStatus substeps_review(BaizeWorld *world, bool *again, BaizeError *error);
