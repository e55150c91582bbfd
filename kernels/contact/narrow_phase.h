/* The narrow phase: lists the couples between two patches that are near to touching.
 *
 * Each feature of the one is held against a row of the other's, box against box. The pairs that
 * pass wait in a queue until they fill the lanes, and only then is their distance found. */
#ifndef BAIZE_KERNELS_CONTACT_NARROW_PHASE_H
#define BAIZE_KERNELS_CONTACT_NARROW_PHASE_H

#include "../guard.h"
#include "patch_view.h"
#include "sunk.h"

/* Within a cloth, a thickness is at most this share of the way between the two sides at the start,
 * or of their tapered ways to a seam. So a thick, flat cloth does not push against itself. */
#define REST_SHARE REAL(0.6)

/* The boxes of a patch's own features, which the CPU shape works out once for all its partners. */
typedef struct OwnBoxes {
    Real planes[FEATURE_KINDS][6][GPU_SHAPE ? 1 : PATCH_EDGES];
} OwnBoxes;

APART void find_own_boxes(const Buffers *buffers, const PatchView *view, OwnBoxes *boxes)
{
    UNROLL
    for (int kind = 0; kind < FEATURE_KINDS; ++kind) {
        for (int i = 0; !GPU_SHAPE && i < view->shape->counts[kind]; i += LANES) {
            Box box = feature_boxes(buffers, view, kind, features_at(view, kind, i));
            const Lane planes[6] = {box.low.x,  box.low.y,  box.low.z,
                                    box.high.x, box.high.y, box.high.z};
            UNROLL
            for (int plane = 0; plane < 6; ++plane) {
                store_private(boxes->planes[kind][plane] + i, planes[plane]);
            }
        }
    }
}

/* Two patches, or one with itself. */
typedef struct Listing {
    const PatchView *own;
    const OwnBoxes *own_boxes;
    const PatchView *other;
    Real thickness;
    Real range; /* the share of their thickness, besides the margin, within which couples count */
    Real margin;
    Real moved;
    bool is_rescue;   /* They go to the guard, and not to the list. */
    bool start_apart; /* so far that no couple of theirs is any thinner */
    GLOBAL PatchList *list;
} Listing;

/* From feature i on, or with `is_row` false, that one in every lane. */
INLINE Box own_box(const Buffers *buffers, const Listing *listing, int kind, int i, bool is_row)
{
    if (GPU_SHAPE) {
        return feature_boxes(buffers, listing->own, kind, features_at(listing->own, kind, i));
    }
    Lane planes[6];
    UNROLL
    for (int plane = 0; plane < 6; ++plane) {
        const Real *from = listing->own_boxes->planes[kind][plane] + i;
        planes[plane] = is_row ? load_private(from) : spread(*from);
    }
    return box_of(vec3(planes[0], planes[1], planes[2]), vec3(planes[3], planes[4], planes[5]));
}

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

INLINE Span span_of_traces(const Buffers *buffers, const Listing *listing, const Narrowing *n,
                           int which)
{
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

INLINE void find_slots(const Listing *listing, const Narrowing *n, Indices *slots)
{
    UNROLL
    for (int k = 0; k < 4; ++k) {
        int corner = k < 2 ? 0 : k - 1;
        Mask is_own = k == 0   ? n->is_reversed == 0
                      : k == 2 ? n->is_reversed | n->is_edges
                               : n->is_reversed;
        slots[k] = indices_of(
            choose_ints(is_own, corner_slot(listing->own, n->own, corner),
                        k == 3 ? choose_ints(n->is_edges, corner_slot(listing->other, n->other, 1),
                                             corner_slot(listing->other, n->other, 2))
                               : corner_slot(listing->other, n->other, corner)));
    }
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
        Couple couple = {
            {slots[0].at[lane], slots[1].at[lane], slots[2].at[lane], slots[3].at[lane]}};
        CoupleReals reals = {numbers[0].at[lane], numbers[1].at[lane], numbers[2].at[lane],
                             numbers[3].at[lane]};
        buffers->couples[place] = couple;
        buffers->couple_reals[place] = reals;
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
    Span span = span_ahead(span_of_traces(buffers, listing, n, TRACE_PLACE),
                           span_of_traces(buffers, listing, n, TRACE_STEP), back);
    Vec3 face[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        face[k] = add_scaled(corner_trace(buffers, listing->other, n->other, k, TRACE_PLACE),
                             corner_trace(buffers, listing->other, n->other, k, TRACE_STEP), back);
    }
    return sunk_couples(buffers, work, slots, span, normal_of(face[0], face[1], face[2]),
                        n->is_reversed, listing->other->patch.facing, bits);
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
        Mask exists = lane_numbers() < (Real)(queue->count - i);
        Narrowing n = narrowing_of(queue->own + i, queue->other + i, exists);
        Span span = span_of_traces(buffers, listing, &n, TRACE_PLACE);
        Lane separation = settle(swept_separation(
            span, span_of_traces(buffers, listing, &n, TRACE_STEP), nearest_of(span).way));
        unsigned bits =
            lane_bits(exists & (separation < full_thickness(listing, n.is_edges) * listing->range +
                                                 listing->margin));
        compress_ints(queue->own + near, n.own, bits);
        compress_ints(queue->other + near, n.other, bits);
        compress(separations + near, separation, bits);
        near += bit_count(bits);
    }
    queue->count = 0;
    Patch own = listing->own->patch;
    Patch other = listing->other->patch;
    for (int i = 0; i < near; i += LANES) {
        Mask exists = lane_numbers() < (Real)(near - i);
        Narrowing n = narrowing_of(queue->own + i, queue->other + i, exists);
        Indices slots[4];
        find_slots(listing, &n, slots);
        Lane start = spread(0);
        Lane thickness = thickness_of(buffers, listing, slots, n.is_edges,
                                      full_thickness(listing, n.is_edges), &start);
        Lane gap = or_zero(exists, load_private(separations + i)) - thickness * listing->range;
        unsigned bits = lane_bits(exists & (thickness > 0) & (gap < listing->margin));
        if (other.facing != 0) {
            bits &= ~sunk_candidates(buffers, work, listing, &n, slots, bits);
        }
        Lane core = swollen(buffers, work, own.scene, thickness, start) * CORE_SHARE;
        if (listing->is_rescue) {
            guard_couples(buffers, work, own.scene, slots, n.is_edges, core, bits);
            continue;
        }
        const Lane values[4 + GAP_FIELDS] = {
            thickness,
            start,
            spread(buffers->cloth_reals[own.cloth].grip * buffers->cloth_reals[other.cloth].grip),
            or_zero(n.is_edges, spread(1)),
            gap + listing->moved,
            thickness - 2 * core};
        add_couples(buffers, listing->list, bits, slots, values);
    }
}

/* Whether each of a row shares no particle with an own feature. */
INLINE Mask are_strangers(const PatchView *own, int kind, unsigned feature, const Ints *slots)
{
    Mask strangers = spread(0) == 0;
    UNROLL
    for (int corner = 0; corner <= kind; ++corner) {
        int slot = vertex_slot(own, (int)(feature >> 8 * corner & 0xFF));
        UNROLL
        for (int k = 0; k <= FEATURE_TRIANGLE - kind; ++k) {
            strangers &= slots[k] != slot;
        }
    }
    return strangers;
}

/* The own features of one kind, against those that they can touch. A work-group shares the latter.
 */
INLINE void list_kind(const Buffers *buffers, Work work, const Listing *listing, int kind,
                      bool are_neighbours, Candidates *queue)
{
    const PatchView *own = listing->own;
    const PatchView *other = listing->other;
    int other_kind = FEATURE_TRIANGLE - kind;
    Lane range =
        spread((kind == FEATURE_EDGE ? listing->thickness * EDGE_SHARE : listing->thickness) *
                   listing->range +
               listing->margin);
    Vec3 apart = add(magnitude3(sub(drift_of(own), drift_of(other))), vec3(range, range, range));
    Box whole = box_widened(drifting_box(other->leaf), apart);
    unsigned sources[PATCH_EDGES / 32] = {0};
    for (int i = 0; i < own->shape->counts[kind]; i += LANES) {
        sources[i / 32] |= lane_bits(are_features(own, kind, i) &
                                     boxes_meet(own_box(buffers, listing, kind, i, true), whole))
                           << i % 32;
    }
    bool is_mutual = kind == FEATURE_EDGE && own->patch.leaf == other->patch.leaf;
    FOR_LANES (i, (sources[0] | sources[1]) != 0 ? other->shape->counts[other_kind] : 0) {
        Ints features = features_at(other, other_kind, i);
        Box boxes = box_widened(feature_boxes(buffers, other, other_kind, features), apart);
        unsigned wanted = lane_bits(are_features(other, other_kind, i) &
                                    boxes_meet(boxes, drifting_box(own->leaf)));
        const Ints slots[3] = {corner_slot(other, features, 0), corner_slot(other, features, 1),
                               corner_slot(other, features, 2)};
        int count = queue->count;
        for (int word = 0; word < (kind == FEATURE_EDGE ? PATCH_EDGES / 32 : 1) && wanted != 0;
             ++word) {
            FOR_BITS (bit, sources[word]) {
                int source = 32 * word + bit;
                unsigned feature = own->shape->features[kind][source];
                Mask meets = boxes_meet(own_box(buffers, listing, kind, source, false), boxes);
                if (are_neighbours) {
                    meets &= are_strangers(own, kind, feature, slots) &
                             (lane_numbers() > (Real)(is_mutual ? source - i : -1));
                }
                unsigned bits = wanted & lane_bits(meets);
                store_ints(queue->own + count, spread_int((int)feature | kind << 24));
                compress_ints(queue->other + count, features, bits);
                count += bit_count(bits);
                if (count >= CANDIDATE_ROOM) {
                    queue->count = count;
                    narrow_down(buffers, work, listing, queue);
                    count = 0;
                }
            }
        }
        queue->count = count;
    }
}

/* At which patch p touches another. */
INLINE Real pair_thickness(const Buffers *buffers, int p, int is_hull,
                           GLOBAL const PatchReals *other)
{
    return is_hull != 0 ? buffers->patch_reals[p].reach
                        : buffers->patch_reals[p].radius + other->radius;
}

APART void list_between(const Buffers *buffers, Work work, const PatchView *own,
                        const OwnBoxes *own_boxes, const PatchView *other, int p, bool is_rescue)
{
    Real thickness = pair_thickness(buffers, p, other->patch.is_hull, other->reals);
    Real apart = own->reals->extent + other->reals->extent + 2 * thickness;
    Real squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Real way = own->reals->middle[axis] - other->reals->middle[axis];
        squared += way * way;
    }
    const Listing listing = {own,
                             own_boxes,
                             other,
                             thickness,
                             is_rescue ? 2 * CORE_SHARE : 1,
                             is_rescue ? 0 : buffers->patch_watches[p].margin,
                             buffers->patch_watches[p].spread,
                             is_rescue,
                             squared > apart * apart,
                             buffers->patch_lists + p};
    bool are_neighbours = !listing.start_apart && own->patch.cloth == other->patch.cloth;
    Candidates queue;
    queue.count = 0;
    list_kind(buffers, work, &listing, FEATURE_VERTEX, are_neighbours, &queue);
    list_kind(buffers, work, &listing, FEATURE_EDGE, are_neighbours, &queue);
    if (own->patch.leaf != other->patch.leaf) {
        list_kind(buffers, work, &listing, FEATURE_TRIANGLE, are_neighbours, &queue);
    }
    if (LANES > 1 && queue.count > 0) {
        narrow_down(buffers, work, &listing, &queue);
    }
}

#endif
