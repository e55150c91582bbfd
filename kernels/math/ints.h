/* SIMD integers, with table lookups and stream compaction. */
#pragma once

#include "kernels/math/lanes.h"

typedef Mask Ints;

/* Entries in a lookup table, which fits in a few SIMD registers. */
#define TABLE_SIZE 32

INLINE Ints splat_int(int x)
{
#ifdef __OPENCL_VERSION__
    return (Ints)(x);
#else
    return x + (Ints){0};
#endif
}

INLINE Ints ints_of(const int *from)
{
#ifndef __OPENCL_VERSION__
    Ints ints;
    memcpy(&ints, from, sizeof ints);
    return ints;
#elif LANES == 1
    return *from;
#else
    return as_ints(load_private((const Real *)from));
#endif
}

INLINE void store_ints(int *to, Ints ints)
{
#ifndef __OPENCL_VERSION__
    memcpy(to, &ints, sizeof ints);
#elif LANES == 1
    *to = ints;
#else
    store_private((Real *)to, from_bits(ints));
#endif
}

INLINE Ints load_ints(GLOBAL const int *from)
{
#if LANES == 1
    return *from;
#elif defined(__OPENCL_VERSION__)
    return as_ints(load((GLOBAL const Real *)from));
#else
    return ints_of(from);
#endif
}

INLINE void store_global_ints(GLOBAL int *to, Ints ints)
{
#if LANES == 1
    *to = ints;
#elif defined(__OPENCL_VERSION__)
    store((GLOBAL Real *)to, from_bits(ints));
#else
    store_ints(to, ints);
#endif
}

INLINE Indices indices_of(Ints ints)
{
    Indices indices;
    store_ints(indices.at, ints);
    return indices;
}

INLINE Ints vselect_ints(Mask mask, Ints yes, Ints no)
{
#if LANES == 1
    return mask ? yes : no;
#else
    return (yes & mask) | (no & ~mask);
#endif
}

/* Rounds to nearest. */
INLINE Lane reals_of(Ints ints)
{
#if LANES == 1
    return (Real)ints;
#elif defined(__OPENCL_VERSION__)
    return VECTOR_OF(convert_float)(ints);
#else
    return __builtin_convertvector(ints, Lane);
#endif
}

/* The index of each lane's bit. Each lane must have exactly one set. */
INLINE Ints bit_indices(Ints ints)
{
#ifdef __OPENCL_VERSION__
    return 31 - clz(ints);
#elif LANES == 1
    return lowest_bit((unsigned)ints);
#else
    return (Ints)(to_bits(reals_of(ints)) >> 23 & 0xFF) - 127;
#endif
}

/* Isolates each lane's lowest set bit. */
INLINE Ints lowest_bits(Ints ints)
{
    return as_ints(as_bits(ints) & -as_bits(ints));
}

/* Negative in the lanes whose sign bit is set. */
INLINE Ints signs_of(Lane x)
{
#if REFERENCE
    return x < 0 ? -1 : 0;
#elif defined(__OPENCL_VERSION__)
    return as_ints(x);
#else
    return (Ints)to_bits(x);
#endif
}

/* Shifts the bits up, and sets the lowest where `sign` is negative. */
INLINE Ints with_sign(Ints ints, Ints sign)
{
    return as_ints(as_bits(ints) << 1 | as_bits(sign) >> 31);
}

/* first, first + 1, ... */
INLINE Ints ints_from(int first)
{
    const Indices lanes = counting_from(0);
    return ints_of(lanes.at) + first;
}

INLINE Lane lookup(const Real *table, Ints index)
{
#if defined(SIMD) && LANES == 16
    return _mm512_permutex2var_ps(load(table), (__m512i)index, load(table + 16));
#elif defined(HAS_AVX2)
    Lane quarters[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        quarters[k] = __builtin_ia32_permvarsf256(load_private(table + 8 * k), index);
    }
    Lane is_odd = from_bits(as_bits(index) << 28);
    return __builtin_ia32_blendvps256(__builtin_ia32_blendvps256(quarters[0], quarters[1], is_odd),
                                      __builtin_ia32_blendvps256(quarters[2], quarters[3], is_odd),
                                      from_bits(as_bits(index) << 27));
#elif defined(OPENCL_AVX512)
    return __builtin_ia32_vpermi2varps512(load_private(table), index, load_private(table + 16));
#else
    Indices indices = indices_of(index);
    LaneArray numbers;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        numbers.at[i] = table[indices.at[i]];
    }
    return load_private(numbers.at);
#endif
}

INLINE Ints lookup_ints(const int *table, Ints index)
{
#ifdef HAS_SHUFFLES
    return as_ints(lookup((const Real *)table, index));
#else
    Indices indices = indices_of(index);
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        indices.at[i] = table[indices.at[i]];
    }
    return ints_of(indices.at);
#endif
}

#ifdef HAS_AVX2
/* For compress_ints: for each 8-bit mask, the indices of its set bits, a nibble each. */
#define PUSH(bits, k, rest) ((rest) << 4 * ((bits) >> (k)&1) | (k) * ((bits) >> (k)&1))
#define PUSH_2(bits, k, rest) PUSH(bits, k, PUSH(bits, (k) + 1, rest))
#define PUSH_4(bits, k, rest) PUSH_2(bits, k, PUSH_2(bits, (k) + 2, rest))
#define ORDERS_1(bits) PUSH_4(bits, 0U, PUSH_4(bits, 4U, 0U))
#define ORDERS_4(b) ORDERS_1(b), ORDERS_1((b) + 1), ORDERS_1((b) + 2), ORDERS_1((b) + 3)
#define ORDERS_16(b) ORDERS_4(b), ORDERS_4((b) + 4), ORDERS_4((b) + 8), ORDERS_4((b) + 12)
#define ORDERS_64(b) ORDERS_16(b), ORDERS_16((b) + 16), ORDERS_16((b) + 32), ORDERS_16((b) + 48)
CONSTANT unsigned compressed_orders[256] = {ORDERS_64(0U), ORDERS_64(64U), ORDERS_64(128U),
                                            ORDERS_64(192U)};
#endif

/* Compaction: writes the lanes whose bits are set, in order. It may write up to LANES values. */
INLINE void compress_ints(int *to, Ints ints, unsigned bits)
{
#if defined(SIMD) && LANES == 16
    store_ints(to, (Ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)ints));
#elif defined(OPENCL_AVX512)
    store_ints(to, __builtin_ia32_compresssi512_mask(ints, ints, (ushort)bits));
#elif defined(HAS_AVX2)
    Ints order = splat_int((int)compressed_orders[bits]) >> 4 * ints_from(0);
    store_ints(to, __builtin_ia32_permvarsi256(ints, order));
#elif LANES == 1
    (void)bits;
    *to = ints;
#else
    Indices indices = indices_of(ints);
    FOR_BITS (lane, bits) {
        *to++ = indices.at[lane];
    }
#endif
}

INLINE void compress(Real *to, Lane values, unsigned bits)
{
#ifdef HAS_SHUFFLES
    compress_ints((int *)to, as_ints(values), bits);
#elif LANES == 1
    (void)bits;
    *to = values;
#else
    LaneArray numbers;
    store_private(numbers.at, values);
    FOR_BITS (lane, bits) {
        *to++ = numbers.at[lane];
    }
#endif
}
