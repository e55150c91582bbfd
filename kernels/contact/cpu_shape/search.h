/* The search for contact pairs in the CPU shape. One thread takes a patch through the broad, mid
 * and narrow phases, while its vertices are in the cache. gpu_shape/search.h finds the same pairs.
 */
#pragma once

#include "kernels/contact/broad_phase.h"
#include "kernels/contact/cpu_shape/mid_phase.h"
#include "kernels/contact/normal_cone.h"

INLINE void fit_patch_run(const Buffers *buffers, int first, int count, LOCAL const Real *scratch)
{
    (void)scratch;
    FOR_LANES (i, count) {
        fit_leaves(buffers, first + i);
    }
}

/* A whole patch's cone_terms, computed once for all its partners. */
typedef struct ConeTerms {
    Record rows[PATCH_TRIANGLES / LANES];
} ConeTerms;

INLINE void find_cone_terms(const Buffers *buffers, const PatchView *view, ConeTerms *terms)
{
    for (int i = 0; i < PATCH_TRIANGLES; i += LANES) {
        terms->rows[i / LANES] = cone_terms(buffers, view, i);
    }
}

INLINE bool is_in_cone(const ConeTerms *terms, Vec3 axis)
{
    Mask strays = splat(0) > 0;
    for (int row = 0; row < PATCH_TRIANGLES / LANES; ++row) {
        strays |= strays_from_cone(terms->rows[row], axis);
    }
    return !any_lane(strays);
}

INLINE bool share_a_vertex(const PatchView *a, const PatchView *b)
{
    Mask shared = splat(0) > 0;
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Ints others = corner_slot(b, ints_from(first), 0);
        UNROLL_FOR_SIMD
        for (int own = 0; own < PATCH_VERTICES; ++own) {
            shared |= others == a->copied_slots[own];
        }
    }
    return any_lane(shared);
}

/* `other` may be `own`. */
INLINE bool is_culled(const Buffers *buffers, const PatchView *own, Vec3 own_normal,
                      const ConeTerms *own_terms, const PatchView *other)
{
    if (!may_cull(own, other)) {
        return false;
    }
    if (own == other) {
        return is_in_cone(own_terms, normalize3(own_normal));
    }
    Vec3 axis = normalize3(add(own_normal, mean_normal(buffers, other)));
    if (!is_in_cone(own_terms, axis) || !share_a_vertex(own, other)) {
        return false;
    }
    ConeTerms terms;
    find_cone_terms(buffers, other, &terms);
    return is_in_cone(&terms, axis);
}

/* Finds patch p's contact pairs. Returns whether the cone test culled a
 * patch. `is_recheck` is for after impact zones have moved: the pairs that they changed go to CCD,
 * and nothing is listed. */
OUT_OF_LINE bool find_patch_pairs(const Buffers *buffers, Work work, int p, bool is_recheck)
{
    PatchView own;
    PatchView another;
    ConeTerms own_terms;
    Frame frame;
    PatchBoxes boxed;
    bool has_boxes = false;
    bool has_culled = false;
    view_patch(buffers, p, is_recheck, &own);
    Vec3 own_normal = mean_normal(buffers, &own);
    find_cone_terms(buffers, &own, &own_terms);
    Real margin = is_recheck ? 0 : buffers->candidate_caches[p].margin;
    BvhQuery query;
    query_start(&query, buffers->bvhs + own.patch.scene, own.patch.first_partner,
                box_grown(box_in(own.leaf, NODE_SWEPT), splat(margin)));
    for (unsigned bits = query_next(&query, buffers); bits != 0;
         bits = query_next(&query, buffers)) {
        int node = query.bvh->first_nodes[0] + query.index;
        unsigned near = 0;
        for (int child = 0; child < FANOUT; child += LANES) {
            near |= lane_bits(leaves_near(buffers, p, own.leaf, node, child, margin, is_recheck))
                    << child;
        }
        FOR_BITS (child, bits & near) {
            int q = buffers->leaf_patches[query.bvh->first_patch + query.index * FANOUT + child];
            if (q != p) {
                view_patch(buffers, q, is_recheck, &another);
            }
            const PatchView *other = q != p ? &another : &own;
            if (is_culled(buffers, &own, own_normal, &own_terms, other)) {
                has_culled = true;
                continue;
            }
            if (!has_boxes) {
                frame_patch(buffers, &own, own_normal, &frame);
                box_patch(&own, &frame, &boxed);
                has_boxes = true;
            }
            find_pairs_between(buffers, work, &boxed, other, p, q, is_recheck);
        }
    }
    return has_culled;
}

/* Schedules the patches of those of LANES leaves from `first`, a world-wide leaf index, that are in
 * `leaves`. `is_recheck` is for after impact zones have changed the last step. */
OUT_OF_LINE void update_candidates(const Buffers *buffers, Work work, int first, Chunk leaves,
                                   bool is_recheck)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    Patch patch = buffers->patches[patches[0]];
    Mask is_own =
        (ints_from(first) >= leaves.first) & (ints_from(first) < leaves.first + leaves.count);
    LaneArray margins = {{0}};
    FOR_LANE_BITS (lane, lane_bits(is_own)) {
        buffers->patch_lists[patches[lane]].due = DUE_NOTHING;
        margins.at[lane] =
            is_rebuilding_pairs(work) ? 0 : buffers->candidate_caches[patches[lane]].margin;
    }
    if (patch.shape == 0 || patch.is_mesh_collider != 0) {
        return;
    }
    int lowest = buffers->bvhs[patch.scene].first_nodes[0];
    int own = lowest + patch.leaf / FANOUT;
    Box swept = box_grown(boxes_at(buffers, own, NODE_SWEPT, patch.leaf % FANOUT),
                          load_private(margins.at));
    Box steps = boxes_at(buffers, own, NODE_STEP, patch.leaf % FANOUT);
    Lane changed = load(buffers->nodes + NODE_AT(own, NODE_CHANGED, patch.leaf % FANOUT));
    Lane squared = splat(0);
    BvhQuery query;
    query_start(&query, buffers->bvhs + patch.scene, patch.first_partner, box_of_lanes(swept));
    for (unsigned bits = query_next(&query, buffers); bits != 0;
         bits = query_next(&query, buffers)) {
        FOR_BITS (child, bits) {
            GLOBAL const Real *other = buffers->nodes + NODE_AT(lowest + query.index, 0, child);
            Mask is_near = boxes_overlap(swept, box_in(other, NODE_SWEPT)) &
                           (lane_indices() <= (Real)(query.index * FANOUT + child - patch.leaf));
            squared = vmax(
                squared, or_zero(is_near, square(relative_steps(steps, box_in(other, NODE_STEP)))));
            changed += or_zero(is_near, splat(other[NODE_CHANGED * FANOUT]));
        }
    }
    LaneArray moved;
    store_private(moved.at, flush_tiny(vsqrt(squared)));
    FOR_LANE_BITS (lane, lane_bits(is_own & (swept.low.x < FAR_AWAY / 2) &
                                   (changed >= (Real)(is_recheck ? 1 : 0)))) {
        schedule_patch(buffers, work, patches[lane], moved.at[lane], is_recheck);
    }
}

/* Rebuilds the stale lists of a run of leaves, and runs CCD on all their lists. */
INLINE void search_leaves(const Buffers *buffers, Work work, Chunk leaves,
                          LOCAL const Real *scratch)
{
    (void)scratch;
    int count = leaves.count;
    GLOBAL const int *patches = buffers->leaf_patches + leaves.first;
    int before = leaves.first % LANES;
    FOR_LANES (i, count > 0 ? before + count : 0) {
        update_candidates(buffers, work, leaves.first - before + i, leaves, false);
    }
    for (int leaf = 0; leaf < count; ++leaf) {
        int p = patches[leaf];
        for (bool is_due = buffers->patch_lists[p].due == DUE_LIST; is_due;
             is_due = grow_list(buffers, p)) {
            if (find_patch_pairs(buffers, work, p, false)) {
                limit_slack_to_cones(buffers, p);
            }
        }
    }
    for (int leaf = 0; leaf < count && !is_rebuilding_pairs(work); ++leaf) {
        int p = patches[leaf];
        PatchList list = buffers->patch_lists[p];
        int scene = buffers->patches[p].scene;
        PairQueue queue;
        queue.count = 0;
        FOR_LANES (i, list.due != DUE_NOTHING ? list.count : 0) {
            enqueue(&queue, list.first + i, list.count - i, need_ccd(buffers, p, list.first + i));
            if (queue.count >= LANES) {
                ccd_queued(buffers, work, scene, &queue);
            }
        }
        if (LANES > 1 && queue.count > 0) {
            ccd_queued(buffers, work, scene, &queue);
        }
    }
}

/* The two steps of running CCD again where impact zones have changed the step. */
INLINE void find_changed_patches(const Buffers *buffers, Work work, Chunk part,
                                 LOCAL const Real *scratch)
{
    (void)scratch;
    GLOBAL const Bvh *bvh = buffers->bvhs + part.cloth;
    const Chunk leaves = {part.cloth, bvh->first_patch, bvh->patch_count};
    FOR_LANES (i, leaves.count) {
        update_candidates(buffers, work, leaves.first + i, leaves, true);
    }
}

INLINE void ccd_changed_patches(const Buffers *buffers, Work work, Chunk part,
                                LOCAL const Real *scratch)
{
    (void)scratch;
    GLOBAL const Bvh *bvh = buffers->bvhs + part.cloth;
    for (int p = bvh->first_patch; p < bvh->first_patch + bvh->patch_count; ++p) {
        if (buffers->patch_lists[p].due != DUE_NOTHING) {
            find_patch_pairs(buffers, work, p, true);
        }
    }
}

NO_KERNEL(list_pairs)
NO_KERNEL(grow_lists)
NO_KERNEL(ccd_lists)
