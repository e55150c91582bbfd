/* Refitting leaves in the GPU shape: LEAF_ITEMS work-items gather a patch's vertices at once. */
#pragma once

#include "kernels/contact/bvh.h"

MUST_FIT(LeafBounds, LEAF_BOUNDS_WORDS);

/* Refits `count` patches from `first` on, with a whole work-group. Adjacent items take adjacent
 * patches, as patch_slots has them. */
INLINE void fit_patch_run(const Buffers *buffers, int first, int count, LOCAL Real *scratch)
{
    LOCAL LeafBounds *parts = (LOCAL LeafBounds *)scratch;
    const int rows = PATCH_VERTICES / LEAF_ITEMS;
    int width = ITEMS / LEAF_ITEMS;
    for (int done = 0; done < count; done += width) {
        int p = first + done + ITEM % width;
        bool exists = p < first + count && ITEM / width < LEAF_ITEMS;
        if (exists) {
            parts[ITEM] = bound_vertices(buffers, p, ITEM / width * rows, rows);
        }
        BARRIER();
        if (exists && ITEM < width) {
            LeafBounds bounds = parts[ITEM];
            for (int k = 1; k < LEAF_ITEMS; ++k) {
                LeafBounds part = parts[ITEM + k * width];
                bounds.current = box_union(bounds.current, part.current);
                bounds.steps = box_union(bounds.steps, part.steps);
                bounds.changed += part.changed;
            }
            store_leaves(buffers, p, bounds);
        }
        BARRIER();
    }
}
