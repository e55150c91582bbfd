/* Warm starting. A few rounds of contact bear no more than some times a particle's mass over h^2.
 * So a contact under a great load starts from most of the force that it ended the last substep
 * with, its multiplier, and the rounds need only correct that. It acts equally on both sides, so
 * momentum is kept. A light load is not carried, and cloth at rest is solved afresh.
 *
 * Lists are made anew all the time, so multipliers are kept in a hash table, a few words for each
 * particle. A word is the top bits of a float, and then bits of the contact's key. Of two that fall
 * in one word the greater stays, so their order cannot matter. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"

/* The share of a multiplier that a substep keeps. That also bounds the force of a pinch. */
#define WARM_START_FACTOR REAL(0.95)
/* It keeps less where the sides are pressed in by under this share of their thickness, or the force
 * that has stopped a blow would go on, and throw them apart. */
#define WARM_START_DEPTH REAL(0.15)
/* A load that moves the sides by this share of their thickness in a substep is light. */
#define LIGHT_LOAD REAL(0.02)

#define TAG_MASK 0xFFFFF
#define KEY_BITS 12
#define KEY_MASK ((1U << KEY_BITS) - 1)

typedef union FloatBits {
    float number;
    unsigned bits;
} FloatBits;

/* Numbers for some slots that are the same in a batch as alone, and that floats hold exactly. A
 * collider's vertices go by their first corners, which a mesh keeps if an exporter splits it. */
INLINE Lane tags_of(const Buffers *buffers, ClothInts cloth, int slot)
{
    int first =
        (cloth.collider - buffers->scene_ints[cloth.scene].first_collider + 1) * 257 * MAX_LANES;
    if (cloth.collider < 0 || cloth.is_proxy != 0) {
        int index = cloth.collider < 0 ? slot - buffers->bvhs[cloth.scene].first_slot
                                       : first + slot - cloth.first_slot;
        return lane_indices() + (Real)((index & TAG_MASK) + 1);
    }
    LaneArray tags;
    for (int lane = 0; lane < LANES; ++lane) {
        CornerRange range = buffers->corner_ranges[slot + lane];
        int corner = range.first < range.end ? buffers->corners[range.first].corner : 0;
        tags.at[lane] = (Real)(((first + corner) & TAG_MASK) + 1);
    }
    return load_private(tags.at);
}

/* From the tags of its four particles. */
INLINE unsigned key_of(const LaneArray *tags, int lane)
{
    unsigned key = 0;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        key = (key + (unsigned)(int)tags[k].at[lane]) * 0x9E3779B1U;
        key ^= key >> 15;
    }
    return key;
}

/* A contact's first two slots are on different sides, and the lower is cloth. */
INLINE int owner_of(int first, int second)
{
    return first < second ? first : second;
}

INLINE GLOBAL unsigned *multiplier_at(const Buffers *buffers, int owner, unsigned key)
{
    return buffers->multipliers + (size_t)owner * MULTIPLIER_WAYS +
           (key >> KEY_BITS) % MULTIPLIER_WAYS;
}

/* In newtons. */
INLINE Real find_multiplier(const Buffers *buffers, int owner, unsigned key)
{
    unsigned word = *multiplier_at(buffers, owner, key);
    FloatBits force = {.bits = ((word ^ key) & KEY_MASK) == 0 ? word & ~KEY_MASK : 0};
    return force.number;
}

INLINE void keep_multiplier(const Buffers *buffers, Work work, int owner, unsigned key, Real force)
{
    FloatBits kept = {.number = (float)force};
    ATOMIC_MAX(multiplier_at(buffers, owner, key), (kept.bits & ~KEY_MASK) | (key & KEY_MASK));
    buffers->contact_history[HISTORY_WARM * work.stride + owner] = 1;
}

/* Of a lane's worth of slots, once the substep has found them. */
INLINE void clear_multipliers(const Buffers *buffers, Work work, int slot)
{
    GLOBAL Real *carries = buffers->contact_history + HISTORY_WARM * work.stride + slot;
    if (any_lane(load(carries) > 0)) {
        store(carries, splat(0));
        for (int word = 0; word < LANES * MULTIPLIER_WAYS; ++word) {
            buffers->multipliers[(size_t)slot * MULTIPLIER_WAYS + (size_t)word] = 0;
        }
    }
}
