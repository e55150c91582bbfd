/* Numbers of twice the precision, as the sum of two Reals (Dekker 1971). */
#pragma once

#include "kernels/math/lanes.h"

typedef struct Wide {
    Lane high;
    Lane low;
} Wide;

/* A low part is soon small enough for its products to be denormal. */
INLINE Lane settle_part(Lane x)
{
    return REFERENCE ? x : settle(x);
}

/* `low` must be the smaller. */
INLINE Wide wide(Lane high, Lane low)
{
    Lane sum = high + low;
    Wide w = {settle_part(sum), settle_part(low - (sum - high))};
    return w;
}

INLINE Real rounded(GLOBAL const Real *pair)
{
    return pair[0] + pair[1];
}

/* A pair is split at a float's precision, also where a Real has more. */
INLINE Wide wide_at(GLOBAL const Real *pair)
{
    Wide w = {spread(REFERENCE ? rounded(pair) : pair[0]), spread(REFERENCE ? 0 : pair[1])};
    return w;
}

INLINE Wide wide_of(Real x)
{
    Wide w = {spread(x), spread(0)};
    return w;
}

/* Exact if the factor is a power of two, or minus one. */
INLINE Wide wide_scale(Wide a, Real factor)
{
    Wide w = {a.high * factor, a.low * factor};
    return w;
}

INLINE Wide wide_add(Wide a, Wide b)
{
    Lane sum = a.high + b.high;
    Lane of_b = sum - a.high;
    return wide(sum, ((a.high - (sum - of_b)) + (b.high - of_b)) + (a.low + b.low));
}

INLINE Wide wide_sub(Wide a, Wide b)
{
    return wide_add(a, wide_scale(b, -1));
}

INLINE Wide wide_mul(Wide a, Wide b)
{
    Lane product = a.high * b.high;
    return wide(product,
                settle_part(fused(a.high, b.high, -product)) + (a.high * b.low + a.low * b.high));
}
