/* Measures a sample of a cloth's edges, for the host to set its substeps by. */
#include "kernels/buffers.h"

KERNEL(read_gauges)
{
    FOR_LANES (i, GAUGES_PER_TASK) {
        int index = work.task * GAUGES_PER_TASK + i;
        Gauge gauge = buffers->gauges[index];
        buffers->gauge_lengths[index] =
            settle(root(square(offset_from(load_point(buffers, work, gauge.slots[0]),
                                           load_point(buffers, work, gauge.slots[1])))));
    }
}
