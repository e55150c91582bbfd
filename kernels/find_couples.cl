/* After a substep has moved everything: fits the tree, and has each patch's couples seen to. */
#include "watch.h"

/* For these two, a task's `cloth` is the scene, and its run is of patches, or of leaves. */
KERNEL(fit_patches)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count) {
        fit_leaves(buffers, work, chunk.first + i, false);
    }
}

KERNEL(find_couples)
{
    Chunk chunk = buffers->chunks[work.task];
    tend_patches(buffers, work, chunk.first, is_idle(buffers, work, chunk.cloth) ? 0 : chunk.count,
                 false, scratch);
}

KERNEL(fit_tree)
{
    int scene = buffers->chunks[work.task].cloth;
    GLOBAL const Quilt *quilt = buffers->quilts + scene;
    fit_branches(buffers, quilt, is_idle(buffers, work, scene) ? 0 : quilt->levels);
}
