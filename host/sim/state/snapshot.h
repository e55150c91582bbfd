/* Snapshots: copies of a world's state. The slot layout is the same on every back end, so a
 * snapshot fits any back end of the same precision. */
#pragma once

#include "sim/state/world.h"

struct BaizeSnapshot {
    uint64_t scenes; /* their hash */
    size_t real_bytes;
    uint32_t preroll_frames;
    uint32_t frame;
    uint32_t substep;
    bool is_on_device; /* Its buffers are the back end's backups, and `bytes` is empty. */
    ARRAY(char) bytes;
    HostState host_state;
};

/* Copies the world's state into the snapshot. Call sleep_thaw first. */
BaizeStatus snapshot_fill(BaizeWorld *world, BaizeSnapshot *snapshot, BaizeError *error);
/* Copies a snapshot that is in host memory. Destroy *copy even after a failure. */
BaizeStatus snapshot_duplicate(const BaizeSnapshot *snapshot, BaizeSnapshot **copy,
                               BaizeError *error);
/* Copies the snapshot's buffers back to the world, but not its host state. */
BaizeStatus snapshot_load_buffers(BaizeWorld *world, const BaizeSnapshot *snapshot,
                                  BaizeError *error);
/* The total size of the world's state buffers, in bytes. */
size_t snapshot_size(const BaizeWorld *world);
/* The buffers of a snapshot in host memory. Those that are unused, or not state, are NULL. */
MappedBuffers snapshot_buffers(const BaizeWorld *world, BaizeSnapshot *snapshot);
