/* Keeping each patch's list of contact pairs good, and having it checked when it might hide a
 * crossing.
 *
 * A list has every contact pair within a margin of touching. The margin runs down by the patch's
 * motion relative to the patches near it, so cloth that flies as a whole, or rests, costs next to
 * nothing. Where a margin would not last, there is none, and a short list is made in every substep.
 */
#pragma once

#include "kernels/contact/broad_phase.h"

/* A margin is meant to last this many substeps, and is no use for fewer than the second. */
#define LIST_LIFE REAL(64.0)
#define SHORTEST_LIFE REAL(2.5)
#define MIN_MARGIN REAL(0.2) /* of the reach */
#define MAX_MARGIN REAL(0.2) /* of a cell */

INLINE Real larger(Real a, Real b)
{
    return a > b ? a : b;
}

INLINE Real smaller(Real a, Real b)
{
    return a < b ? a : b;
}

/* Nothing more matters in a frame that will fail, or be redone. */
INLINE bool is_void(const Buffers *buffers, int p)
{
    return ATOMIC_READ(&buffers->pair_capacity->used) > buffers->pair_capacity->room ||
           ATOMIC_READ(buffers->not_finite + buffers->patches[p].scene) != 0;
}

/* `moved` bounds the patch's last step, relative to those near it. */
INLINE void note_due(const Buffers *buffers, Work work, int p, Real moved, bool is_rescue)
{
    GLOBAL const PatchReals *reals = buffers->patch_reals + p;
    GLOBAL CandidateCache *cache = buffers->candidate_caches + p;
    GLOBAL PatchList *list = buffers->patch_lists + p;
    if (is_rescue) {
        /* The list is of the step that was taken back, and is out by both. */
        cache->spread += moved;
        list->due = is_void(buffers, p) ? DUE_NOTHING : DUE_CHECK;
        return;
    }
    Real slack = cache->slack - cache->spread;
    list->due = DUE_CHECK;
    if (is_rebuilding_pairs(work) || slack < moved ||
        buffers->contact_flags[buffers->patches[p].scene].is_stale != 0) {
        Real widest = MAX_MARGIN * reals->cell;
        cache->margin =
            larger(MIN_MARGIN * reals->reach,
                   SHORTEST_LIFE * moved < widest ? smaller(LIST_LIFE * moved, widest) : 0);
        slack = cache->margin + moved;
        list->due = is_void(buffers, p) ? DUE_NOTHING : DUE_LIST;
        list->count = 0;
    }
    cache->slack = slack;
    cache->spread = moved;
}

/* Says what is due for the patches at some leaves, which are counted through the whole world.
 * `is_rescue` is for after zones have moved, which changes the last step. */
APART void update_candidates(const Buffers *buffers, Work work, int first, bool is_rescue)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    Patch patch = buffers->patches[patches[0]];
    Numbers margins;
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
    Box place = box_grown(boxes_at(buffers, own, NODE_PLACE, patch.leaf % FANOUT),
                          load_private(margins.at));
    Box steps = boxes_at(buffers, own, NODE_STEP, patch.leaf % FANOUT);
    Lane changed = load(buffers->nodes + NODE_AT(own, NODE_CHANGED, patch.leaf % FANOUT));
    Lane squared = splat(0);
    Search search;
    search_start(&search, buffers->bvhs + patch.scene, patch.first_partner, box_round(place));
    for (unsigned bits = search_on(&search, buffers); bits != 0;
         bits = search_on(&search, buffers)) {
        FOR_BITS (child, bits) {
            GLOBAL const Real *other = buffers->nodes + NODE_AT(lowest + search.index, 0, child);
            Mask is_near = boxes_meet(place, box_in(other, NODE_PLACE)) &
                           (lane_numbers() <= (Real)(search.index * FANOUT + child - patch.leaf));
            squared =
                vmax(squared,
                     or_zero(is_near, square(spreads_between(steps, box_in(other, NODE_STEP)))));
            changed += or_zero(is_near, splat(other[NODE_CHANGED * FANOUT]));
        }
    }
    Numbers moved;
    store_private(moved.at, flush_tiny(vsqrt(squared)));
    FOR_BITS (lane,
              lane_bits((place.low.x < FAR_AWAY / 2) & (changed >= (Real)(is_rescue ? 1 : 0)))) {
        note_due(buffers, work, patches[lane], moved.at[lane], is_rescue);
    }
}

/* A list that has outgrown its room gets more, or if there is none, the frame will be redone. */
INLINE void make_room(const Buffers *buffers, GLOBAL PatchList *list)
{
    if (list->count <= list->room) {
        return;
    }
    unsigned room = (unsigned)((list->count + list->count / 2) / MAX_LANES + 1) * MAX_LANES;
    GLOBAL PairCapacity *whole = buffers->pair_capacity;
    unsigned first =
        ATOMIC_READ(&whole->used) <= whole->room ? ATOMIC_ADD(&whole->used, room) : whole->room;
    if (first + room <= whole->room) {
        list->first = (int)first;
        list->room = (int)room;
        list->due = DUE_LIST_AGAIN;
    }
    list->count = 0;
}

/* For a whole work-group, and a run of leaves. With none it does nothing, but still passes the
 * barriers. */
INLINE void tend_patches(const Buffers *buffers, Work work, int first, int count)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    FOR_LANES (i, count) {
        update_candidates(buffers, work, first + i, false);
    }
    GLOBAL_BARRIER();
    for (int due = DUE_LIST; due <= DUE_LIST_AGAIN; ++due) {
        for (int i = 0; i < count; ++i) {
            int p = patches[i];
            if (buffers->patch_lists[p].due == due && list_patch(buffers, work, p, false) &&
                ITEM == 0) {
                buffers->candidate_caches[p].slack =
                    smaller(buffers->candidate_caches[p].slack,
                            buffers->patch_reals[p].flex + buffers->candidate_caches[p].spread);
            }
        }
        GLOBAL_BARRIER();
        FOR_ITEMS (i, count) {
            GLOBAL PatchList *list = buffers->patch_lists + patches[i];
            make_room(buffers, list);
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
        Queue queue;
        queue.count = 0;
        FOR_LANES (i, list.due != DUE_NOTHING ? list.count : 0) {
            GLOBAL const Real *gaps = buffers->pair_gaps + GAP_AT(list.first + i, GAP_MIN);
            enqueue(&queue, list.first + i, list.count - i,
                    load(gaps) + load(gaps + GAP_CUSHION * MAX_LANES) <=
                        buffers->candidate_caches[p].spread);
            if (queue.count >= LANES) {
                check_pairs(buffers, work, scene, &queue);
            }
        }
        if (LANES > 1 && queue.count > 0) {
            check_pairs(buffers, work, scene, &queue);
        }
    }
}

/* Likewise, after zones have moved: checks the steps that they have changed. */
INLINE void ccd_changes(const Buffers *buffers, Work work, int first, int count)
{
    FOR_LANES (i, count) {
        update_candidates(buffers, work, first + i, true);
    }
    GLOBAL_BARRIER();
    for (int p = first; p < first + count; ++p) {
        if (buffers->patch_lists[p].due != DUE_NOTHING) {
            list_patch(buffers, work, p, true);
        }
    }
}
