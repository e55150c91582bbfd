/* Changing the state of some scenes in a snapshot, and leaving that of the others as it is. The
 * rows of kernels/buffer_table.h say where a scene's state lies. */
#pragma once

#include "sim/state/snapshot.h"

/* Copies all state of the order's scenes, with their clocks, between two snapshots of one world. */
BaizeStatus scenes_copy(const BaizeWorld *world, const StateOrder *order, BaizeSnapshot *from,
                        BaizeSnapshot *to, BaizeError *error);
/* Copies their part of one buffer, with its padding. If `from` is NULL, it zeroes that part. */
void scenes_copy_buffer(const BaizeWorld *world, const StateOrder *order, BufferId buffer,
                        const void *from, void *to);
/* Replaces their attachments by those of `source`, which it empties. That must have at least the
 * scenes' own pins. Pins that were added to any scene may get other numbers. */
BaizeStatus scenes_take_attachments(const StateOrder *order, HostState *source, HostState *to,
                                    BaizeError *error);

/* The frames that a scene has finished. */
uint32_t snapshot_scene_frames(const BaizeSnapshot *snapshot, size_t scene);
/* Sets that. The snapshot's own frame becomes the latest of any scene. */
void snapshot_set_scene_frames(BaizeSnapshot *snapshot, size_t scene, uint32_t frames);
