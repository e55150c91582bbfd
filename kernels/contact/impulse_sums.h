/* What the contact solve's iterations share: the impulse of one contact with Coulomb friction, and
 * the integer sums per particle, whose result does not depend on the order of the contacts. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/records.h"

/* Sums are in units of 2^-21 m/s for moves, and 2^-12 for split counts. */
#define SPEED_SCALE REAL(0x1p21)
#define SPLIT_SCALE REAL(0x1p12)
#define MAX_SPEED REAL(128.0) /* m/s: the clamp on one contact's impulse */

/* A particle whose fraction of an impulse is under MIN_FACTOR gets none. */
#define MIN_FACTOR REAL(1e-9)
#define MIN_FREE_WEIGHT REAL(0.5)

/* Prefetch distance for particles and pairs: a pile of cloth outgrows a core's cache. */
#define PREFETCH_AHEAD (2 * MAX_LANES)

INLINE void clear_contact_history(const Buffers *buffers, Work work, int slot)
{
    for (int plane = 0; plane < HISTORY_WARM; ++plane) {
        store(buffers->contact_history + plane * work.stride + slot, splat(0));
    }
}

INLINE bool has_contacts(const Buffers *buffers, Work work, int scene)
{
    return !is_idle(buffers, work, scene) && buffers->contact_flags[scene].has_pairs != 0;
}

INLINE GLOBAL int *contact_block_head(const Buffers *buffers, size_t first)
{
    return buffers->contact_slots + TRIANGLE_AT(first, CONTACT_SLOT_FIELDS, CONTACT_BLOCK_HEAD);
}

/* A contact's effective inverse mass. `free_weight` is the barycentric weight of its free
 * particles. A contact that is almost all pins and colliders could lever the rest with any force,
 * so it is softened. */
INLINE Lane contact_inverse_mass(Lane inv_mass, Lane free_weight)
{
    Mask is_lever = free_weight < MIN_FREE_WEIGHT;
    return any_lane(is_lever)
               ? vselect(is_lever, inv_mass * inverse(free_weight + TINY) * MIN_FREE_WEIGHT,
                         inv_mass)
               : inv_mass;
}

/* The change that a contact makes to its first side's move, relative to the second's. */
typedef struct Impulse {
    Vec3 move;
    Lane load; /* its normal component */
    Mask sticks;
} Impulse;

/* The sides may approach by `closing`, and the load is at least `lowest`. Friction cancels their
 * tangential move plus `undone`, within the friction cone. */
INLINE Impulse impulse_of(Vec3 move, Vec3 normal, Lane closing, Lane lowest, Vec3 undone,
                          Lane friction)
{
    Lane pushed = flush_tiny(vmax(-dot3(move, normal) - closing, lowest));
    Vec3 stop = add(tangential(move, normal), undone);
    Lane fraction = vmax(pushed, splat(0)) * friction * vrsqrt(square(stop));
    Impulse impulse = {
        flush_tiny3(add_scaled(scale(normal, pushed), stop, -vmin(fraction, splat(1)))), pushed,
        fraction >= 1};
    return impulse;
}

INLINE Vec3 in_sum_units(Vec3 move, Real rate)
{
    Vec3 speed = scale(move, splat(rate));
    Lane top = splat(MAX_SPEED);
    return scale(vec3(vmin(vmax(speed.x, -top), top), vmin(vmax(speed.y, -top), top),
                      vmin(vmax(speed.z, -top), top)),
                 splat(SPEED_SCALE));
}

/* Adds every copy of `count` words to `words`, and clears it. Returns whether any was set. */
INLINE bool take_copies(const Buffers *buffers, GLOBAL unsigned *first, size_t apart, int count,
                        unsigned *words)
{
    unsigned any = 0;
    for (int copy = 0; copy < buffers->bvhs[0].copies; ++copy) {
        GLOBAL unsigned *sums = first + (size_t)copy * apart;
        unsigned here = 0;
        for (int word = 0; word < count; ++word) {
            words[word] += sums[word];
            here |= sums[word];
        }
        if (here != 0) {
            for (int word = 0; word < count; ++word) {
                sums[word] = 0;
            }
        }
        any |= here;
    }
    return any != 0;
}

INLINE bool take_sums(const Buffers *buffers, Work work, int slot, Real (*totals)[SUM_WORDS])
{
    unsigned words[LANES * SUM_WORDS] = {0};
    bool any = take_copies(buffers, (GLOBAL unsigned *)(buffers->impulse_sums + slot),
                           (size_t)work.stride * SUM_WORDS, LANES * SUM_WORDS, words);
    for (int lane = 0; lane < LANES && any; ++lane) {
        for (int word = 0; word < SUM_WORDS; ++word) {
            totals[lane][word] = (Real)(int)words[lane * SUM_WORDS + word];
        }
    }
    return any;
}

/* Most near contacts push nothing, so a GPU saves most of its atomics by this test. */
INLINE void add_word(GLOBAL unsigned *word, unsigned added)
{
    if (!GPU_SHAPE || added != 0) {
        add_to_own(word, added);
    }
}

/* Truncates four numbers to integers, and adds them to a task's copy of a sum. */
INLINE void add_words(GLOBAL unsigned *words, const Real *values)
{
    unsigned added[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        added[k] = (unsigned)(int)values[k];
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        add_word(words + k, added[k]);
    }
}

/* The move that one unit of a sum stands for. */
INLINE Real sum_unit(const Buffers *buffers, int scene)
{
    return (1 / SPEED_SCALE) * max_lane(inverse(splat(buffers->scene_reals[scene].rate)));
}

/* The record index of each of LANES consecutive ImpulseSums. */
INLINE Indices sum_indices(void)
{
    Indices indices;
    UNROLL
    for (int lane = 0; lane < LANES; ++lane) {
        indices.at[lane] = 2 * lane;
    }
    return indices;
}
