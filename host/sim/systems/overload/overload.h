/* Overload handling (docs/contact.md). Contact, strain limits and yarn stiffening each have an
 * effective stiffness of about m / h^2. A frame that overloads one of them is repeated with more
 * substeps. Masses are never scaled.
 *
 * Pins and colliders can demand impossible motion. If the maximum substeps do not halve the
 * overload, the scene returns to its previous count, lets the cloth give way, and warns. */
#pragma once

#include "sim/systems/overload/loads.h"

/* Chooses a scene's next substeps from its load, and sets *again if the frame must be repeated with
 * them. *is_light says whether the load would allow fewer. */
BaizeStatus overload_review(BaizeWorld *world, size_t scene, const Load *load, bool *is_light,
                            bool *again, BaizeError *error);
