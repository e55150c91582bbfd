/* The collision detection kernels, which run after a substep has moved everything: record each
 * particle's step, refit the BVH, then update the pair lists and run CCD. */
#include "kernels/contact/candidate_cache.h"

KERNEL(trace_particles)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_idle(buffers, work, buffers->cloth_ints[chunk.cloth].scene) ||
        (is_fixed_mesh_collider(buffers, chunk.cloth) && !is_rebuilding_pairs(work))) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        GLOBAL Real *traces = buffers->traces + 4 * TRACE_RECORDS * (size_t)slot;
        Vec3 now = load3(buffers->position + slot, work.stride);
        Vec3 step = is_rebuilding_pairs(work)
                        ? load3(buffers->move + slot, work.stride)
                        : flush_tiny3(sub(now, load3(buffers->before + slot, work.stride)));
        store_paired_records(traces + 4 * TRACE_POSITION, counting_from(0), record(now, splat(0)));
        store_paired_records(traces + 4 * TRACE_STEP, counting_from(0), record(step, splat(0)));
    }
}

/* In the kernels below, a chunk's `cloth` is the scene, and its run is of patches or leaves. */
KERNEL(fit_patches)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count) {
        if (is_rebuilding_pairs(work) ||
            !is_fixed_mesh_collider(buffers, buffers->patches[chunk.first + i].cloth)) {
            fit_leaves(buffers, chunk.first + i);
        }
    }
}

KERNEL(find_pairs)
{
    Chunk chunk = buffers->chunks[work.task];
    update_pair_lists(buffers, work, chunk.first,
                      is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count);
}

KERNEL(fit_tree)
{
    int scene = buffers->chunks[work.task].cloth;
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    fit_branches(buffers, bvh, is_idle(buffers, work, scene) ? 0 : bvh->levels);
}
