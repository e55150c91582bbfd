/* Keeping each patch's list of couples good, and having it checked when it might hide a crossing.
 *
 * A list has every couple within a margin of touching. The margin runs down by the patch's motion
 * relative to the patches near it, so cloth that flies as a whole, or rests, costs next to nothing.
 */
#ifndef BAIZE_KERNELS_WATCH_H
#define BAIZE_KERNELS_WATCH_H

#include "guard.h"
#include "listing.h"

/* A margin is meant to last this many substeps, and the second if that is within a cell. */
#define LIST_LIFE REAL(64.0)
#define SHORTEST_LIFE REAL(3.0)
#define LEAST_MARGIN REAL(0.2) /* of the reach */
#define MOST_MARGIN REAL(0.25) /* of a cell, but for the shortest life */

INLINE Real larger(Real a, Real b)
{
    return a > b ? a : b;
}

INLINE Real smaller(Real a, Real b)
{
    return a < b ? a : b;
}

/* The square of the most that a step in one box differs from one in the other. */
INLINE Lane spread_between(Box a, Box b)
{
    return square(vec3(most(a.high.x - b.low.x, b.high.x - a.low.x),
                       most(a.high.y - b.low.y, b.high.y - a.low.y),
                       most(a.high.z - b.low.z, b.high.z - a.low.z)));
}

/* `moved` bounds the patch's last step, relative to those near it. */
INLINE void note_due(const Buffers *buffers, Work work, int p, Real moved, bool is_rescue)
{
    GLOBAL const PatchReals *reals = buffers->patch_reals + p;
    GLOBAL PatchWatch *watch = buffers->patch_watches + p;
    GLOBAL PatchList *list = buffers->patch_lists + p;
    Real slack = is_rescue ? watch->slack : watch->slack - watch->spread;
    list->due = DUE_CHECK;
    if (is_relisting(work) || slack < moved ||
        buffers->quilt_flags[buffers->patches[p].scene].is_stale != 0) {
        watch->margin = larger(larger(LEAST_MARGIN * reals->reach,
                                      smaller(SHORTEST_LIFE * moved, moved + reals->cell)),
                               smaller(LIST_LIFE * moved, MOST_MARGIN * reals->cell));
        slack = watch->margin - moved;
        /* Nothing more matters in a frame that will fail, or be redone. */
        bool is_void = ATOMIC_READ(&buffers->couple_room->used) > buffers->couple_room->room ||
                       ATOMIC_READ(buffers->not_finite + buffers->patches[p].scene) != 0;
        list->due = is_void ? DUE_NOTHING : DUE_LIST;
        list->count = 0;
    }
    watch->slack = slack;
    watch->spread = moved;
}

/* Says what is due for the patches at some leaves, which are counted through the whole world.
 * `is_rescue` is for after zones have moved, which changes the last step. */
APART void watch_leaves(const Buffers *buffers, Work work, int first, bool is_rescue)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    Patch patch = buffers->patches[patches[0]];
    Numbers margins;
    for (int lane = 0; lane < LANES; ++lane) {
        buffers->patch_lists[patches[lane]].due = DUE_NOTHING;
        margins.at[lane] = is_relisting(work) ? 0 : buffers->patch_watches[patches[lane]].margin;
    }
    if (patch.shape == 0 || patch.is_hull != 0) {
        return;
    }
    int lowest = buffers->quilts[patch.scene].first_nodes[0];
    int own = lowest + patch.leaf / FANOUT;
    Box place = box_grown(boxes_at(buffers, own, NODE_PLACE, patch.leaf % FANOUT),
                          load_private(margins.at));
    Box steps = boxes_at(buffers, own, NODE_STEP, patch.leaf % FANOUT);
    Lane changed = load(buffers->nodes + NODE_AT(own, NODE_CHANGED, patch.leaf % FANOUT));
    Lane squared = spread(0);
    Search search;
    search_start(&search, buffers, patch, box_round(place));
    for (unsigned bits = search_on(&search, buffers); bits != 0;
         bits = search_on(&search, buffers)) {
        FOR_BITS (child, bits) {
            GLOBAL const Real *other = buffers->nodes + NODE_AT(lowest + search.index, 0, child);
            Mask is_near = boxes_meet(place, box_in(other, NODE_PLACE)) &
                           (lane_numbers() <= (Real)(search.index * FANOUT + child - patch.leaf));
            squared =
                most(squared, or_zero(is_near, spread_between(steps, box_in(other, NODE_STEP))));
            changed += or_zero(is_near, spread(other[NODE_CHANGED * FANOUT]));
        }
    }
    Numbers moved;
    store_private(moved.at, settle(root(squared)));
    FOR_BITS (lane,
              lane_bits((place.low.x < FAR_AWAY / 2) & (changed >= (Real)(is_rescue ? 1 : 0)))) {
        note_due(buffers, work, patches[lane], moved.at[lane], is_rescue);
    }
}

/* For a whole work-group. Returns whether it has left out a neighbour as flat. */
APART bool list_patch(const Buffers *buffers, Work work, int p, LOCAL Real *scratch)
{
    Side own = side_of(buffers, work, p, scratch);
    Real margin = buffers->patch_watches[p].margin;
    unsigned middle = own.shape->features[FEATURE_TRIANGLE][0];
    Vec3 axis = normal_of(corner_position(buffers, work, &own, middle, 0),
                          corner_position(buffers, work, &own, middle, 1),
                          corner_position(buffers, work, &own, middle, 2));
    axis = scale(axis, inverse_root(square(axis)));
    bool is_flat = lies_flat(buffers, work, &own, axis);
    bool has_culled = false;
    Search search;
    search_start(&search, buffers, own.patch,
                 box_grown(leaf_box(buffers, own.patch, NODE_PLACE), spread(margin)));
    for (unsigned bits = search_on(&search, buffers); bits != 0;
         bits = search_on(&search, buffers)) {
        FOR_BITS (child, bits) {
            int q =
                buffers->leaf_patches[search.quilt->first_patch + search.index * FANOUT + child];
            Side other = side_of(buffers, work, q, scratch + 4 * PATCH_VERTICES);
            Real flex = smaller(own.reals.flex, other.reals.flex);
            /* Patches that meet, and face the same way, are one sheet that cannot touch itself. */
            if (is_flat && other.patch.cloth == own.patch.cloth &&
                own.slots[PATCH_RIM * MAX_LANES] + other.slots[PATCH_RIM * MAX_LANES] <
                    RIM_TANGLED &&
                any_lane(spread_between(leaf_box(buffers, own.patch, NODE_STEP),
                                        leaf_box(buffers, other.patch, NODE_STEP)) < flex * flex) &&
                (p == q || (are_joined(&own, &other) && lies_flat(buffers, work, &other, axis)))) {
                has_culled = true;
            } else {
                list_between(buffers, work, &own, &other, p);
            }
        }
    }
    return has_culled;
}

/* A list that has outgrown its room gets more, or if there is none, the frame will be redone. */
INLINE void make_room(const Buffers *buffers, GLOBAL PatchList *list)
{
    if (list->count <= list->room) {
        return;
    }
    unsigned room = (unsigned)((list->count + list->count / 2) / MAX_LANES + 1) * MAX_LANES;
    GLOBAL CoupleRoom *whole = buffers->couple_room;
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
INLINE void tend_patches(const Buffers *buffers, Work work, int first, int count, bool is_rescue,
                         LOCAL Real *scratch)
{
    GLOBAL const int *patches = buffers->leaf_patches + first;
    FOR_LANES (i, count) {
        watch_leaves(buffers, work, first + i, is_rescue);
    }
    GLOBAL_BARRIER();
    for (int due = DUE_LIST; due <= DUE_LIST_AGAIN; ++due) {
        for (int i = 0; i < count; ++i) {
            int p = patches[i];
            if (buffers->patch_lists[p].due == due && list_patch(buffers, work, p, scratch) &&
                ITEM == 0) {
                buffers->patch_watches[p].slack =
                    smaller(buffers->patch_watches[p].slack,
                            buffers->patch_reals[p].flex - buffers->patch_watches[p].spread);
            }
        }
        GLOBAL_BARRIER();
        FOR_ITEMS (i, count) {
            GLOBAL PatchList *list = buffers->patch_lists + patches[i];
            make_room(buffers, list);
            if (list->due >= DUE_LIST && list->count > 0) {
                ATOMIC_OR(&buffers->quilt_flags[buffers->patches[patches[i]].scene].has_couples,
                          1U);
            }
        }
        GLOBAL_BARRIER();
    }
    for (int leaf = 0; leaf < count && !is_relisting(work); ++leaf) {
        int p = patches[leaf];
        PatchList list = buffers->patch_lists[p];
        int scene = buffers->patches[p].scene;
        Queue queue;
        queue.count = 0;
        FOR_LANES (i, list.due != DUE_NOTHING ? list.count : 0) {
            GLOBAL const Real *gaps = buffers->couple_gaps + GAP_AT(list.first + i, GAP_LEAST);
            enqueue(&queue, list.first + i, list.count - i,
                    load(gaps) + load(gaps + GAP_CUSHION * MAX_LANES) <=
                        buffers->patch_watches[p].spread);
            if (queue.count >= LANES) {
                check_couples(buffers, work, scene, &queue);
            }
        }
        if (LANES > 1 && queue.count > 0) {
            check_couples(buffers, work, scene, &queue);
        }
    }
}

#endif
