/* The primitives of lanes.h in C, with the vector extensions of GCC and Clang. */
#pragma once

#include "kernels/portable.h"

#if LANES >= 8
#include <immintrin.h>
#endif

#if LANES == 1
typedef Real Lane;
typedef int Mask;
typedef unsigned Bits;
#else
typedef Real Lane __attribute__((vector_size(4 * LANES)));
typedef int Mask __attribute__((vector_size(4 * LANES)));
typedef unsigned Bits __attribute__((vector_size(4 * LANES)));
#endif

/* The x86 intrinsic of this width. */
#if LANES == 16
#define SIMD(name) _mm512_##name
#elif LANES == 8
#define SIMD(name) _mm256_##name
#define HAS_AVX2
#endif

INLINE Lane load(const Real *from)
{
    Lane value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(Real *to, Lane value)
{
    memcpy(to, &value, sizeof value);
}

#define as_bits(x) ((Bits)(x))
#define as_ints(x) ((Mask)(x))
#define load_local load
#define store_local store
#define load_private load
#define store_private store

INLINE Lane splat(Real x)
{
    return x - (Lane){0};
}

#if !REFERENCE
INLINE Bits to_bits(Lane x)
{
    Bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE Lane from_bits(Bits bits)
{
    Lane x;
    memcpy(&x, &bits, sizeof x);
    return x;
}
#endif

/* a * b + c, rounded once. The reference has precision to spare, and rounds twice. */
INLINE Lane vfma(Lane a, Lane b, Lane c)
{
#if REFERENCE
    return a * b + c;
#elif LANES == 1
    return fmaf(a, b, c);
#elif LANES >= 8
    return SIMD(fmadd_ps)(a, b, c);
#else
    return (Lane){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                  fmaf(a[3], b[3], c[3])};
#endif
}

INLINE Lane vabs(Lane x)
{
#if REFERENCE
    return fabs(x);
#else
    return from_bits(to_bits(x) & 0x7FFFFFFFU);
#endif
}

INLINE Lane vselect(Mask mask, Lane yes, Lane no)
{
#if LANES == 1
    return mask ? yes : no;
#else
    return from_bits((to_bits(yes) & (Bits)mask) | (to_bits(no) & ~(Bits)mask));
#endif
}

INLINE Lane vmin(Lane a, Lane b)
{
#ifdef SIMD
    return SIMD(min_ps)(a, b);
#else
    return vselect(a < b, a, b);
#endif
}

INLINE Lane vmax(Lane a, Lane b)
{
#ifdef SIMD
    return SIMD(max_ps)(a, b);
#else
    return vselect(a > b, a, b);
#endif
}

INLINE bool any_lane(Mask mask)
{
#if LANES == 1
    return mask != 0;
#elif LANES == 16
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif LANES == 8
    return _mm256_movemask_ps((__m256)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

/* The hardware's square root, used only by the probe. */
INLINE Lane device_sqrt(Lane x)
{
    Real numbers[LANES];
    store(numbers, x);
    for (int i = 0; i < LANES; ++i) {
        numbers[i] = (Real)sqrt((double)numbers[i]);
    }
    return load(numbers);
}
