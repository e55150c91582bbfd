/* The broad phase in the GPU shape. A work-group walks the BVH for a few patches at once, from a
 * shared stack of nodes, with a work-item for each child of the nodes on top.
 */
#pragma once

#include "kernels/contact/broad_phase.h"
#include "kernels/contact/candidate_cache.h"

/* The walks, in order. Each is for the patches that the one before has left. */
enum {
    WALK_CHANGES, /* only in a recheck: finds the patches near one that an impact zone has moved */
    WALK_MOTION,  /* bounds a patch's motion relative to its neighbours, and so finds stale lists */
    WALK_LISTS    /* lists a patch's near patches */
};

typedef struct PatchQuery {
    Real box[6];
    Real margin;
    int patch;
    int first_leaf;
    unsigned moved; /* the bits of the greatest squared step relative to a neighbour */
    unsigned changed;
} PatchQuery;

/* A step pops from the top and pushes only lower levels, so the stack holds under one step's pushes
 * for each level. An entry is a node's index in its level, then its level, then its query. */
typedef struct Walk {
    PatchQuery queries[QUERY_PATCHES];
    int pushed; /* so far */
    unsigned stack[QUERY_PATCHES + (MAX_LEVELS - 1) * GPU_ITEMS];
} Walk;
MUST_FIT(Walk, BROAD_PHASE_WORDS);

INLINE unsigned stack_entry(int query, int level, int index)
{
    return ((unsigned)index * 8 + (unsigned)level) * QUERY_PATCHES + (unsigned)query;
}

/* Pushes the root for a query. */
INLINE void start_query(LOCAL Walk *walk, int index, int levels, Box box)
{
    box = query_box(box);
    store3_local(walk->queries[index].box, 1, box.low);
    store3_local(walk->queries[index].box + 3, 1, box.high);
    walk->stack[atomic_inc(&walk->pushed)] = stack_entry(index, levels - 1, 0);
}

/* Before the first walk. */
INLINE void start_patch(const Buffers *buffers, Work work, LOCAL Walk *walk, GLOBAL const Bvh *bvh,
                        int leaf, int index)
{
    LOCAL PatchQuery *query = walk->queries + index;
    GLOBAL const Real *own = leaf_at(buffers, bvh, leaf);
    int p = buffers->leaf_patches[bvh->first_patch + leaf];
    Patch patch = buffers->patches[p];
    Box box = box_grown(box_in(own, NODE_SWEPT),
                        is_rebuilding_pairs(work) ? 0 : buffers->candidate_caches[p].margin);
    bool searches = patch.shape != 0 && patch.is_mesh_collider == 0 && box.low.x < FAR_AWAY / 2;
    buffers->patch_lists[p].due = DUE_NOTHING;
    query->patch = searches ? p : -1;
    query->first_leaf = patch.first_partner;
    query->moved = 0;
    query->changed = searches && own[NODE_CHANGED * FANOUT] > 0;
    if (searches) {
        start_query(walk, index, bvh->levels, box);
    }
}

/* Between the walks for changes and for motion. */
INLINE void restart_if_changed(LOCAL Walk *walk, int index, int levels)
{
    if (walk->queries[index].changed != 0) {
        walk->stack[atomic_inc(&walk->pushed)] = stack_entry(index, levels - 1, 0);
    }
}

/* Before the last walk. */
INLINE void start_listing(const Buffers *buffers, Work work, LOCAL Walk *walk,
                          GLOBAL const Bvh *bvh, int leaf, int index, bool is_recheck)
{
    LOCAL PatchQuery *query = walk->queries + index;
    int p = query->patch;
    if (p < 0 || (is_recheck && query->changed == 0)) {
        return;
    }
    schedule_patch(buffers, work, p, flush_tiny(vsqrt(as_float(query->moved))), is_recheck);
    if (buffers->patch_lists[p].due == (is_recheck ? DUE_CHECK : DUE_LIST)) {
        query->margin = is_recheck ? 0 : buffers->candidate_caches[p].margin;
        start_query(walk, index, bvh->levels,
                    box_grown(box_in(leaf_at(buffers, bvh, leaf), NODE_SWEPT), query->margin));
    }
}

INLINE int near_capacity(const Buffers *buffers, int scene)
{
    return (int)buffers->pair_capacity->near_capacity * buffers->bvhs[scene].patch_count;
}

INLINE GLOBAL NearPatches *near_patches_of(const Buffers *buffers, int scene)
{
    return buffers->near_patches +
           (size_t)buffers->pair_capacity->near_capacity * (size_t)buffers->bvhs[scene].first_patch;
}

INLINE void add_near_patches(const Buffers *buffers, int scene, NearPatches near)
{
    unsigned index = ATOMIC_ADD(&buffers->contact_flags[scene].near_count, 1U);
    if (index < (unsigned)near_capacity(buffers, scene)) {
        near_patches_of(buffers, scene)[index] = near;
    } else {
        ATOMIC_MAX(&buffers->pair_capacity->near_needed,
                   index / (unsigned)buffers->bvhs[scene].patch_count + 1);
    }
}

/* Tests a child of the node in `entry`. Returns the entry to push for it, or -1. The first query is
 * for the scene's leaf `first`. */
INLINE int visit_child(const Buffers *buffers, LOCAL Walk *walk, int scene, int first,
                       unsigned entry, int child, int aim, bool is_recheck)
{
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    int index = (int)(entry % QUERY_PATCHES);
    int level = (int)(entry / QUERY_PATCHES % 8);
    int node = bvh->first_nodes[level] + (int)(entry / QUERY_PATCHES / 8);
    int below = (int)(entry / QUERY_PATCHES / 8) * FANOUT + child;
    LOCAL PatchQuery *query = walk->queries + index;
    if (below < query->first_leaf >> 4 * level ||
        (aim == WALK_CHANGES && buffers->nodes[NODE_AT(node, NODE_CHANGED, child)] == 0) ||
        !boxes_overlap(box_of(load3_local(query->box, 1), load3_local(query->box + 3, 1)),
                       boxes_at(buffers, node, NODE_SWEPT, child))) {
        return -1;
    }
    if (level > 0) {
        return (int)stack_entry(index, level - 1, below);
    }
    if (aim == WALK_CHANGES) {
        atomic_or(&query->changed, 1U);
        return -1;
    }
    GLOBAL const Real *own = leaf_at(buffers, bvh, first + index);
    if (aim == WALK_MOTION) {
        atomic_max(&query->moved,
                   as_uint(square(relative_steps(box_in(own, NODE_STEP),
                                                 boxes_at(buffers, node, NODE_STEP, child)))));
        return -1;
    }
    NearPatches near = {query->patch, buffers->leaf_patches[bvh->first_patch + below]};
    if (leaves_near(buffers, near.own, own, node, child, query->margin, is_recheck)) {
        add_near_patches(buffers, scene, near);
    }
    return -1;
}

/* For up to QUERY_PATCHES leaves from `first` on, counted within the scene. The work-group must
 * have at least FANOUT items. */
INLINE void find_near_patches(const Buffers *buffers, Work work, int scene, int first, int count,
                              bool is_recheck, LOCAL Real *scratch)
{
    LOCAL Walk *walk = (LOCAL Walk *)scratch;
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    int first_aim = is_recheck ? WALK_CHANGES : WALK_MOTION;
    for (int aim = first_aim; aim <= WALK_LISTS; ++aim) {
        if (ITEM == 0) {
            walk->pushed = 0;
        }
        BARRIER();
        if (ITEM < count && aim == first_aim) {
            start_patch(buffers, work, walk, bvh, first + ITEM, ITEM);
        } else if (ITEM < count && aim == WALK_MOTION) {
            restart_if_changed(walk, ITEM, bvh->levels);
        } else if (ITEM < count) {
            start_listing(buffers, work, walk, bvh, first + ITEM, ITEM, is_recheck);
        }
        int popped = 0;
        int taken = 0;
        do {
            BARRIER();
            int size = walk->pushed - popped;
            taken = min(size, ITEMS / FANOUT);
            popped += taken;
            bool has_node = ITEM / FANOUT < taken;
            unsigned entry = has_node ? walk->stack[size - 1 - ITEM / FANOUT] : 0;
            BARRIER();
            int next = has_node ? visit_child(buffers, walk, scene, first, entry, ITEM % FANOUT,
                                              aim, is_recheck)
                                : -1;
            if (next >= 0) {
                walk->stack[atomic_inc(&walk->pushed) - popped] = (unsigned)next;
            }
        } while (taken > 0);
    }
}
