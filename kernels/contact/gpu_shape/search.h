/* The search for contact pairs in the GPU shape. The broad phase lists the pairs of near patches,
 * and each of those gets a work-group, so the few patches whose lists are stale still fill the
 * device. cpu_shape/search.h finds the same pairs. */
#pragma once

#include "kernels/contact/gpu_shape/broad_phase.h"
#include "kernels/contact/gpu_shape/mid_phase.h"
#include "kernels/contact/gpu_shape/refit.h"

INLINE void search_leaves(const Buffers *buffers, Work work, Chunk leaves, LOCAL Real *scratch)
{
    find_near_patches(buffers, work, leaves.cloth,
                      leaves.first - buffers->bvhs[leaves.cloth].first_patch, leaves.count, false,
                      scratch);
}

/* Takes a part of a scene's near patches: those whose own patch is due as `due` says. */
INLINE void search_near_patches(const Buffers *buffers, Work work, Chunk part, int due,
                                LOCAL Real *scratch)
{
    GLOBAL const ContactFlags *flags = buffers->contact_flags + part.cloth;
    GLOBAL const NearPatches *list = near_patches_of(buffers, part.cloth);
    int count = due == DUE_LIST_AGAIN && flags->lists_grew == 0
                    ? 0
                    : (int)min(flags->near_count, (unsigned)near_capacity(buffers, part.cloth));
    for (int i = part.first; i < count; i += part.count) {
        NearPatches near = list[i];
        if (due != DUE_LIST_AGAIN || buffers->patch_lists[near.own].due == due) {
            find_pairs_between(buffers, work, near, due == DUE_CHECK, scratch);
        }
    }
}

/* The two steps of running CCD again where impact zones have changed the step. */
INLINE void find_changed_patches(const Buffers *buffers, Work work, Chunk part, LOCAL Real *scratch)
{
    int leaves = buffers->bvhs[part.cloth].cloth_patches;
    int each = min(leaves / part.count + 1, QUERY_PATCHES);
    for (int first = part.first * each; first < leaves; first += part.count * each) {
        find_near_patches(buffers, work, part.cloth, first, min(each, leaves - first), true,
                          scratch);
    }
}

INLINE void ccd_changed_patches(const Buffers *buffers, Work work, Chunk part, LOCAL Real *scratch)
{
    search_near_patches(buffers, work, part, DUE_CHECK, scratch);
}

/* Round 0 fills the stale lists, and round 1 those that have had to grow. A chunk is a part. */
KERNEL(list_pairs)
{
    search_near_patches(buffers, work, buffers->chunks[work.task],
                        work.round == 0 ? DUE_LIST : DUE_LIST_AGAIN, scratch);
}

/* A chunk is a run of a scene's patches. */
KERNEL(grow_lists)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_ITEMS (i, is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count) {
        int p = chunk.first + i;
        GLOBAL PatchList *list = buffers->patch_lists + p;
        if (list->has_culled != 0) {
            list->has_culled = 0;
            limit_slack_to_cones(buffers, p);
        }
        if (list->due == DUE_LIST && grow_list(buffers, p)) {
            ATOMIC_OR(&buffers->contact_flags[chunk.cloth].lists_grew, 1U);
        }
    }
}

/* Runs CCD on the listed pairs of all scenes. A chunk is a part. */
KERNEL(ccd_lists)
{
    Chunk part = buffers->chunks[work.task];
    int count = is_rebuilding_pairs(work) ? 0 : allocated_pairs(buffers);
    work.round = 0;
    FOR_PART (index, count, part) {
        int p = patch_of_pair(buffers, work, index);
        if (p >= 0 && buffers->patch_lists[p].due != DUE_NOTHING && need_ccd(buffers, p, index)) {
            PairQueue queue = {{index}, 1};
            ccd_queued(buffers, work, buffers->patches[p].scene, &queue);
        }
    }
}
