/* The state hash, which hash logs record after every frame.
 *
 * Buffers marked OWN_HASH are hashed in the fixed way below, so that a log changes only when the
 * physics does. That omits a few, such as the contact multipliers, which affect the moves within a
 * substep or two. Of any other state buffer, only the nonzero numbers are hashed, so adding one
 * changes no log of a scene that does not use it. */
#include <xxhash.h>

#include "sim/state/state_view.h"

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

/* Three planes of a buffer, vertex by vertex. */
static BaizeStatus hash_vectors(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    const Model *model = &world->model;
    const struct {
        BufferId buffer;
        int first_plane;
        bool is_used;
    } parts[] = {{BUFFER_position, 0, true},
                 {BUFFER_low, 0, true},
                 {BUFFER_move, 0, true},
                 {BUFFER_supports, 0, world->info.ball_count + model->joint_indices.count > 0},
                 {BUFFER_sleep_state, 0, model->sleep_block_plans.count > 0},
                 {BUFFER_contact_history, 0, model->patch_count > 0},
                 {BUFFER_contact_history, HISTORY_PLANES - 3, model->patch_count > 0}};
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        if (parts[i].is_used) {
            TRY(world_read_vectors(world, parts[i].buffer, parts[i].first_plane, error));
            mix(hash, world->vectors.items, world->vectors.count * sizeof(double));
        }
    }
    return BAIZE_OK;
}

/* Whole buffers, as they lie in memory. The last three cover the particles that have torn off. */
static BaizeStatus hash_records(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    Backend *backend = world->backend;
    const BufferId buffers[] = {
        BUFFER_ball_contacts, BUFFER_stitch_states, BUFFER_joint_states, BUFFER_triangle_state,
        BUFFER_position,      BUFFER_low,           BUFFER_move};
    for (size_t i = 0; i < COUNT_OF(buffers) - (world->model.can_tear ? 0 : 3); ++i) {
        void *data = NULL;
        TRY(backend->ops->map(backend, buffers[i], ACCESS_READ, &data, error));
        mix(hash, data, backend->buffer_bytes[buffers[i]]);
        TRY(backend->ops->unmap(backend, buffers[i], data, error));
    }
    return BAIZE_OK;
}

static BaizeStatus hash_balls(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(balls), READING(ball_systems)));
    for (size_t b = 0; b < world->info.ball_count; ++b) {
        Ball ball = world_ball(world, mapped.balls, b);
        mix(hash, &ball, sizeof ball);
    }
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        mix(hash, &mapped.ball_systems[s].shots_played, sizeof(int));
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus hash_nonzeros(BaizeWorld *world, BufferId buffer, uint64_t *hash,
                                 BaizeError *error)
{
    StateView view = state_view(world, buffer);
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, buffer, ACCESS_READ, &data, error));
    for (size_t item = 0; item < view.items; ++item) {
        for (size_t k = 0; k < view.numbers; ++k) {
            uint64_t entry[] = {0, item * view.numbers + k};
            memcpy(entry, (char *)data + state_index(&view, item, k) * view.number_bytes,
                   view.number_bytes);
            if (entry[0] != 0) {
                mix(hash, entry, sizeof entry);
            }
        }
    }
    return world->backend->ops->unmap(world->backend, buffer, data, error);
}

BaizeStatus baize_world_state_hash(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(hash, error);
    *hash = host_state_hash(&world->host_state);
    TRY(hash_vectors(world, hash, error));
    TRY(hash_records(world, hash, error));
    TRY(hash_balls(world, hash, error));
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (world_has_state(world, buffer) && !world->backend->is_unused[buffer] &&
            (BUFFER_INFO[buffer].flags & (DERIVED | OWN_HASH)) == 0) {
            TRY(hash_nonzeros(world, buffer, hash, error));
        }
    }
    return BAIZE_OK;
}
