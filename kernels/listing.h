/* Listing the couples between two patches that are near to touching. */
#ifndef BAIZE_KERNELS_LISTING_H
#define BAIZE_KERNELS_LISTING_H

#include "couple.h"
#include "quilt.h"

/* Within a cloth, a thickness is at most this share of the way between the two sides at the start,
 * or of their tapered ways to a seam. So a thick, flat cloth does not push against itself. */
#define REST_SHARE REAL(0.6)

/* A patch, ready to be read. In the CPU shape its vertices have been copied to local memory. */
typedef struct Side {
    Patch patch;
    PatchReals reals;
    GLOBAL const PatchShape *shape;
    GLOBAL const int *slots; /* MAX_LANES apart */
    LOCAL Real *copies;
} Side;

INLINE Side side_of(const Buffers *buffers, Work work, int p, LOCAL Real *copies)
{
    Side side = {buffers->patches[p], buffers->patch_reals[p],
                 buffers->patch_shapes + buffers->patches[p].shape,
                 buffers->patch_slots + PATCH_AT(p, 0), copies};
    for (int v = 0; !GPU_SHAPE && v < side.shape->vertex_count; ++v) {
        for (int axis = 0; axis < 3; ++axis) {
            copies[4 * v + axis] =
                buffers->position[axis * work.stride + side.slots[v * MAX_LANES]];
        }
    }
    return side;
}

INLINE int corner_of(unsigned feature, int corner)
{
    return (int)(feature >> 8 * corner & 0xFF);
}

INLINE int slot_of(const Side *side, unsigned feature, int corner)
{
    return side->slots[corner_of(feature, corner) * MAX_LANES];
}

/* In every lane. */
INLINE Vec3 corner_position(const Buffers *buffers, Work work, const Side *side, unsigned feature,
                            int corner)
{
    if (GPU_SHAPE) {
        return load3(buffers->position + slot_of(side, feature, corner), work.stride);
    }
    LOCAL const Real *xyz = side->copies + 4 * corner_of(feature, corner);
    return vec3(spread(xyz[0]), spread(xyz[1]), spread(xyz[2]));
}

/* Some features of one kind. Those past the last are the patch's first vertex. */
typedef struct Row {
    Vec3 corners[3];
    Box box;
    Record skins[3];
    Mask exists;
    GLOBAL const unsigned *features;
    bool has_skins; /* They are fetched only when needed. */
} Row;

INLINE Row row_of(const Buffers *buffers, Work work, const Side *side, int kind, int first)
{
    Row row;
    row.has_skins = false;
    row.features = side->shape->features[kind] + first;
    row.exists = lane_numbers() < (Real)(side->shape->counts[kind] - first);
    UNROLL
    for (int corner = 0; corner < 3; ++corner) {
        Indices vertices;
        for (int lane = 0; lane < LANES; ++lane) {
            vertices.at[lane] = corner_of(row.features[lane], corner);
        }
        row.corners[corner] = corner > kind ? row.corners[corner > 0 ? corner - 1 : 0]
                              : GPU_SHAPE
                                  ? corner_position(buffers, work, side, row.features[0], corner)
                                  : load_records(side->copies, vertices).v;
    }
    row.box =
        box_with(box_with(box_of(row.corners[0], row.corners[0]), row.corners[1]), row.corners[2]);
    return row;
}

INLINE Vec3 normal_of(Vec3 a, Vec3 b, Vec3 c)
{
    return settle3(cross3(sub(b, a), sub(c, a)));
}

/* Whether no triangle is squashed, or turned more than 60 degrees from the axis. */
APART bool lies_flat(const Buffers *buffers, Work work, const Side *side, Vec3 axis)
{
    bool flat = true;
    for (int i = 0; flat && i < side->shape->counts[FEATURE_TRIANGLE]; i += LANES) {
        Row row = row_of(buffers, work, side, FEATURE_TRIANGLE, i);
        Vec3 normal = normal_of(row.corners[0], row.corners[1], row.corners[2]);
        Lane size = most(root(square(normal)), spread(side->reals.least_normal));
        flat = !any_lane(row.exists & (2 * dot3(normal, axis) <= size));
    }
    return flat;
}

INLINE bool are_joined(const Side *a, const Side *b)
{
    int others[PATCH_VERTICES];
    for (int v = 0; v < PATCH_VERTICES; ++v) {
        others[v] = b->slots[v * MAX_LANES];
    }
    int shared = 0;
    for (int own = 0; shared == 0 && own < a->shape->vertex_count; ++own) {
        int slot = a->slots[own * MAX_LANES];
        for (int v = 0; v < PATCH_VERTICES; ++v) {
            shared |= others[v] == slot;
        }
    }
    return shared != 0;
}

/* Whether a couple's cloth was inside its hull's solid before the substep: behind the faces
 * that have the nearest part of the hull. It is let out freely, so that cloth which has been
 * pinched into a body does not stay there. */
APART bool is_sunk(const Buffers *buffers, Work work, const Couple *couple, bool is_edges,
                   bool hull_is_first, int facing)
{
    GLOBAL const Real *planes = is_relisting(work) ? buffers->position : buffers->before;
    Vec3 points[4];
    for (int k = 0; k < 4; ++k) {
        points[k] = spread3_planes(planes + couple->slots[k], work.stride);
    }
    Mask edges = spread(is_edges ? 1 : 0) > 0;
    Nearest nearest = nearest_of(span_of(points[0], points[1], points[2], points[3], edges));
    Lane weights[4];
    weights_of(nearest, edges, weights);
    int part[3] = {0, 0, 0};
    int count = 0;
    for (int k = 0; k < 4; ++k) {
        if (any_lane((hull_is_first ? weights[k] : -weights[k]) > REAL(1e-5))) {
            part[count++] = couple->slots[k];
        }
    }
    if (count == 0 || any_lane(square(nearest.way) < NO_DISTANCE * NO_DISTANCE)) {
        return false;
    }
    Vec3 out = scale(nearest.way,
                     inverse_root(square(nearest.way)) * (Real)(hull_is_first ? -facing : facing));
    Lane highest = spread(-1);
    Lane lowest = spread(1);
    WedgeRange range = buffers->wedge_ranges[part[0]];
    for (int w = range.first; any_lane(highest < REAL(0.5)) && w < range.end; ++w) {
        Wedge wedge = buffers->wedges[w];
        bool has_part = true;
        for (int k = 1; k < count; ++k) {
            has_part = has_part && (part[k] == wedge.slots[0] || part[k] == wedge.slots[1]);
        }
        if (has_part) {
            Vec3 normal = normal_of(spread3_planes(planes + wedge.own, work.stride),
                                    spread3_planes(planes + wedge.slots[0], work.stride),
                                    spread3_planes(planes + wedge.slots[1], work.stride));
            Lane cosine = dot3(normal, out) * inverse_root(square(normal));
            highest = most(highest, cosine);
            lowest = least(lowest, cosine);
        }
    }
    return any_lane((highest < REAL(0.5)) & (highest + lowest < REAL(-0.3)));
}

/* The vertices or edges of one patch, against the triangles or edges of another or the same. */
typedef struct Listing {
    const Side *source;
    const Side *target;
    bool is_edges;
    Real thickness;
    Real margin;
    Real moved;
    bool start_apart; /* so far that no couple of theirs is any thinner */
    GLOBAL PatchList *list;
} Listing;

/* The thickness of a source with each of a row, and what it starts from; 0 if they never touch. */
INLINE Lane thickness_of(const Buffers *buffers, const Listing *listing, unsigned source, Row *row,
                         Lane *start)
{
    Lane thickness = *start = spread(listing->thickness);
    if (listing->start_apart) {
        return thickness;
    }
    for (int k = 0; !row->has_skins && k < 3; ++k) {
        Indices slots;
        for (int lane = 0; lane < LANES; ++lane) {
            slots.at[lane] = slot_of(listing->target, row->features[lane], k);
        }
        row->skins[k] = load_global_records(buffers->skins, slots);
    }
    row->has_skins = true;
    Record skins[2];
    UNROLL
    for (int k = 0; k < 2; ++k) {
        GLOBAL const Real *skin = buffers->skins + 4 * slot_of(listing->source, source, k);
        skins[k] = record(spread3(skin), spread(skin[3]));
    }

    Mask is_edges = spread(listing->is_edges ? 1 : 0) > 0;
    *start = root(square(nearest_of(span_of(skins[0].v, row->skins[0].v,
                                            choose3(is_edges, skins[1].v, row->skins[1].v),
                                            row->skins[2].v, is_edges))
                             .way));
    if (listing->source->patch.is_hull + listing->target->patch.is_hull != 0) {
        return thickness;
    }
    Lane round = least(skins[0].w, skins[1].w) +
                 least(least(row->skins[0].w, row->skins[1].w), row->skins[2].w);
    if (listing->source->patch.cloth == listing->target->patch.cloth) {
        round = least(round, *start);
    }
    return or_zero(least(round, *start) > 10 * NO_DISTANCE, least(thickness, round * REST_SHARE));
}

INLINE void add_couple(const Buffers *buffers, Work work, const Listing *listing, unsigned source,
                       unsigned target, const Numbers *numbers, int lane)
{
    Patch from = listing->source->patch;
    Patch to = listing->target->patch;
    Couple couple = {{slot_of(listing->source, source, 0), slot_of(listing->target, target, 0),
                      listing->is_edges ? slot_of(listing->source, source, 1)
                                        : slot_of(listing->target, target, 1),
                      slot_of(listing->target, target, 2)}};
    if (from.facing + to.facing != 0 && is_sunk(buffers, work, &couple, listing->is_edges,
                                                from.is_hull != 0, from.facing + to.facing)) {
        return;
    }
    int place = (int)add_to_own((GLOBAL unsigned *)&listing->list->count, 1);
    if (place < listing->list->room) {
        place += listing->list->first;
        CoupleReals reals = {numbers[0].at[lane], numbers[1].at[lane],
                             buffers->cloth_reals[from.cloth].grip *
                                 buffers->cloth_reals[to.cloth].grip,
                             listing->is_edges ? 1 : 0};
        buffers->couples[place] = couple;
        buffers->couple_reals[place] = reals;
        buffers->couple_gaps[GAP_AT(place, GAP_LEAST)] = numbers[2].at[lane];
        buffers->couple_gaps[GAP_AT(place, GAP_CUSHION)] = numbers[3].at[lane];
    }
}

INLINE Mask is_elsewhere(Vec3 a, Vec3 b)
{
    return length_bound(sub(a, b)) > 0;
}

INLINE void list_in_row(const Buffers *buffers, Work work, const Listing *listing, unsigned source,
                        Row *row, Mask wanted)
{
    Vec3 a = corner_position(buffers, work, listing->source, source, 0);
    Vec3 b = corner_position(buffers, work, listing->source, source, 1);
    Real range = listing->thickness + listing->margin;
    wanted = wanted & boxes_meet(box_grown(box_with(box_of(a, a), b), spread(range)), row->box);
    /* Corners that are one particle are in one place. */
    for (int k = 0; !listing->start_apart && k < 3; ++k) {
        wanted = wanted & is_elsewhere(a, row->corners[k]) & is_elsewhere(b, row->corners[k]);
    }
    if (!any_lane(wanted)) {
        return;
    }
    Mask is_edges = spread(listing->is_edges ? 1 : 0) > 0;
    Lane squared =
        square(nearest_of(span_of(a, row->corners[0], choose3(is_edges, b, row->corners[1]),
                                  row->corners[2], is_edges))
                   .way);

    unsigned bits = lane_bits(wanted & (squared < range * range));
    if (bits == 0) {
        return;
    }
    Lane start = spread(0);
    Lane thickness = thickness_of(buffers, listing, source, row, &start);
    Lane gap = root(squared) - thickness;
    Lane core = swollen(buffers, work, listing->source->patch.scene, thickness, start) * CORE_SHARE;
    const Lane values[4] = {thickness, start, gap - listing->moved, thickness - 2 * core};
    Numbers numbers[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store_private(numbers[k].at, settle(values[k]));
    }
    FOR_BITS (lane, bits & lane_bits((thickness > 0) & (gap < listing->margin))) {
        add_couple(buffers, work, listing, source, row->features[lane], numbers, lane);
    }
}

/* A work-group shares the targets. */
APART void list_features(const Buffers *buffers, Work work, const Listing *listing)
{
    int kinds[2] = {listing->is_edges ? FEATURE_EDGE : FEATURE_VERTEX,
                    listing->is_edges ? FEATURE_EDGE : FEATURE_TRIANGLE};
    /* A leaf has its own patch's reach in it already. */
    Box boxes[2];
    for (int k = 0; k < 2; ++k) {
        const Side *other = k == 0 ? listing->target : listing->source;
        boxes[k] = box_grown(leaf_box(buffers, other->patch, NODE_PLACE),
                             spread(listing->thickness + listing->margin - other->reals.reach));
    }
    unsigned sources[PATCH_EDGES / 32] = {0};
    for (int i = 0; i < listing->source->shape->counts[kinds[0]]; i += LANES) {
        Row row = row_of(buffers, work, listing->source, kinds[0], i);
        sources[i / 32] |= lane_bits(row.exists & boxes_meet(row.box, boxes[0])) << i % 32;
    }
    bool is_mutual =
        listing->is_edges && listing->source->patch.leaf == listing->target->patch.leaf;
    FOR_LANES (i, (sources[0] | sources[1]) != 0 ? listing->target->shape->counts[kinds[1]] : 0) {
        Row row = row_of(buffers, work, listing->target, kinds[1], i);
        Mask wanted = row.exists & boxes_meet(row.box, boxes[1]);
        for (int word = 0; word < PATCH_EDGES / 32 && any_lane(wanted); ++word) {
            FOR_BITS (bit, sources[word]) {
                int source = 32 * word + bit;
                list_in_row(buffers, work, listing,
                            listing->source->shape->features[kinds[0]][source], &row,
                            wanted & (lane_numbers() > (Real)(is_mutual ? source - i : -1)));
            }
        }
    }
}

INLINE void list_between(const Buffers *buffers, Work work, const Side *own, const Side *other,
                         int p)
{
    Real thickness =
        other->patch.is_hull != 0 ? own->reals.reach : own->reals.radius + other->reals.radius;
    Real apart = own->reals.extent + other->reals.extent + 2 * thickness;
    Real squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Real way = own->reals.middle[axis] - other->reals.middle[axis];
        squared += way * way;
    }
    /* Edges with edges, its vertices with the other's triangles, and the reverse. */
    for (int turn = 0; turn < (own->patch.leaf == other->patch.leaf ? 2 : 3); ++turn) {
        Listing listing = {turn < 2 ? own : other,
                           turn < 2 ? other : own,
                           turn == 0,
                           turn == 0 ? thickness * EDGE_SHARE : thickness,
                           buffers->patch_watches[p].margin,
                           buffers->patch_watches[p].spread,
                           squared > apart * apart,
                           buffers->patch_lists + p};
        list_features(buffers, work, &listing);
    }
}

#endif
