#include "sim/state/snapshot.h"

#include <stdlib.h>
#include <string.h>

static BaizeStatus back_up_buffers(BaizeWorld *world, bool back, BaizeError *error)
{
    Backend *backend = world->backend;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        bool is_used = world_has_state(world, buffer) && !backend->is_unused[buffer];
        TRY(is_used ? backend->ops->back_up(backend, buffer, back, error) : BAIZE_OK);
    }
    return BAIZE_OK;
}

static BaizeStatus copy_buffers(BaizeWorld *world, char *bytes, Access access, BaizeError *error)
{
    Backend *backend = world->backend;
    for (BufferId buffer = 0; bytes != NULL && buffer < BUFFER_COUNT; ++buffer) {
        if (world_has_state(world, buffer)) {
            void *data = NULL;
            TRY(backend->ops->map(backend, buffer, access, &data, error));
            memcpy(access == ACCESS_READ ? bytes : data, access == ACCESS_READ ? data : bytes,
                   backend->buffer_bytes[buffer]);
            TRY(backend->ops->unmap(backend, buffer, data, error));
            bytes += backend->buffer_bytes[buffer];
        }
    }
    return BAIZE_OK;
}

size_t snapshot_size(const BaizeWorld *world)
{
    size_t size = 0;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        size += world_has_state(world, buffer) ? world->backend->buffer_bytes[buffer] : 0;
    }
    return size;
}

BaizeStatus snapshot_fill(BaizeWorld *world, BaizeSnapshot *snapshot, BaizeError *error)
{
    size_t size = snapshot->is_on_device ? 0 : snapshot_size(world);
    if (size > snapshot->bytes.count) {
        TRY(ARRAY_GROW(snapshot->bytes, size - snapshot->bytes.count, error));
    }
    snapshot->real_bytes = 0; /* If the copy fails, no world will accept the snapshot. */
    TRY(snapshot->is_on_device ? back_up_buffers(world, false, error)
                               : copy_buffers(world, snapshot->bytes.items, ACCESS_READ, error));
    host_state_free(&snapshot->host_state);
    TRY(host_state_copy(&world->host_state, &snapshot->host_state, error));
    snapshot->scenes = world->identity.hash;
    snapshot->real_bytes = world->backend->machine.real_bytes;
    snapshot->preroll_frames = world->info.preroll_frames;
    snapshot->frame = world->info.frame;
    snapshot->substep = world->info.substep;
    return BAIZE_OK;
}

BaizeStatus snapshot_duplicate(const BaizeSnapshot *snapshot, BaizeSnapshot **copy,
                               BaizeError *error)
{
    BaizeSnapshot *made = *copy = malloc(sizeof *made);
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    *made = *snapshot;
    memset(&made->bytes, 0, sizeof made->bytes);
    TRY(host_state_copy(&snapshot->host_state, &made->host_state, error));
    return ARRAY_APPEND(made->bytes, snapshot->bytes, error);
}

MappedBuffers snapshot_buffers(const BaizeWorld *world, BaizeSnapshot *snapshot)
{
    MappedBuffers buffers = {.backend = world->backend};
    char *at = snapshot->bytes.items;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (world_has_state(world, buffer)) {
            buffers.data[buffer] = world->backend->is_unused[buffer] ? NULL : at;
            at += world->backend->buffer_bytes[buffer];
        }
    }
    return buffers;
}

BaizeStatus snapshot_load_buffers(BaizeWorld *world, const BaizeSnapshot *snapshot,
                                  BaizeError *error)
{
    return snapshot->is_on_device
               ? back_up_buffers(world, true, error)
               : copy_buffers(world, snapshot->bytes.items, ACCESS_OVERWRITE, error);
}
