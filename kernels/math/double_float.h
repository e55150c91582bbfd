/* Double-float arithmetic: a number is the unevaluated sum of two Reals (Dekker 1971). */
#pragma once

#include "kernels/math/lanes.h"

typedef struct DoubleFloat {
    Lane high;
    Lane low;
} DoubleFloat;

/* Products of low parts would soon be denormal. */
INLINE Lane flush_tiny_part(Lane x)
{
    return REFERENCE ? x : flush_tiny(x);
}

/* Renormalises (fast two-sum). `low` must be the smaller. */
INLINE DoubleFloat df(Lane high, Lane low)
{
    Lane sum = high + low;
    DoubleFloat w = {flush_tiny_part(sum), flush_tiny_part(low - (sum - high))};
    return w;
}

INLINE Real rounded(GLOBAL const Real *pair)
{
    return pair[0] + pair[1];
}

/* Stored pairs are split at float precision, even where Real is double. */
INLINE DoubleFloat df_at(GLOBAL const Real *pair)
{
    DoubleFloat w = {splat(REFERENCE ? rounded(pair) : pair[0]), splat(REFERENCE ? 0 : pair[1])};
    return w;
}

INLINE DoubleFloat df_of(Real x)
{
    DoubleFloat w = {splat(x), splat(0)};
    return w;
}

/* Exact if the factor is a power of two, or minus one. */
INLINE DoubleFloat df_scale(DoubleFloat a, Real factor)
{
    DoubleFloat w = {a.high * factor, a.low * factor};
    return w;
}

INLINE DoubleFloat df_add(DoubleFloat a, DoubleFloat b)
{
    Lane sum = a.high + b.high;
    Lane of_b = sum - a.high;
    return df(sum, ((a.high - (sum - of_b)) + (b.high - of_b)) + (a.low + b.low));
}

INLINE DoubleFloat df_sub(DoubleFloat a, DoubleFloat b)
{
    return df_add(a, df_scale(b, -1));
}

INLINE DoubleFloat df_mul(DoubleFloat a, DoubleFloat b)
{
    Lane product = a.high * b.high;
    return df(product,
              flush_tiny_part(vfma(a.high, b.high, -product)) + (a.high * b.low + a.low * b.high));
}
