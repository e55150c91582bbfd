/* Measures jitter at a frame's end: how much of a scene's motion is too fast for its substeps. */
#include "kernels/contact/impulse_sums.h"
#include "kernels/math/fixed_point_sum.h"

INLINE SumBits sum_of_lanes(Lane values)
{
    LaneArray numbers;
    store_private(numbers.at, flush_tiny(values));
    SumBits sum = 0;
    for (int lane = 0; lane < LANES; ++lane) {
        sum += sum_bits(numbers.at[lane]);
    }
    return sum;
}

KERNEL(measure_jitter)
{
    Chunk chunk = buffers->chunks[work.task];
    int scene = buffers->cloth_ints[chunk.cloth].scene;
    Lane rate = splat(buffers->scene_reals[scene].rate);
    SumBits motion = 0;
    SumBits jitter = 0;
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Lane inverse_mass = load(buffers->inverse_mass + slot);
        Lane weight = or_zero(inverse_mass > 0, inverse(vmax(inverse_mass, splat(TINY))) *
                                                    buffers->bvh_reals[scene].mass_weight);
        Vec3 move = load3(buffers->move + slot, work.stride);
        Vec3 last = load_packs(buffers->packs + 4 * PACK_LAST_MOVE, counting_from(slot)).v;
        Mask touches = load(buffers->contact_history + HISTORY_SPLITS * work.stride + slot) > 0;
        motion += sum_of_lanes(flush_tiny(square(scale(move, rate))) * weight);
        jitter += sum_of_lanes(
            or_zero(touches, flush_tiny(square(scale(sub(move, last), rate))) * weight));
    }
    sum_add(buffers->contact_flags[scene].motion, motion);
    sum_add(buffers->contact_flags[scene].jitter, jitter);
}
