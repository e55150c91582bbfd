/* The candidate cache: each patch keeps its list of contact pairs for as long as the list is sure
 * to be complete (a Verlet list), and runs CCD on the pairs that may have crossed.
 *
 * A list has every pair within a margin of touching. The patch's motion relative to nearby patches
 * uses up the margin, so cloth that rests or flies as a whole costs almost nothing. If a margin
 * would not last, the minimum is used, and a short list is rebuilt in every substep. */
#pragma once

#include "kernels/contact/broad_phase.h"

/* A margin is sized to last LIST_LIFETIME substeps, and is not worth it for under MIN_LIFETIME. */
#define LIST_LIFETIME REAL(64.0)
#define MIN_LIFETIME REAL(2.5)
#define MIN_MARGIN REAL(0.2) /* times the patch's reach */
#define MAX_MARGIN REAL(0.2) /* times its cell size */

INLINE Real larger(Real a, Real b)
{
    return a > b ? a : b;
}

INLINE Real smaller(Real a, Real b)
{
    return a < b ? a : b;
}

/* The frame will fail, or be redone with larger buffers, so further work is wasted. */
INLINE bool is_frame_lost(const Buffers *buffers, int p)
{
    return ATOMIC_READ(&buffers->pair_capacity->used) > buffers->pair_capacity->capacity ||
           ATOMIC_READ(buffers->not_finite + buffers->patches[p].scene) != 0;
}

/* Sets the patch's `due`. `moved` bounds its last step, relative to nearby patches. */
INLINE void schedule_patch(const Buffers *buffers, Work work, int p, Real moved, bool is_recheck)
{
    GLOBAL const PatchReals *reals = buffers->patch_reals + p;
    GLOBAL CandidateCache *cache = buffers->candidate_caches + p;
    GLOBAL PatchList *list = buffers->patch_lists + p;
    if (is_recheck) {
        /* The list is for the step that was undone, so it is off by both steps. */
        cache->spread += moved;
        list->due = is_frame_lost(buffers, p) ? DUE_NOTHING : DUE_CHECK;
        return;
    }
    Real slack = cache->slack - cache->spread;
    list->due = DUE_CHECK;
    if (is_rebuilding_pairs(work) || slack < moved ||
        buffers->contact_flags[buffers->patches[p].scene].is_stale != 0) {
        Real widest = MAX_MARGIN * reals->cell;
        cache->margin =
            larger(MIN_MARGIN * reals->reach,
                   MIN_LIFETIME * moved < widest ? smaller(LIST_LIFETIME * moved, widest) : 0);
        slack = cache->margin + moved;
        list->due = is_frame_lost(buffers, p) ? DUE_NOTHING : DUE_LIST;
        list->count = 0;
    }
    cache->slack = slack;
    cache->spread = moved;
}

/* Schedules the patches of LANES leaves from `first`, a world-wide leaf index. `is_recheck` is for
 * after impact zones have changed the last step. */
OUT_OF_LINE void update_candidates(const Buffers *buffers, Work work, int first, bool is_recheck)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    Patch patch = buffers->patches[patches[0]];
    LaneArray margins;
    for (int lane = 0; lane < LANES; ++lane) {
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
    FOR_BITS (lane,
              lane_bits((swept.low.x < FAR_AWAY / 2) & (changed >= (Real)(is_recheck ? 1 : 0)))) {
        schedule_patch(buffers, work, patches[lane], moved.at[lane], is_recheck);
    }
}

/* Reallocates a list that has overflowed. If the buffer is full, the host redoes the frame. */
INLINE void grow_list(const Buffers *buffers, GLOBAL PatchList *list)
{
    if (list->count <= list->capacity) {
        return;
    }
    unsigned capacity = (unsigned)((list->count + list->count / 2) / MAX_LANES + 1) * MAX_LANES;
    GLOBAL PairCapacity *whole = buffers->pair_capacity;
    unsigned first = ATOMIC_READ(&whole->used) <= whole->capacity
                         ? ATOMIC_ADD(&whole->used, capacity)
                         : whole->capacity;
    if (first + capacity <= whole->capacity) {
        list->first = (int)first;
        list->capacity = (int)capacity;
        list->due = DUE_LIST_AGAIN;
    }
    list->count = 0;
}

/* Rebuilds the stale lists of a run of leaves and runs CCD on them, with a whole work-group. With a
 * `count` of 0 it only passes the barriers. */
INLINE void update_pair_lists(const Buffers *buffers, Work work, int first, int count)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    FOR_LANES (i, count) {
        update_candidates(buffers, work, first + i, false);
    }
    GLOBAL_BARRIER();
    for (int due = DUE_LIST; due <= DUE_LIST_AGAIN; ++due) {
        for (int i = 0; i < count; ++i) {
            int p = patches[i];
            bool has_culled =
                buffers->patch_lists[p].due == due && find_patch_pairs(buffers, work, p, false);
            if (ITEM == 0 && has_culled) {
                buffers->candidate_caches[p].slack =
                    smaller(buffers->candidate_caches[p].slack,
                            buffers->patch_reals[p].flex + buffers->candidate_caches[p].spread);
            }
        }
        GLOBAL_BARRIER();
        FOR_ITEMS (i, count) {
            GLOBAL PatchList *list = buffers->patch_lists + patches[i];
            grow_list(buffers, list);
            if (list->due >= DUE_LIST && list->count > 0) {
                ATOMIC_OR(&buffers->contact_flags[buffers->patches[patches[i]].scene].has_pairs,
                          1U);
            }
        }
        GLOBAL_BARRIER();
    }
    for (int leaf = 0; leaf < count && !is_rebuilding_pairs(work); ++leaf) {
        int p = patches[leaf];
        PatchList list = buffers->patch_lists[p];
        int scene = buffers->patches[p].scene;
        PairQueue queue;
        queue.count = 0;
        FOR_LANES (i, list.due != DUE_NOTHING ? list.count : 0) {
            GLOBAL const Real *gaps = buffers->pair_gaps + GAP_AT(list.first + i, GAP_MIN);
            enqueue(&queue, list.first + i, list.count - i,
                    load(gaps) + load(gaps + GAP_CUSHION * MAX_LANES) <=
                        buffers->candidate_caches[p].spread);
            if (queue.count >= LANES) {
                ccd_queued(buffers, work, scene, &queue);
            }
        }
        if (LANES > 1 && queue.count > 0) {
            ccd_queued(buffers, work, scene, &queue);
        }
    }
}

/* Runs CCD again where impact zones have changed the step, with a whole work-group. */
INLINE void ccd_changes(const Buffers *buffers, Work work, int first, int count)
{
    FOR_LANES (i, count) {
        update_candidates(buffers, work, first + i, true);
    }
    GLOBAL_BARRIER();
    for (int p = first; p < first + count; ++p) {
        if (buffers->patch_lists[p].due != DUE_NOTHING) {
            find_patch_pairs(buffers, work, p, true);
        }
    }
}
