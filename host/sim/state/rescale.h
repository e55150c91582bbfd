/* State is measured in substeps. With the substep h made `ratio` times as long, a velocity v h is
 * multiplied by ratio, and a force's effect a h^2 by its square.
 *
 * Mesh colliders work their moves out from the time, and stitches keep only lengths. A triangle
 * keeps its strain of one old substep ago, so its damping errs once, by less than it does in the
 * longer of the two substeps. */
#pragma once

#include "sim/state/world.h"

/* For a substep that becomes `ratio` times as long. `data` are the RESCALED buffers.
 * They return whether the numbers stayed finite. */
#define RESCALED_COUNT 6
extern const Mapping RESCALED[RESCALED_COUNT];
bool rescale_scene(const BaizeWorld *world, size_t scene, double ratio, void *const *data);
/* Brings the balls from `first` on, which are as the model has them, to their scenes' substeps. */
BaizeStatus rescale_new_balls(BaizeWorld *world, uint32_t first, BaizeError *error);
bool rescale_real(const Backend *backend, void *data, size_t index, double factor);
