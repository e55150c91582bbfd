/* The exact solution of the damped spring  x'' = -x - c x',  with time in radians.
 *
 * With A the matrix that takes (x, x') to (x', x''), the solution is exp(A t). Since A^2 = -1 - c
 * A, that is  a + b A  for two numbers, found by scaling and squaring. One formula covers under-,
 * over- and critical damping, and needs no sine or exponential. */
#pragma once

#include "kernels/math/double_float.h"

/* x = a x0 + b v0,  and  v = -b x0 + (a - c b) v0. */
typedef struct Swing {
    DoubleFloat a;
    DoubleFloat b;
} Swing;

#define TAYLOR_TERMS 6
CONSTANT Real TAYLOR_RATIOS[TAYLOR_TERMS] = {REAL(0.16666666666666667), REAL(0.2), REAL(0.25),
                                             REAL(0.33333333333333333), REAL(0.5), 1};

INLINE Swing swing_after(DoubleFloat time, DoubleFloat c)
{
    int halvings = 0;
    for (; time.high * (1 + c.high) > REAL(0x1p-6) && halvings < 100; ++halvings) {
        time = df_scale(time, REAL(0.5));
    }
    /* e = exp(A t) - 1 keeps the digits that the 1 would round away. Each round sets e = f (e + k):
     * first with f = A t / n and k = 1, which sums the Taylor series; then f = e and k = 2. */
    Swing e = {df_of(0), df_of(0)};
    for (int round = 0; round < TAYLOR_TERMS + halvings; ++round) {
        bool summing = round < TAYLOR_TERMS;
        Swing f = e;
        if (summing) {
            f.a = df_of(0);
            f.b = df_mul(time, df_of(TAYLOR_RATIOS[round]));
        }
        DoubleFloat a = df_add(e.a, df_of(summing ? 1 : 2));
        DoubleFloat both = df_mul(f.b, e.b);
        e.b = df_sub(df_add(df_mul(f.a, e.b), df_mul(f.b, a)), df_mul(c, both));
        e.a = df_sub(df_mul(f.a, a), both);
    }
    e.a = df_add(e.a, df_of(1));
    return e;
}
