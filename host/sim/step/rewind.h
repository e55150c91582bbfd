/* Taking a world back to a snapshot. A frame that proves to need more capacity, more substeps or
 * more cloth awake is made again from the world's `start`. */
#pragma once

#include "sim/state/snapshot.h"

/* Makes the world's `start`, which never leaves the device. */
BaizeStatus rewind_create(BaizeWorld *world, BaizeError *error);
/* Makes no checks, and leaves the events alone. */
BaizeStatus rewind_to(BaizeWorld *world, const BaizeSnapshot *snapshot, BaizeError *error);
/* Swaps in a copy of a host state, but keeps the paths of the balls from `first_kept_ball` on. The
 * caller then brings the buffers that go with it, and calls attachments_update. */
BaizeStatus rewind_host_state(BaizeWorld *world, const HostState *host_state,
                              uint32_t first_kept_ball, BaizeError *error);
