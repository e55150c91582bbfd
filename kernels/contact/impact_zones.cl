/* Impact zones, after Provot: the fail-safe for the hits that CCD finds.
 *
 * A zone's particles undo their steps and all take the same one, so they cannot cross each other.
 * That step is their mass-weighted mean, which conserves momentum; but a zone that has hit a pin or
 * a collider moves with it. CCD then runs on the new steps, and its hits join the zones, until
 * there are none. Zones only grow, so this terminates. A crossing is left only where one zone is
 * forced in two directions. A scene is one task. */
#include "kernels/contact/candidate_cache.h"

/* Adds a member to its leader's sums. */
INLINE void sum_member(const Buffers *buffers, Work work, int scene, int slot)
{
    GLOBAL ImpactZone *zone = buffers->impact_zones + slot;
    GLOBAL ImpactZone *leader =
        buffers->impact_zones + leader_of(SETS_OF(buffers->impact_zones), slot);
    Real mass = buffers->bvh_reals[scene].mass_weight *
                max_lane(inverse(splat(buffers->inverse_mass[slot])));
    bool is_backed =
        buffers->scene_ints[scene].tracks_support != 0 &&
        any_lane(length_bound(splat3_planes(buffers->supports + slot, work.stride)) > 0);
    for (int axis = 0; axis < 4; ++axis) {
        SumBits bits = sum_bits((axis < 3 ? buffers->move[axis * work.stride + slot] : 1) * mass);
        sum_add(leader->sums[is_backed ? ZONE_SUPPORTED : ZONE_FREE][axis], bits);
        for (int rank = ZONE_SLIDES; rank <= ZONE_ANCHORS && zone != leader; ++rank) {
            GLOBAL unsigned *anchors = zone->sums[rank][axis];
            sum_add(leader->sums[rank][axis], sum_read(anchors));
            anchors[0] = anchors[1] = 0;
        }
    }
    ATOMIC_ADD(&leader->size, 1U);
}

/* Marks for refitting every leaf whose box contains a particle's position. */
INLINE void mark_leaves_at(const Buffers *buffers, int scene, Vec3 position)
{
    BvhQuery query;
    query_start(&query, buffers->bvhs + scene, 0, box_of(position, position));
    for (unsigned bits = query_next(&query, buffers); bits != 0;
         bits = query_next(&query, buffers)) {
        FOR_BITS (child, bits) {
            ATOMIC_OR(&buffers
                           ->patch_lists[buffers->leaf_patches[query.bvh->first_patch +
                                                               query.index * FANOUT + child]]
                           .is_marked,
                      1);
        }
    }
}

/* Leaves that changed in the last round are refitted too, which clears their NODE_CHANGED. */
INLINE void fit_marked_leaves(const Buffers *buffers, int first)
{
    bool is_marked = false;
    for (int p = first; p < first + LANES; ++p) {
        is_marked = is_marked || buffers->patch_lists[p].is_marked != 0 ||
                    leaf_planes(buffers, buffers->patches[p])[NODE_CHANGED * FANOUT] > 0;
        buffers->patch_lists[p].is_marked = 0;
    }
    if (is_marked) {
        fit_leaves(buffers, first);
    }
}

INLINE void move_member(const Buffers *buffers, Work work, int scene, int slot)
{
    GLOBAL ImpactZone *zone = buffers->impact_zones + slot;
    GLOBAL ImpactZone *leader =
        buffers->impact_zones + leader_of(SETS_OF(buffers->impact_zones), slot);
    int rank = ZONE_ANCHORS;
    while (rank > ZONE_FREE && sum_read(leader->sums[rank][3]) == 0) {
        --rank;
    }
    unsigned seen = leader->size | (rank < ZONE_SLIDES ? 0 : (unsigned)rank << RANK_SHIFT);
    GLOBAL Real *trace = buffers->traces + 4 * TRACE_RECORDS * (size_t)slot;
    trace[4 * TRACE_POSITION + 3] = seen != zone->seen ? 1 : 0;
    if (seen == zone->seen) {
        return;
    }
    zone->seen = seen;
    GLOBAL unsigned(*sums)[2] = leader->sums[rank];
    Vec3 move = flush_tiny3(
        scale(vec3(splat(sum_of(sums[0])), splat(sum_of(sums[1])), splat(sum_of(sums[2]))),
              inverse(splat(sum_of(sums[3]) + TINY))));
    Vec3 before = splat3_planes(buffers->before + slot, work.stride);
    Point p = advance(point(before, zero3()), move);
    mark_leaves_at(buffers, scene, splat3(trace + 4 * TRACE_POSITION));
    store3_first(trace + 4 * TRACE_POSITION, 1, p.high, 1);
    store3_first(trace + 4 * TRACE_STEP, 1, sub(p.high, before), 1);
    store3_first(buffers->position + slot, work.stride, p.high, 1);
    store3_first(buffers->low + slot, work.stride, p.low, 1);
    store3_first(buffers->move + slot, work.stride, move, 1);
    if (buffers->scene_ints[scene].ball_count > 0) {
        buffers->clearance[slot] = 0;
    }
}

INLINE void clear_sums(GLOBAL unsigned (*sums)[2])
{
    for (int axis = 0; axis < 4; ++axis) {
        sums[axis][0] = sums[axis][1] = 0;
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses): declares slot
#define FOR_MEMBERS(slot, bvh, count)                                                              \
    FOR_ITEMS (slot##_index, count)                                                                \
        for (int slot = buffers->impact_zones[(bvh)->first_slot + slot##_index].roll; slot >= 0;   \
             slot = -1)
// NOLINTEND(bugprone-macro-parentheses)

KERNEL(move_impact_zones)
{
    int scene = buffers->chunks[work.task].cloth;
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    GLOBAL ContactFlags *flags = buffers->contact_flags + scene;
    int members = (int)flags->members;
    bool goes_on = members > 0;
    do {
        GLOBAL_BARRIER();
        if (ITEM == 0) {
            flags->impact_zones_grew = flags->is_stale = 0;
        }
        FOR_MEMBERS (slot, bvh, members) {
            sum_member(buffers, work, scene, slot);
        }
        GLOBAL_BARRIER();
        FOR_MEMBERS (slot, bvh, members) {
            move_member(buffers, work, scene, slot);
        }
        GLOBAL_BARRIER();
        FOR_MEMBERS (slot, bvh, members) {
            clear_sums(buffers->impact_zones[slot].sums[ZONE_FREE]);
            clear_sums(buffers->impact_zones[slot].sums[ZONE_SUPPORTED]);
            buffers->impact_zones[slot].size = 0;
        }
        FOR_LANES (i, goes_on ? bvh->patch_count : 0) {
            fit_marked_leaves(buffers, bvh->first_patch + i);
        }
        GLOBAL_BARRIER();
        fit_branches(buffers, bvh, goes_on ? bvh->levels : 0);
        ccd_changes(buffers, work, bvh->first_patch, goes_on ? bvh->patch_count : 0);
        GLOBAL_BARRIER();
        goes_on = flags->impact_zones_grew != 0;
        members = (int)flags->members;
    } while (goes_on);
    GLOBAL_BARRIER();
    if (ITEM == 0) {
        flags->member_substeps += (unsigned)members;
        flags->members = 0;
        pinch_impact_zones(buffers, work, scene,
                           buffers->scene_ints[scene].may_pinch != 0 ? members : 0);
    }
    GLOBAL_BARRIER();
    FOR_MEMBERS (slot, bvh, members) {
        GLOBAL ImpactZone *zone = buffers->impact_zones + slot;
        bool is_stuck = zone->seen >> RANK_SHIFT == ZONE_ANCHORS;
        if (is_stuck) {
            ATOMIC_ADD(&flags->stuck, 1U);
        }
        ATOMIC_MAX(&flags->place, (unsigned)slot | (is_stuck ? STUCK_SLOT_BIT : 0));
        clear_sums(zone->sums[ZONE_SLIDES]);
        clear_sums(zone->sums[ZONE_ANCHORS]);
        zone->leader = slot;
        zone->is_joined = zone->seen = 0;
    }
}
