#include "sim/state/host_state.h"

#include <stdlib.h>
#include <xxhash.h>

#include "scene/scene.h"

void host_state_free(HostState *host_state)
{
    FOR_ATTACHMENTS (attachment, host_state) {
        attachment_free(attachment);
    }
    free(host_state->attachments.items);
    free(host_state->tallies.items);
    free(host_state->environment.items);
    free(host_state->adaptive_substeps.items);
    free(host_state->rest_frames.items);
    free(host_state->ball_positions.items);
    *host_state = (HostState){0};
}

BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error)
{
    *to = (HostState){.pin_count = from->pin_count};
    TRY(ARRAY_APPEND(to->tallies, from->tallies, error));
    TRY(ARRAY_APPEND(to->environment, from->environment, error));
    TRY(ARRAY_APPEND(to->adaptive_substeps, from->adaptive_substeps, error));
    TRY(ARRAY_APPEND(to->rest_frames, from->rest_frames, error));
    TRY(ARRAY_APPEND(to->ball_positions, from->ball_positions, error));
    TRY(ARRAY_GROW(to->attachments, from->attachments.count, error));
    for (size_t d = 0; d < from->attachments.count; ++d) {
        TRY(attachment_copy(&from->attachments.items[d], &to->attachments.items[d], error));
    }
    return BAIZE_OK;
}

void host_state_unpin(HostState *host_state, const Backend *backend, void *inverse_masses)
{
    FOR_ATTACHMENTS (attachment, host_state) {
        FOR_MEMBERS (member, attachment) {
            if (inverse_masses != NULL && member->inverse_mass > 0) {
                backend_set_real(backend, inverse_masses, member->index, member->inverse_mass);
            }
            member->inverse_mass = 0;
        }
    }
}

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

#define MIX_ARRAY(hash, array) mix(hash, (array).items, (array).count * sizeof *(array).items)

static void mix_attachment(uint64_t *hash, const Attachment *attachment)
{
    const BaizePinDef *pin = &attachment->pin;
    const double numbers[] = {attachment->is_attached,
                              (double)attachment->priority,
                              attachment->life.begin,
                              attachment->life.end,
                              attachment->kind,
                              attachment->index,
                              attachment->trajectory.is_absolute,
                              pin->cloth,
                              pin->select,
                              pin->radius};
    const Vec3 vectors[] = {attachment->origin,           attachment->start_pivot,
                            attachment->pivot_offset,     attachment->orientation.v,
                            attachment->trajectory.pivot, splat3(pin->center),
                            splat3(pin->box_min),         splat3(pin->box_max)};
    mix(hash, numbers, sizeof numbers);
    mix(hash, vectors, sizeof vectors);
    mix(hash, &pin->softness, sizeof pin->softness);
    MIX_ARRAY(hash, attachment->vertices);
    MIX_ARRAY(hash, attachment->trajectory.intervals);
    for (int t = 0; t < TRACK_COUNT; ++t) {
        MIX_ARRAY(hash, attachment->trajectory.tracks[t]);
    }
    /* A static hard pin's targets are its particles' positions, which are hashed anyway. */
    bool has_targets = attachment->had_path || is_soft(pin->softness);
    for (size_t m = 0; has_targets && m < attachment->members.count; ++m) {
        mix(hash, &attachment->members.items[m].arm, sizeof(Vec3));
    }
}

uint64_t host_state_hash(const HostState *host_state)
{
    uint64_t hash = 0;
    MIX_ARRAY(&hash, host_state->environment);
    MIX_ARRAY(&hash, host_state->adaptive_substeps);
    MIX_ARRAY(&hash, host_state->rest_frames);
    MIX_ARRAY(&hash, host_state->ball_positions);
    /* Only the world of a batch has lags, so no other's hash depends on them. */
    for (size_t s = 0; s < host_state->tallies.count; ++s) {
        const int64_t lag[] = {(int64_t)s, host_state->tallies.items[s].lag};
        if (lag[1] != 0) {
            mix(&hash, lag, sizeof lag);
        }
    }
    FOR_ATTACHMENTS (attachment, host_state) {
        mix_attachment(&hash, attachment);
    }
    return hash;
}

Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index)
{
    /* Pins are stored in order, so none comes before its own index. */
    for (size_t d = kind == BAIZE_DRIVEN_PIN ? index : 0; d < host_state->attachments.count; ++d) {
        if (host_state->attachments.items[d].kind == kind &&
            host_state->attachments.items[d].index == index) {
            return &host_state->attachments.items[d];
        }
    }
    return NULL;
}
