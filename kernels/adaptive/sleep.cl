/* Sleeping: measures each sleep block's motion, and pins the sleeping blocks for a frame. No kernel
 * then changes their state, so the result does not depend on which tasks the host skips. */
#include "kernels/contact/bvh.h"

// NOLINTBEGIN(bugprone-macro-parentheses): declares slot
#define FOR_SLEEP_BLOCK(slot, block)                                                               \
    FOR_LANES (slot##_index, (block).rows * (block).width)                                         \
        for (int slot = (block).first + slot##_index / (block).width * (block).pitch +             \
                        slot##_index % (block).width;                                              \
             slot >= 0 && buffers->inverse_mass[slot] >= 0; slot = -1)
// NOLINTEND(bugprone-macro-parentheses)

KERNEL(freeze_blocks)
{
    SleepBlock block = buffers->sleep_blocks[work.task];
    int scene = buffers->cloth_ints[block.cloth].scene;
    FOR_SLEEP_BLOCK (slot, block) {
        buffers->sleep_state[SLEEP_INVERSE_MASS * work.stride + slot] = buffers->inverse_mass[slot];
        buffers->inverse_mass[slot] = 0;
        /* Renormalise: a zero step changes a position's two parts at most twice. */
        Point p = advance(advance(load_point(buffers, work, slot), zero3()), zero3());
        store3(buffers->position + slot, work.stride, p.high);
        store3(buffers->low + slot, work.stride, p.low);
        store3(buffers->move + slot, work.stride, zero3());
        store3(buffers->next + slot, work.stride, zero3());
        if (has_bvh(buffers, scene)) {
            store3(buffers->before + BEFORE_MOVE * work.stride + slot, work.stride, zero3());
        }
        for (int k = 0; buffers->scene_ints[scene].tracks_support != 0 && k < SUPPORT_PLANES; ++k) {
            buffers->supports[k * work.stride + slot] = 0;
        }
    }
}

KERNEL(thaw_blocks)
{
    SleepBlock block = buffers->sleep_blocks[work.task];
    FOR_SLEEP_BLOCK (slot, block) {
        buffers->inverse_mass[slot] = buffers->sleep_state[SLEEP_INVERSE_MASS * work.stride + slot];
        buffers->sleep_state[SLEEP_INVERSE_MASS * work.stride + slot] = 0;
    }
}

/* Writes the BlockMotion of this work-item's particles to local memory. */
INLINE void bound_item_motion(const Buffers *buffers, Work work, SleepBlock block,
                              LOCAL Real *result)
{
    int scene = buffers->cloth_ints[block.cloth].scene;
    Real calm = buffers->scene_reals[scene].sleep_distance;
    Real substeps = (Real)buffers->scene_ints[scene].substeps;
    Box box = box_grown(box_of(zero3(), zero3()), -FAR_AWAY);
    Real has_left_rest = 0;
    FOR_SLEEP_BLOCK (slot, block) {
        Vec3 now = load3(buffers->position + slot, work.stride);
        Vec3 before = load3(buffers->sleep_state + slot, work.stride);
        /* Grow by a frame's travel, to cover a particle that has bounced off something. */
        Box own = box_grown(box_of(now, now),
                            vsqrt(square(load3(buffers->move + slot, work.stride))) * substeps);
        box = box_with(box_with(box_with(box, own.low), own.high), before);
        has_left_rest = square(sub(now, before)) < calm * calm ? has_left_rest : 1;
    }
    store3_local(result, 1, box.low);
    store3_local(result + 3, 1, box.high);
    result[6] = has_left_rest;
}

KERNEL(measure_block_motion)
{
    SleepBlock block = buffers->sleep_blocks[work.task];
    bound_item_motion(buffers, work, block, scratch + ITEM * BLOCK_MOTION_REALS);
    BARRIER();
    FOR_LANES (k, BLOCK_MOTION_REALS) {
        Real value = scratch[k];
        for (int item = 1; item < ITEMS; ++item) {
            Real other = scratch[item * BLOCK_MOTION_REALS + k];
            value = k < 3 ? vmin(value, other) : vmax(value, other);
        }
        scratch[k] = value;
        GLOBAL BlockMotion *motion = buffers->block_motions + work.task;
        *(k < 3   ? motion->low + k
          : k < 6 ? motion->high + (k - 3)
                  : &motion->has_left_rest) = flush_tiny(value);
    }
    BARRIER();
    FOR_SLEEP_BLOCK (slot, block) {
        if (scratch[6] > 0) {
            store3(buffers->sleep_state + slot, work.stride,
                   load3(buffers->position + slot, work.stride));
        }
    }
}
