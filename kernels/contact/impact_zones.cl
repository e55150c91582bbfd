/* Impact zones, after Provot: the fail-safe for the hits that CCD finds.
 *
 * A zone's particles undo their steps and all take the same one, so they cannot cross each other.
 * That step is their mass-weighted mean, which conserves momentum; but a zone that has hit a pin or
 * a collider moves with it. CCD then runs on the new steps, and its hits join the zones, until
 * there are none. Zones only grow, so this terminates. A crossing is left only where one zone is
 * forced in two directions. A scene's tasks go through the phases of each round together, by
 * tickets, since only the device knows how many rounds there are. */
#include "kernels/contact/search.h"
#include "kernels/tickets.h"

/* Bounds a launch. Few substeps need more than three rounds. The members
 * of zones that still grow after this many count as stuck, which raises the substeps. */
#define MAX_ZONE_ROUNDS 256

/* Each round has the first six. The last two follow the last round. */
enum {
    PHASE_SUM,
    PHASE_MOVE,
    PHASE_FIT_LEAVES,
    PHASE_FIT_BRANCHES,
    PHASE_FIND_CHANGES,
    PHASE_CCD,
    PHASE_PINCH,
    PHASE_DISSOLVE,
    PHASE_END
};
#define ROUND_PHASES PHASE_PINCH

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

/* Refits MAX_LANES patches from `first` on, with a whole work-group, if one of them is marked.
 * Leaves that changed in the last round are refitted too, which clears their NODE_CHANGED. */
INLINE void fit_marked_leaves(const Buffers *buffers, int first, LOCAL Real *scratch)
{
    LOCAL int *is_marked = (LOCAL int *)scratch;
    if (ITEM == 0) {
        *is_marked = false;
    }
    BARRIER();
    FOR_ITEMS (i, MAX_LANES) {
        GLOBAL PatchList *list = buffers->patch_lists + first + i;
        if (list->is_marked != 0 ||
            leaf_planes(buffers, buffers->patches[first + i])[NODE_CHANGED * FANOUT] > 0) {
            *is_marked = true;
        }
        list->is_marked = 0;
    }
    GLOBAL_BARRIER();
    int count = *is_marked ? MAX_LANES : 0;
    BARRIER();
    fit_patch_run(buffers, first, count, scratch);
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

INLINE void dissolve_member(const Buffers *buffers, int scene, int slot)
{
    GLOBAL ContactFlags *flags = buffers->contact_flags + scene;
    GLOBAL ImpactZone *zone = buffers->impact_zones + slot;
    bool is_stuck =
        zone->seen >> RANK_SHIFT == ZONE_ANCHORS || flags->zone_rounds > MAX_ZONE_ROUNDS;
    if (is_stuck) {
        ATOMIC_ADD(&flags->stuck, 1U);
    }
    ATOMIC_MAX(&flags->place, (unsigned)slot | (is_stuck ? STUCK_SLOT_BIT : 0));
    clear_sums(zone->sums[ZONE_SLIDES]);
    clear_sums(zone->sums[ZONE_ANCHORS]);
    zone->leader = slot;
    zone->is_joined = zone->seen = 0;
}

/* Does what a phase does to a part of the members. */
INLINE void update_members(const Buffers *buffers, Work work, Chunk part, int phase)
{
    int scene = part.cloth;
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    GLOBAL ContactFlags *flags = buffers->contact_flags + scene;
    int members = phase != PHASE_PINCH ? (int)flags->members : 0;
    FOR_PART (i, members, part) {
        int slot = buffers->impact_zones[bvh->first_slot + i].roll;
        if (phase == PHASE_SUM) {
            sum_member(buffers, work, scene, slot);
        } else if (phase == PHASE_MOVE) {
            move_member(buffers, work, scene, slot);
        } else if (phase == PHASE_FIT_LEAVES) {
            clear_sums(buffers->impact_zones[slot].sums[ZONE_FREE]);
            clear_sums(buffers->impact_zones[slot].sums[ZONE_SUPPORTED]);
            buffers->impact_zones[slot].size = 0;
        } else {
            dissolve_member(buffers, scene, slot);
        }
    }
    if (part.first == 0 && ITEM == 0 && phase == PHASE_PINCH) {
        flags->member_substeps += flags->members;
        pinch_impact_zones(buffers, work, scene,
                           buffers->scene_ints[scene].may_pinch != 0 ? (int)flags->members : 0);
    }
}

/* PoCL copies all that follows a conditional barrier, so these are kept to separate branches. */
INLINE void run_phase(const Buffers *buffers, Work work, Chunk part, int phase, LOCAL Real *scratch)
{
    GLOBAL const Bvh *bvh = buffers->bvhs + part.cloth;
    switch (phase) {
    case PHASE_FIT_LEAVES:
        update_members(buffers, work, part, phase);
        for (int i = part.first * MAX_LANES; i < bvh->patch_count; i += part.count * MAX_LANES) {
            fit_marked_leaves(buffers, bvh->first_patch + i, scratch);
        }
        break;
    case PHASE_FIT_BRANCHES:
        if (part.first == 0 && ITEM == 0) {
            buffers->contact_flags[part.cloth].near_count = 0;
        }
        fit_branches(buffers, bvh, 1, part.first == 0 ? bvh->levels : 0);
        break;
    case PHASE_FIND_CHANGES:
        find_changed_patches(buffers, work, part, scratch);
        break;
    case PHASE_CCD:
        ccd_changed_patches(buffers, work, part, scratch);
        break;
    default:
        update_members(buffers, work, part, phase);
    }
}

/* Takes the next ticket, waits for its turn, and writes its phase, its part and its round. */
INLINE void take_zone_turn(const Buffers *buffers, int scene, int parts, LOCAL int *turn)
{
    int ticket = take_ticket(buffers->zone_tickets + scene);
    int step = ticket / parts;
    await_tickets(buffers->zone_tickets + scene, step * parts);
    int rounds = (int)ATOMIC_READ(&buffers->contact_flags[scene].zone_rounds);
    int after = step - ROUND_PHASES * (rounds < MAX_ZONE_ROUNDS ? rounds : MAX_ZONE_ROUNDS);
    turn[0] = after < 0 ? step % ROUND_PHASES : ROUND_PHASES + after;
    turn[1] = ticket % parts;
    turn[2] = step / ROUND_PHASES + 1;
}

/* A chunk is a part of a scene's work. Each phase has a ticket for each part, and so does the end.
 */
KERNEL(move_impact_zones)
{
    Chunk part = buffers->chunks[work.task];
    GLOBAL ContactFlags *flags = buffers->contact_flags + part.cloth;
    LOCAL int *turn = (LOCAL int *)scratch;
    if (ITEM == 0) {
        if (part.first == 0) {
            flags->is_stale = 0;
        }
        turn[0] = PHASE_END;
        if (ATOMIC_READ(&flags->zone_rounds) > 0) {
            take_zone_turn(buffers, part.cloth, part.count, turn);
        }
    }
    for (;;) {
        GLOBAL_BARRIER();
        int phase = turn[0];
        if (phase == PHASE_END) {
            return;
        }
        part.first = turn[1];
        work.round = turn[2];
        run_phase(buffers, work, part, phase, scratch + ZONE_TICKET_WORDS);
        GLOBAL_BARRIER();
        if (ITEM == 0) {
            finish_ticket(buffers->zone_tickets + part.cloth);
            take_zone_turn(buffers, part.cloth, part.count, turn);
        }
    }
}
