/* The narrow phase: finds the distances of pairs of features, and lists as couples those that are
 * near to touching. The pairs wait in a queue until they fill the lanes. */
#pragma once

#include "kernels/colliders/response.h"
#include "kernels/contact/ccd.h"
#include "kernels/contact/inside_mesh_collider.h"
#include "kernels/contact/patch_view.h"

/* Within a cloth, a thickness is at most this share of the way between the two sides at the start,
 * or of their tapered ways to a seam that joins them. So a thick, flat cloth does not push against
 * itself. */
#define REST_SHARE REAL(0.6)
/* The way along a seam is tapered to this share. Within the second, of a cell, it counts as none.
 */
#define SEAM_SHARE REAL(0.1)
#define BESIDE_ON_SEAM REAL(0.3)

/* Two patches, or one with itself. */
typedef struct Listing {
    const PatchView *own;
    const PatchView *other;
    Real thickness;
    Real rounding; /* the radius round the other, if it is the core of a shape */
    Real range; /* the share of their thickness, besides the margin, within which couples count */
    Real margin;
    Real moved;
    bool is_rescue; /* They go to the guard, and not to the list. */
    bool start_apart;
    bool are_joined; /* by a seam */
    GLOBAL PatchList *list;
} Listing;

/* Pairs of features whose boxes meet. The own one has its kind in its top byte. */
#define CANDIDATE_ROOM (LANES > 1 ? 8 * LANES : 1)
typedef struct Candidates {
    int own[CANDIDATE_ROOM + LANES];
    int other[CANDIDATE_ROOM + LANES];
    int count;
} Candidates;

/* Some of them, as couples. */
typedef struct Narrowing {
    Ints own;
    Ints other;
    Mask is_edges;
    Mask is_reversed; /* The own feature is the couple's second side. */
} Narrowing;

INLINE void find_slots(const Listing *listing, const Narrowing *n, Indices *slots)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        int corner = k < 2 ? 0 : k - 1;
        Mask is_own = k == 0   ? n->is_reversed == 0
                      : k == 2 ? n->is_reversed | n->is_edges
                               : n->is_reversed;
        Ints other = k == 3 ? choose_ints(n->is_edges, n->other << 8, n->other) : n->other;
        slots[k] = indices_of(choose_ints(is_own, corner_slot(listing->own, n->own, corner),
                                          corner_slot(listing->other, other, corner)));
    }
}

/* The views' tables are quicker than the slots only where one instruction picks from them. */
INLINE Span span_of_traces(const Buffers *buffers, const Listing *listing, const Narrowing *n,
                           const Indices *slots, int which)
{
    if (LANES < 16) {
        return span_of(trace_of(buffers, slots[0], which), trace_of(buffers, slots[1], which),
                       trace_of(buffers, slots[2], which), trace_of(buffers, slots[3], which),
                       n->is_edges);
    }
    Vec3 own[3];
    Vec3 other[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        own[k] = corner_trace(buffers, listing->own, n->own, k, which);
        other[k] = corner_trace(buffers, listing->other, n->other, k, which);
    }
    return span_of(
        choose3(n->is_reversed, other[0], own[0]), choose3(n->is_reversed, own[0], other[0]),
        choose3(n->is_reversed | n->is_edges, own[1], other[1]),
        choose3(n->is_reversed, own[2], choose3(n->is_edges, other[1], other[2])), n->is_edges);
}

/* Between features that both have a stitched vertex, tapered. A plain seam is one surface, whose
 * parts touch unless they are beside each other on it. */
INLINE Lane way_along_seam(const Buffers *buffers, const Indices *slots, Mask is_edges, Real cell)
{
    Record places[4];
    Lane worst = spread(SEAM_NONE);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        places[k] = load_global_records(buffers->seam_places, slots[k]);
        worst = most(worst, places[k].w);
    }
    /* A vertex with no stitch stands at one of its own side that has. */
    Vec3 first = choose3(places[0].w > 0, places[0].v, places[2].v);
    Vec3 second =
        choose3(places[1].w > 0, places[1].v, choose3(places[3].w > 0, places[3].v, places[2].v));
    Span span = span_of(first, second,
                        choose3(places[2].w > 0, places[2].v, choose3(is_edges, first, second)),
                        choose3(places[3].w > 0, places[3].v, second), is_edges);
    Lane apart = root(square(nearest_of(span).way));
    return or_zero((worst < (Real)SEAM_KNOT) & (apart > cell * BESIDE_ON_SEAM), apart * SEAM_SHARE);
}

/* Their thickness, and what it starts from; 0 if they never touch. */
INLINE Lane thickness_of(const Buffers *buffers, const Listing *listing, const Indices *slots,
                         Mask is_edges, Lane full, Lane *start)
{
    *start = full;
    if (listing->start_apart) {
        return full;
    }
    Record skins[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        skins[k] = load_global_records(buffers->skins, slots[k]);
    }
    *start = root(
        square(nearest_of(span_of(skins[0].v, skins[1].v, skins[2].v, skins[3].v, is_edges)).way));
    if (listing->other->patch.is_hull != 0) {
        return full;
    }
    Lane round = least(skins[0].w, choose(is_edges, skins[2].w, skins[0].w)) +
                 least(least(skins[1].w, skins[3].w), choose(is_edges, skins[1].w, skins[2].w));
    round = listing->are_joined ? round : spread(FAR_AWAY);
    if (any_lane(round == 0)) {
        round = choose(round == 0,
                       way_along_seam(buffers, slots, is_edges, listing->own->reals->cell), round);
    }
    if (listing->own->patch.cloth == listing->other->patch.cloth) {
        round = least(round, *start);
    }
    return or_zero(least(round, *start) > 10 * NO_DISTANCE, least(full, round * REST_SHARE));
}

/* `values` are each lane's CoupleReals, and then its fields of couple_gaps. */
INLINE void add_couples(const Buffers *buffers, GLOBAL PatchList *list, unsigned bits,
                        const Indices *slots, const Lane *values)
{
    Numbers numbers[4 + GAP_FIELDS];
    UNROLL
    for (int k = 0; k < 4 + GAP_FIELDS; ++k) {
        store_private(numbers[k].at, settle(values[k]));
    }
    int place = (int)add_to_own((GLOBAL unsigned *)&list->count, (unsigned)bit_count(bits));
    bits = place + bit_count(bits) <= list->room ? bits : 0;
    place += list->first;
    FOR_BITS (lane, bits) {
        GLOBAL Real *reals = (GLOBAL Real *)(buffers->couple_reals + place);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            buffers->couples[place].slots[k] = slots[k].at[lane];
            reals[k] = numbers[k].at[lane];
        }
        UNROLL
        for (int k = 0; k < GAP_FIELDS; ++k) {
            buffers->couple_gaps[GAP_AT((unsigned)place, k)] = numbers[4 + k].at[lane];
        }
        ++place;
    }
}

INLINE Narrowing narrowing_of(const int *owns, const int *others, Mask exists)
{
    Ints own = choose_ints(exists, ints_of(owns), spread_int(0));
    Narrowing n = {own, choose_ints(exists, ints_of(others), spread_int(0)),
                   own >> 24 == FEATURE_EDGE, own >> 24 == FEATURE_TRIANGLE};
    return n;
}

INLINE unsigned sunk_candidates(const Buffers *buffers, Work work, const Listing *listing,
                                const Narrowing *n, const Indices *slots, unsigned bits)
{
    Lane back = spread(is_relisting(work) ? 0 : -1);
    Span span = span_ahead(span_of_traces(buffers, listing, n, slots, TRACE_PLACE),
                           span_of_traces(buffers, listing, n, slots, TRACE_STEP), back);
    Vec3 face[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        face[k] = add_scaled(corner_trace(buffers, listing->other, n->other, k, TRACE_PLACE),
                             corner_trace(buffers, listing->other, n->other, k, TRACE_STEP), back);
    }
    return sunk_couples(buffers, work, slots, span, normal_of(face[0], face[1], face[2]),
                        n->is_reversed, listing->other->patch.facing, bits);
}

/* Likewise for a proxy, whose shape tells exactly. Cloth that has only just sunk into a round one
 * is still pushed out. The way from the proxy is as it was before the step, and the proxy as it is.
 */
INLINE unsigned candidates_inside(const Buffers *buffers, Work work, const Listing *listing,
                                  const Narrowing *n, const Indices *slots)
{
    Nearest nearest = nearest_of(span_ahead(span_of_traces(buffers, listing, n, slots, TRACE_PLACE),
                                            span_of_traces(buffers, listing, n, slots, TRACE_STEP),
                                            spread(is_relisting(work) ? 0 : -1)));
    const Lane shares[2] = {or_zero(n->is_reversed == 0, choose(n->is_edges, nearest.t, nearest.s)),
                            or_zero((n->is_reversed | n->is_edges) == 0, nearest.t)};
    GLOBAL const Collider *collider =
        buffers->colliders + buffers->cloth_ints[listing->other->patch.cloth].collider;
    Vec3 first = corner_trace(buffers, listing->other, n->other, 0, TRACE_PLACE);
    Vec3 p = offset_from(point(first, zero3()), collider_center(collider));
    UNROLL
    for (int k = 0; k < 2; ++k) {
        p = add_scaled(
            p, sub(corner_trace(buffers, listing->other, n->other, k + 1, TRACE_PLACE), first),
            shares[k]);
    }
    p = settle3(add_scaled(p, nearest.way, choose(n->is_reversed, spread(-1), spread(1))));
    Lane depth = least(spread(listing->thickness), spread(listing->rounding * REAL(0.5)));
    return lane_bits(collider_surface(collider, p).gap < -most(depth, gap_noise(first)));
}

/* Likewise, those that have a particle which the hull is one of the jaws of, and has gone past. */
INLINE unsigned candidates_pinched(const Buffers *buffers, Work work, const Listing *listing,
                                   const Indices *slots)
{
    GLOBAL const ClothInts *hull = buffers->cloth_ints + listing->other->patch.cloth;
    int c = hull->collider - buffers->scene_ints[hull->scene].first_collider;
    unsigned bits = 0;
    for (int k = 0; k < 4 && hull->has_cache == 0; ++k) {
        bits |= lane_bits(are_deep_in(buffers, work, slots[k], c, 2 * listing->thickness));
    }
    return bits;
}

/* What a proxy's couples grow from. They wait for cloth that starts in the shape to get out. */
INLINE Lane proxy_start(const Listing *listing, Lane start)
{
    Real delay = listing->other->reals->delay;
    return delay > 0              ? spread(-delay)
           : listing->start_apart ? start
                                  : most(start - listing->rounding, spread(0));
}

INLINE Lane full_thickness(const Listing *listing, Mask is_edges)
{
    return choose(is_edges, spread(listing->thickness * EDGE_SHARE), spread(listing->thickness));
}

/* Empties the queue into the list. What is far is dropped first, which leaves the lanes full for
 * the dearer work on the rest. */
APART void narrow_down(const Buffers *buffers, Work work, const Listing *listing, Candidates *queue)
{
    Real separations[CANDIDATE_ROOM + LANES];
    int near = 0;
    for (int i = 0; i < queue->count; i += LANES) {
        Mask exists = ints_from(i) < queue->count;
        Narrowing n = narrowing_of(queue->own + i, queue->other + i, exists);
        Indices slots[4];
        find_slots(listing, &n, slots);
        Span span = span_of_traces(buffers, listing, &n, slots, TRACE_PLACE);
        Vec3 way = nearest_of(span).way;
        Lane separation =
            swept_separation(span, span_of_traces(buffers, listing, &n, slots, TRACE_STEP), way);
        Lane range = full_thickness(listing, n.is_edges) * listing->range + listing->margin +
                     listing->rounding;
        Lane squared = square(way);
        unsigned bits =
            lane_bits(exists & (separation * magnitude(separation) < range * range * squared));
        compress_ints(queue->own + near, n.own, bits);
        compress_ints(queue->other + near, n.other, bits);
        compress(separations + near, separation * inverse_root(squared) - listing->rounding, bits);
        near += bit_count(bits);
    }
    queue->count = 0;
    Patch own = listing->own->patch;
    Patch other = listing->other->patch;
    for (int i = 0; i < near; i += LANES) {
        Mask exists = ints_from(i) < near;
        Narrowing n = narrowing_of(queue->own + i, queue->other + i, exists);
        Indices slots[4];
        find_slots(listing, &n, slots);
        Lane start = spread(0);
        Lane thickness = thickness_of(buffers, listing, slots, n.is_edges,
                                      full_thickness(listing, n.is_edges), &start);
        Lane gap =
            settle(or_zero(exists, load_private(separations + i))) - thickness * listing->range;
        unsigned bits = lane_bits(exists & (thickness > 0) & (gap < listing->margin));
        if (other.facing != 0) {
            bits &= ~sunk_candidates(buffers, work, listing, &n, slots, bits);
        }
        if (other.is_hull != 0 && buffers->scene_ints[own.scene].may_pinch != 0) {
            bits &= ~candidates_pinched(buffers, work, listing, slots);
        }
        if (other.is_proxy != 0) {
            bits &= ~candidates_inside(buffers, work, listing, &n, slots);
            start = proxy_start(listing, start);
        }
        Lane core = swollen(buffers, work, own.scene, thickness, start) * CORE_SHARE;
        if (listing->is_rescue) {
            guard_couples(buffers, work, own.scene, slots, n.is_edges, core,
                          spread(listing->rounding), bits);
            continue;
        }
        const Lane values[4 + GAP_FIELDS] = {
            thickness,
            start,
            spread(buffers->cloth_reals[own.cloth].grip * buffers->cloth_reals[other.cloth].grip),
            choose(n.is_edges, spread(listing->rounding), spread(-listing->rounding - REAL(2e-18))),
            gap + listing->moved,
            thickness - 2 * core};
        add_couples(buffers, listing->list, bits, slots, values);
    }
}
