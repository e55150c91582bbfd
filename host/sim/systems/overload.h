/* More substeps for a load that cannot be foreseen. Contact, a strain limit and the stiffening of
 * yarns each bear a force of about a particle's mass over the square of the substep. A frame that
 * asks too much of one is made again with more substeps, and no mass is ever changed.
 *
 * Pins and colliders can ask for what no force would give. If the most substeps do not help, the
 * scene goes back to those that it had, so that the cloth yields, and says so. */
#pragma once

#include "sim/systems/loads.h"

/* Sets *is_light if the scene has room to spare, and no more substeps than
 * ticks. */
BaizeStatus overload_review(BaizeWorld *world, size_t scene, const Load *load, bool *is_light,
                            bool *again, BaizeError *error);
