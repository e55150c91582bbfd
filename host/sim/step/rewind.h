/* Rolling a world back to a snapshot. A frame that turns out to need larger buffers, more substeps
 * or more cloth awake is repeated from world->frame_start. */
#pragma once

#include "sim/state/snapshot.h"

/* Creates world->frame_start, whose buffers stay on the device. */
BaizeStatus rewind_create(BaizeWorld *world, BaizeError *error);
/* Restores a snapshot without validating it. The event log is left as it is. */
BaizeStatus rewind_to(BaizeWorld *world, const BaizeSnapshot *snapshot, BaizeError *error);
/* Copies in another host state, but keeps the paths of the balls from `first_kept_ball` on. The
 * caller must then load the matching buffers and call attachments_update. */
BaizeStatus rewind_host_state(BaizeWorld *world, const HostState *host_state,
                              uint32_t first_kept_ball, BaizeError *error);
