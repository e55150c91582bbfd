/* The SIMD type. A Lane is LANES Reals that the usual operators work on at once. Comparing two
 * gives a Mask, which & and | combine. A lane's result never depends on its neighbours. */
#pragma once

#include "kernels/portable.h"

#ifdef __OPENCL_VERSION__
#include "kernels/math/lanes_opencl.h"
#else
#include "kernels/math/lanes_native.h"
#endif

/* AVX2 or AVX-512, in C or in OpenCL: one instruction can permute the lanes. */
#if defined(SIMD) || defined(OPENCL_AVX512) || defined(HAS_AVX2)
#define HAS_SHUFFLES
#endif

/* Unrolling turns offsets into constants, but compiles slowly. So large loops are unrolled only in
 * the AVX2 and AVX-512 builds. */
#ifdef SIMD
#define UNROLL_FOR_SIMD UNROLL
#else
#define UNROLL_FOR_SIMD
#endif

INLINE Lane or_zero(Mask mask, Lane value)
{
    return vselect(mask, value, splat(0));
}

/* Devices differ in whether they keep denormals and in the sign that fma gives a zero. Neither can
 * reach a result once everything this small is +0. NaN passes through. */
INLINE Lane flush_tiny(Lane x)
{
    return vselect(vabs(x) < REAL(1e-18), splat(0), x);
}

/* Added to a square or a divisor that may be zero, to keep it above the denormals. */
#define TINY REAL(1e-30)

/* OpenCL does not require division and square root to be correctly rounded, so we have our own.
 * Each takes a first guess from the bits of x, which must be at least TINY, and refines it. */

/* 1 / x, within 6%. */
INLINE Lane guess_inverse(Lane x)
{
#if REFERENCE
    return 1 / x;
#else
    return from_bits(0x7EF311C7U - to_bits(x));
#endif
}

/* 1 / x, too small by up to 0.3%. */
INLINE Lane rough_inverse(Lane x)
{
    Lane y = guess_inverse(x);
    return y * vfma(-x, y, splat(2));
}

INLINE Lane inverse(Lane x)
{
    Lane y = rough_inverse(x);
    Lane miss = vfma(-x, y, splat(1));
    return vfma(y, vfma(miss, miss, miss), y);
}

INLINE Lane vrsqrt(Lane x)
{
#if REFERENCE
    return 1 / sqrt(x);
#else
    Lane y = from_bits(0x5F375A86U - (to_bits(x) >> 1));
    y = y * vfma(x * y, y * REAL(-0.5), splat(REAL(1.5)));
    Lane miss = vfma(-(x * y), y, splat(1));
    return vfma(y * miss, vfma(miss, splat(REAL(0.375)), splat(REAL(0.5))), y);
#endif
}

/* For x >= 0. */
INLINE Lane vsqrt(Lane x)
{
    return x * vrsqrt(x + TINY);
}

/* A Lane as an array, for scalar access. */
typedef struct LaneArray {
    Real at[LANES];
} LaneArray;

typedef struct Indices {
    int at[LANES];
} Indices;

INLINE Indices counting_from(int first)
{
    Indices indices;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        indices.at[i] = first + i;
    }
    return indices;
}

INLINE Indices indices_at(GLOBAL const int *list)
{
    Indices indices;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        indices.at[i] = list[i];
    }
    return indices;
}

INLINE Lane gather(GLOBAL const Real *from, GLOBAL const int *indices)
{
    LaneArray numbers;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        numbers.at[i] = from[indices[i]];
    }
    return load_private(numbers.at);
}

/* Writes the first `count` lanes, or all if there are fewer. */
INLINE void scatter(GLOBAL Real *to, GLOBAL const int *indices, Lane value, int count)
{
    LaneArray numbers;
    store_private(numbers.at, value);
    for (int i = 0; i < LANES && i < count; ++i) {
        to[indices[i]] = numbers.at[i];
    }
}

/* Partial load and store. They leave memory past `count` alone: it may be another task's. */
INLINE Lane load_first(GLOBAL const Real *from, int count)
{
    if (LANES == 1 || count >= LANES) {
        return load(from);
    }
    LaneArray numbers = {{0}};
    for (int i = 0; i < count; ++i) {
        numbers.at[i] = from[i];
    }
    return load_private(numbers.at);
}

INLINE void store_first(GLOBAL Real *to, Lane value, int count)
{
    if (LANES == 1 || count >= LANES) {
        store(to, value);
        return;
    }
#if defined(SIMD) && LANES == 16
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), value);
#else
    LaneArray numbers;
    store_private(numbers.at, value);
    for (int i = 0; i < count; ++i) {
        to[i] = numbers.at[i];
    }
#endif
}

/* 0, 1, 2, ... */
INLINE Lane lane_indices(void)
{
    LaneArray numbers;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        numbers.at[i] = (Real)i;
    }
    return load_private(numbers.at);
}

/* Bit i is set if lane i is. */
INLINE unsigned lane_bits(Mask mask)
{
#if defined(SIMD) && LANES == 16
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#elif defined(OPENCL_AVX512)
    return __builtin_ia32_cvtd2mask512(mask);
#elif defined(HAS_AVX2)
    return (unsigned)__builtin_ia32_movmskps256(from_bits(as_bits(mask)));
#else
    LaneArray numbers;
    store_private(numbers.at, or_zero(mask, splat(1)));
    unsigned bits = 0;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        bits |= numbers.at[i] != 0 ? 1U << i : 0;
    }
    return bits;
#endif
}

INLINE Mask lanes_of_bits(unsigned bits)
{
#if defined(SIMD) && LANES == 16
    return (Mask)_mm512_movm_epi32((__mmask16)bits);
#else
    LaneArray numbers;
    for (int i = 0; i < LANES; ++i) {
        numbers.at[i] = (bits & 1U << i) != 0 ? 1 : 0;
    }
    return load_private(numbers.at) > 0;
#endif
}

/* Horizontal maximum. No lane may be NaN. */
INLINE Real max_lane(Lane x)
{
#if defined(SIMD) && LANES == 16
    return _mm512_reduce_max_ps(x);
#elif defined(SIMD)
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
#else
    LaneArray numbers;
    store_private(numbers.at, x);
    UNROLL
    for (int i = LANES - 1; i > 0; --i) {
        Real *upper = numbers.at + (i - 1) / 2;
        *upper = numbers.at[i] > *upper ? numbers.at[i] : *upper;
    }
    return numbers.at[0];
#endif
}
