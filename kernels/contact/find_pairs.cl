/* The collision detection kernels, which run after a substep has moved everything: record each
 * particle's step, refit the BVH, then update the pair lists and run CCD. */
#include "kernels/contact/search.h"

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

/* In the kernels below, a chunk's `cloth` is the scene. This one's run is of one surface's patches.
 */
KERNEL(fit_patches)
{
    Chunk chunk = buffers->chunks[work.task];
    bool is_fixed = is_fixed_mesh_collider(buffers, buffers->patches[chunk.first].cloth);
    bool is_due = !is_idle(buffers, work, chunk.cloth) && (!is_fixed || is_rebuilding_pairs(work));
    fit_patch_run(buffers, chunk.first, is_due ? chunk.count : 0, scratch);
}

/* Round r refits level r. A chunk is a run of the nodes below it; or if it has none, it stands for
 * that level and all above, which are too small to divide. */
KERNEL(fit_tree)
{
    Chunk chunk = buffers->chunks[work.task];
    GLOBAL const Bvh *bvh = buffers->bvhs + chunk.cloth;
    bool is_active = !is_idle(buffers, work, chunk.cloth);
    if (chunk.count == 0 && ITEM == 0) {
        GLOBAL ContactFlags *flags = buffers->contact_flags + chunk.cloth;
        flags->near_count = flags->lists_grew = flags->zone_rounds = flags->members = 0;
        buffers->zone_tickets[chunk.cloth].taken = buffers->zone_tickets[chunk.cloth].finished = 0;
    }
    fit_parents(buffers, bvh, work.round, chunk.first, is_active ? chunk.count : 0);
    fit_branches(buffers, bvh, work.round, is_active && chunk.count == 0 ? bvh->levels : 0);
}

KERNEL(find_pairs)
{
    Chunk leaves = buffers->chunks[work.task];
    leaves.count = is_idle(buffers, work, leaves.cloth) ? 0 : leaves.count;
    search_leaves(buffers, work, leaves, scratch);
}
