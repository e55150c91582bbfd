/* Fixed-point atomic sums, whose result does not depend on the order of the terms. Each has 64 bits
 * in two words, since OpenCL 1.2 has only 32-bit atomics. */
#pragma once

#include "kernels/portable.h"

#define SUM_SCALE REAL(0x1p52)
#define SUM_UNIT REAL(0x1p-52)
#define SUM_LIMIT REAL(1000.0)

#ifdef __OPENCL_VERSION__
typedef long Sum;
typedef ulong SumBits;
#else
typedef long long Sum;
typedef unsigned long long SumBits;
#endif

/* NaN is clamped to the limit; it is detected in the particle that it came from. */
INLINE SumBits sum_bits(Real value)
{
    value = value < SUM_LIMIT ? value : SUM_LIMIT;
    return (SumBits)(Sum)((value > -SUM_LIMIT ? value : -SUM_LIMIT) * SUM_SCALE);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the atomics write it
INLINE void sum_add(GLOBAL unsigned *words, SumBits bits)
{
    if (bits == 0) {
        return;
    }
    unsigned low = (unsigned)bits;
    unsigned before = ATOMIC_ADD(words, low);
    ATOMIC_ADD(words + 1, (unsigned)(bits >> 32) + (before + low < before ? 1U : 0U));
}

INLINE SumBits sum_read(GLOBAL const unsigned *words)
{
    return (SumBits)words[1] << 32 | words[0];
}

/* Converts 24 bits at a time, which is exact: devices may round a wider conversion differently. */
INLINE Real sum_of(GLOBAL const unsigned *words)
{
    SumBits bits = sum_read(words);
    bool negative = bits >> 63 != 0;
    bits = negative ? 0 - bits : bits;
    Real chunk = REAL(0x1p24);
    Real size = ((Real)(int)(bits >> 48) * chunk + (Real)(int)(bits >> 24 & 0xFFFFFF)) * chunk +
                (Real)(int)(bits & 0xFFFFFF);
    return (negative ? -size : size) * SUM_UNIT;
}

/* Reads a sum and clears it. */
INLINE Real sum_take(GLOBAL unsigned *words)
{
    Real sum = sum_of(words);
    words[0] = words[1] = 0;
    return sum;
}
