/* Converting the state to another substep length.
 *
 * The state is in units of the substep h. When h is multiplied by `ratio`, a move v h is multiplied
 * by ratio, and an impulse a h^2 by ratio^2.
 *
 * Mesh colliders derive their moves from the time, and stitches store only lengths, so neither
 * needs converting. A triangle keeps its strain of one old substep ago. Its damping is therefore
 * wrong once, by less than the damping of the longer of the two substeps. */
#pragma once

#include "sim/state/world.h"

/* Rescales one scene of the world. Overflow is left for the check at the end of the frame. */
BaizeStatus rescale_scene(BaizeWorld *world, size_t scene, double ratio, BaizeError *error);
/* Rescales one scene in a copy of the world's buffers. Returns false on overflow. */
bool rescale_buffers(const BaizeWorld *world, size_t scene, double ratio,
                     const MappedBuffers *buffers);
/* Converts the balls from `first` on from the model's nominal substeps to the current ones. */
BaizeStatus rescale_new_balls(BaizeWorld *world, uint32_t first, BaizeError *error);
/* Multiplies Real `index` of a mapped buffer. On overflow, leaves it and returns false. */
bool rescale_real(const Backend *backend, void *data, size_t index, double factor);
