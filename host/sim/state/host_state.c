#include "sim/state/host_state.h"

#include <stdlib.h>
#include <xxhash.h>

void attachments_free(HostState *host_state)
{
    FOR_ATTACHMENTS (attachment, host_state) {
        attachment_free(attachment);
    }
    free(host_state->attachments.items);
    memset(&host_state->attachments, 0, sizeof host_state->attachments);
}

void host_state_free(HostState *host_state)
{
    attachments_free(host_state);
    free(host_state->environment.items);
    free(host_state->adaptive_substeps.items);
    free(host_state->rest_frames.items);
    free(host_state->ball_positions.items);
    *host_state = (HostState){0};
}

BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error)
{
    *to = (HostState){.pin_count = from->pin_count, .last_priority = from->last_priority};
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

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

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
    mix(hash, attachment->vertices.items, attachment->vertices.count * sizeof(uint32_t));
    mix(hash, attachment->trajectory.intervals.items,
        attachment->trajectory.intervals.count * sizeof(Interval));
    for (int track = 0; track < TRACK_COUNT; ++track) {
        mix(hash, attachment->trajectory.tracks[track].items,
            attachment->trajectory.tracks[track].count * sizeof(Segment));
    }
    /* Where a still pin holds them is in the positions. */
    for (size_t m = 0;
         (attachment->had_path || is_soft(pin->softness)) && m < attachment->members.count; ++m) {
        mix(hash, &attachment->members.items[m].arm, sizeof(Vec3));
    }
}

uint64_t host_state_hash(const HostState *host_state)
{
    uint64_t hash = 0;
    mix(&hash, host_state->environment.items, host_state->environment.count * sizeof(Environment));
    mix(&hash, host_state->adaptive_substeps.items,
        host_state->adaptive_substeps.count * sizeof(AdaptiveSubsteps));
    mix(&hash, host_state->rest_frames.items, host_state->rest_frames.count * sizeof(uint32_t));
    mix(&hash, host_state->ball_positions.items, host_state->ball_positions.count * sizeof(Vec3));
    FOR_ATTACHMENTS (attachment, host_state) {
        mix_attachment(&hash, attachment);
    }
    return hash;
}

Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index)
{
    /* A pin is at its own number, or not far after it. */
    for (size_t d = kind == BAIZE_DRIVEN_PIN ? index : 0; d < host_state->attachments.count; ++d) {
        if (host_state->attachments.items[d].kind == kind &&
            host_state->attachments.items[d].index == index) {
            return &host_state->attachments.items[d];
        }
    }
    return NULL;
}
