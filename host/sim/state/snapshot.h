/* A copy of a world's state. Slots do not depend on the back end, so it fits any of its precision.
 */
#pragma once

#include "sim/state/world.h"

struct BaizeSnapshot {
    uint64_t scenes;
    size_t real_bytes;
    uint32_t preroll_frames;
    uint32_t frame;
    uint32_t substep;
    bool is_on_device; /* by its world's back end, and not in `bytes` */
    ARRAY(char) bytes;
    HostState host_state;
};

/* Copies the world's state in. No sleep block may be frozen. */
BaizeStatus snapshot_fill(BaizeWorld *world, BaizeSnapshot *snapshot, BaizeError *error);
/* Copies its buffers, and nothing else, back to the world. */
BaizeStatus snapshot_load_buffers(BaizeWorld *world, const BaizeSnapshot *snapshot,
                                  BaizeError *error);
/* The bytes of state that the world's buffers have. */
size_t snapshot_size(const BaizeWorld *world);
/* A buffer in a snapshot that is not kept on the device; NULL if it is no state of this world. */
void *snapshot_buffer(const BaizeWorld *world, BaizeSnapshot *snapshot, BufferId buffer);
