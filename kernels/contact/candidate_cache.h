/* The candidate cache: each patch keeps its list of contact pairs for as long as the list is sure
 * to be complete (a Verlet list).
 *
 * A list has every pair within a margin of touching. The patch's motion relative to nearby patches
 * uses up the margin, so cloth that rests or flies as a whole costs almost nothing. If a margin
 * would not last, the minimum is used, and a short list is rebuilt in every substep. */
#pragma once

#include "kernels/buffers.h"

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
           (GPU_SHAPE && ATOMIC_READ(&buffers->pair_capacity->near_needed) != 0) ||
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

/* After a listing: reallocates the list if it has overflowed, and returns whether it must be listed
 * again. If the buffer is full, the host redoes the frame. */
INLINE bool grow_list(const Buffers *buffers, int p)
{
    GLOBAL PatchList *list = buffers->patch_lists + p;
    bool has_grown = false;
    int count = list->count;
    if (count > list->capacity) {
        /* A GPU waits as long for one list to be made again as for all of them. */
        int spare = GPU_SHAPE ? count + 4 * MAX_LANES : count / 2;
        unsigned capacity = (unsigned)((count + spare) / MAX_LANES + 1) * MAX_LANES;
        GLOBAL PairCapacity *whole = buffers->pair_capacity;
        unsigned first = ATOMIC_READ(&whole->used) <= whole->capacity
                             ? ATOMIC_ADD(&whole->used, capacity)
                             : whole->capacity;
        has_grown = first + capacity <= whole->capacity;
        for (unsigned i = 0; GPU_SHAPE && has_grown && i < capacity; i += MAX_LANES) {
            buffers->pair_owners[(first + i) / MAX_LANES] = p;
        }
        if (has_grown) {
            list->first = (int)first;
            list->capacity = (int)capacity;
            list->due = DUE_LIST_AGAIN;
        }
        list->count = 0;
    }
    if (has_grown || list->count > 0) {
        ATOMIC_OR(&buffers->contact_flags[buffers->patches[p].scene].has_pairs, 1U);
    }
    return has_grown;
}

/* Whether the listed pairs from `index` on may have crossed in patch p's last step. */
INLINE Mask need_ccd(const Buffers *buffers, int p, int index)
{
    GLOBAL const Real *gaps = buffers->pair_gaps + GAP_AT(index, GAP_MIN);
    return load(gaps) + load(gaps + GAP_CUSHION * MAX_LANES) <= buffers->candidate_caches[p].spread;
}
