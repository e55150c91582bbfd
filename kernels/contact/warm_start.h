/* Warm starting. A few iterations can bear only a few times a particle's mass over h^2. So a
 * heavily loaded contact starts from most of its last force, its multiplier, and the iterations
 * only correct that. It acts equally on both sides, so momentum is conserved. Light loads are not
 * carried over, so resting cloth is solved afresh.
 *
 * Pair lists are rebuilt often, so multipliers are kept in a hash table, a few words per particle.
 * A word has the top bits of a float, then bits of the contact's key. On a collision the larger
 * word wins, so the order of the writes cannot matter. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"

/* The fraction of a multiplier that the next substep keeps. It also bounds the force of a pinch. */
#define WARM_START_FACTOR REAL(0.95)
/* Less is kept at a depth under this fraction of the thickness, or the force that stopped an impact
 * would persist and throw the sides apart. */
#define WARM_START_DEPTH REAL(0.15)
/* A load is light if it moves the sides by under this fraction of their thickness in a substep. */
#define LIGHT_LOAD REAL(0.02)

#define TAG_MASK 0xFFFFF
#define KEY_BITS 12
#define KEY_MASK ((1U << KEY_BITS) - 1)

typedef union FloatBits {
    float number;
    unsigned bits;
} FloatBits;

/* Particle ids for hash keys: the same in a batch as alone, and exact in a float. A mesh collider's
 * vertices go by their first corners, which survive an exporter's splitting of the mesh. */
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

/* A contact's hash key, from the tags of its four particles. */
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

/* The particle that stores a contact's multiplier. The first two slots are on different sides, and
 * the lower is always cloth. */
INLINE int owner_of(int first, int second)
{
    return first < second ? first : second;
}

INLINE GLOBAL unsigned *multiplier_at(const Buffers *buffers, int owner, unsigned key)
{
    return buffers->multipliers + (size_t)owner * MULTIPLIERS_PER_SLOT +
           (key >> KEY_BITS) % MULTIPLIERS_PER_SLOT;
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

/* Clears those of LANES slots, once the substep has read them. */
INLINE void clear_multipliers(const Buffers *buffers, Work work, int slot)
{
    GLOBAL Real *is_warm = buffers->contact_history + HISTORY_WARM * work.stride + slot;
    if (any_lane(load(is_warm) > 0)) {
        store(is_warm, splat(0));
        for (int word = 0; word < LANES * MULTIPLIERS_PER_SLOT; ++word) {
            buffers->multipliers[(size_t)slot * MULTIPLIERS_PER_SLOT + (size_t)word] = 0;
        }
    }
}
