/* Lifting cloth out of the analytic colliders that a caller has put it in.
 *
 * Contact would send each particle to its nearest surface, which tears a sheet apart or throws it.
 * So it leaves as a whole, as cloth that starts inside does. That is decided as the next frame
 * starts, because the caller may still move the colliders away. */
#pragma once

#include "sim/state/world.h"

/* Lifts the cloths that `written_cloths` marks, if they need it, and clears the marks. */
BaizeStatus lift_written_cloths(BaizeWorld *world, BaizeError *error);
