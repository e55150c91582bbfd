/* Shows the host how a device does arithmetic. */
#include "../buffers.h"

KERNEL(probe_arithmetic)
{
    FOR_LANES (i, work.stride) {
        GLOBAL Real *planes = buffers->position + i;
        Vec3 v = load3(planes, work.stride);
        store(planes + PROBE_FMA * work.stride, fused(v.x, v.y, v.z));
        store(planes + PROBE_DIVIDE * work.stride, v.x / v.y);
        store(planes + PROBE_SQRT * work.stride, device_sqrt(magnitude(v.x)));
        store(planes + PROBE_PRODUCT * work.stride, v.x * v.y);
        /* What a compiler would spoil by contracting or by regrouping, then our root and inverse.
         */
        Lane plain = v.x * v.y + v.z;
        Lane lost = advance(point(v, zero3()), vec3(v.y, v.z, v.x)).low.x;
        Lane own = inverse_root(square(v)) * inverse(magnitude(v.y) + 1);
        store(planes + PROBE_SOLVER * work.stride, settle((plain + lost) * own));
    }
}

PROBE_KERNELS(EXPORT_KERNEL)
