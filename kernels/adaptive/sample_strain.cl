/* Measures the lengths of a sample of a cloth's edges, from which the host adapts the substeps. */
#include "kernels/buffers.h"

KERNEL(sample_strain)
{
    FOR_LANES (i, SAMPLES_PER_TASK) {
        int index = work.task * SAMPLES_PER_TASK + i;
        StrainSample sample = buffers->strain_samples[index];
        buffers->sample_lengths[index] =
            flush_tiny(vsqrt(square(offset_from(load_point(buffers, work, sample.slots[0]),
                                                load_point(buffers, work, sample.slots[1])))));
    }
}
