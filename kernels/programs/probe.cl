/* Shows the host how a device does arithmetic, and how fast it is. */
#include "kernels/buffers.h"

KERNEL(probe_arithmetic)
{
    FOR_LANES (i, work.stride) {
        GLOBAL Real *planes = buffers->position + i;
        Vec3 v = load3(planes, work.stride);
        store(planes + PROBE_FMA * work.stride, vfma(v.x, v.y, v.z));
        store(planes + PROBE_DIVIDE * work.stride, v.x / v.y);
        store(planes + PROBE_SQRT * work.stride, device_sqrt(vabs(v.x)));
        store(planes + PROBE_PRODUCT * work.stride, v.x * v.y);
        /* What a compiler would spoil by contracting or by regrouping, then our root and inverse.
         */
        Lane plain = v.x * v.y + v.z;
        Lane lost = advance(point(v, zero3()), vec3(v.y, v.z, v.x)).low.x;
        Lane own = vrsqrt(square(v)) * inverse(vabs(v.y) + 1);
        store(planes + PROBE_SOLVER * work.stride, flush_tiny((plain + lost) * own));
    }
}

KERNEL(probe_bandwidth)
{
    FOR_LANES (i, PROBE_RUN) {
        int at = work.task * PROBE_RUN + i;
        store(buffers->position + at, load(buffers->position + at) + 1);
    }
}

/* Enough sums that none waits for its last result. */
#define PROBE_SUMS 12

KERNEL(probe_flops)
{
    FOR_LANES (i, PROBE_WIDTH) {
        GLOBAL Real *at = buffers->position + work.task * PROBE_WIDTH + i;
        Lane x = load(at);
        Lane sums[PROBE_SUMS];
        UNROLL
        for (int k = 0; k < PROBE_SUMS; ++k) {
            sums[k] = x + (Real)k;
        }
        for (int round = 0; round < PROBE_FMAS / PROBE_SUMS; ++round) {
            UNROLL
            for (int k = 0; k < PROBE_SUMS; ++k) {
                sums[k] = vfma(sums[k], splat(REAL(0.5)), x);
            }
        }
        UNROLL
        for (int k = 0; k < PROBE_SUMS; ++k) {
            x = vmin(x, sums[k]);
        }
        store(at, x);
    }
}
