/* What the contact solve's iterations share: the impulse of one contact with Coulomb friction, and
 * the integer sums per particle, whose result does not depend on the order of the contacts. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"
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

/* Adds up every copy of LANES particles' sums, and clears them. Returns whether any was set. */
INLINE bool take_sums(const Buffers *buffers, Work work, int slot, Real (*totals)[SUM_WORDS])
{
    Ints words[SUM_WORDS];
    UNROLL
    for (int k = 0; k < SUM_WORDS; ++k) {
        words[k] = splat_int(0);
    }
    bool is_set = false;
    for (int copy = 0; copy < buffers->bvhs[0].copies; ++copy) {
        GLOBAL int *sums = (GLOBAL int *)(buffers->impulse_sums + copy * work.stride + slot);
        Ints here = splat_int(0);
        UNROLL
        for (int k = 0; k < SUM_WORDS; ++k) {
            Ints own = load_ints(sums + k * LANES);
            words[k] = as_ints(as_bits(words[k]) + as_bits(own));
            here |= own;
        }
        if (any_lane(here != 0)) {
            is_set = true;
            UNROLL
            for (int k = 0; k < SUM_WORDS; ++k) {
                store_global_ints(sums + k * LANES, splat_int(0));
            }
        }
    }
    UNROLL
    for (int k = 0; k < SUM_WORDS; ++k) {
        store_private((Real *)totals + k * LANES, reals_of(words[k]));
    }
    return is_set;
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

/* Adds two records, each a vector times `ratio` and a count times `share`. */
INLINE void add_share(GLOBAL ImpulseSum *sum, const Real *move, const Real *slip, Real ratio,
                      Real share)
{
#ifdef SIMD
    __m256 factors = _mm256_blend_ps(_mm256_set1_ps(ratio), _mm256_set1_ps(share), 0x88);
    __m256i added = _mm256_cvttps_epi32(_mm256_loadu2_m128(slip, move) * factors);
    _mm256_storeu_si256((__m256i *)sum,
                        _mm256_add_epi32(_mm256_loadu_si256((__m256i *)sum), added));
#else
    const Real values[SUM_WORDS] = {move[0] * ratio, move[1] * ratio, move[2] * ratio,
                                    move[3] * share, slip[0] * ratio, slip[1] * ratio,
                                    slip[2] * ratio, slip[3] * share};
    add_words(sum->words, values);
    add_words(sum->words + SUM_STATIC_SLIP, values + SUM_STATIC_SLIP);
#endif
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
