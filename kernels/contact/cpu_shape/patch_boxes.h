/* The CPU shape's tables of the boxes of a patch's features, for its mid phase. */
#pragma once

#include "kernels/contact/patch_frame.h"

/* With AVX2 a table lookup takes four permutations, so it is faster to load boxes whole. */
#if defined(SIMD) && LANES == 8
#define GATHERS_BOXES
#endif

/* The boxes of a patch's vertices in a frame. */
typedef struct PatchBoxes {
    Real planes[6][TABLE_SIZE];
#ifdef GATHERS_BOXES
    Real records[TABLE_SIZE][8]; /* the same boxes: a record for the low corner, then the high */
#endif
    Box whole;
    const PatchView *view;
    const Frame *frame;
} PatchBoxes;

INLINE void store_box(Real *planes, int apart, Box box)
{
    const Lane lanes[6] = {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    UNROLL
    for (int plane = 0; plane < 6; ++plane) {
        store_private(planes + plane * apart, lanes[plane]);
    }
}

INLINE Vec3 vertex_traces(const PatchView *view, int first, int which)
{
    return vec3(load_private(view->traces[which][0] + first),
                load_private(view->traces[which][1] + first),
                load_private(view->traces[which][2] + first));
}

INLINE void box_patch(const PatchView *view, const Frame *frame, PatchBoxes *boxed)
{
    boxed->view = view;
    boxed->frame = frame;
    Box whole = box_grown(box_of(zero3(), zero3()), splat(-FAR_AWAY));
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Box box = vertex_box(frame, vertex_traces(view, first, TRACE_POSITION),
                             vertex_traces(view, first, TRACE_STEP));
        whole = box_union(whole, box);
        store_box(boxed->planes[0] + first, TABLE_SIZE, box);
#ifdef GATHERS_BOXES
        store_paired_records(boxed->records[first], counting_from(0), record(box.low, splat(0)));
        store_paired_records(boxed->records[first] + 4, counting_from(0),
                             record(box.high, splat(0)));
#endif
    }
    boxed->whole = box_of_lanes(whole);
}

#ifdef GATHERS_BOXES

/* Joins the corners' boxes before it transposes them. */
INLINE Box feature_boxes(const PatchBoxes *boxed, int kind, Ints features)
{
    const Indices packed = indices_of(features);
    Lane lows[4];
    Lane highs[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        UNROLL
        for (int corner = 0; corner <= kind; ++corner) {
            const Real *first = boxed->records[packed.at[k] >> 8 * corner & (PATCH_VERTICES - 1)];
            const Real *second =
                boxed->records[packed.at[k + 4] >> 8 * corner & (PATCH_VERTICES - 1)];
            Lane low = _mm256_loadu2_m128(second, first);
            Lane high = _mm256_loadu2_m128(second + 4, first + 4);
            lows[k] = corner == 0 ? low : vmin(lows[k], low);
            highs[k] = corner == 0 ? high : vmax(highs[k], high);
        }
    }
    transpose(lows);
    transpose(highs);
    return box_of(vec3(lows[0], lows[1], lows[2]), vec3(highs[0], highs[1], highs[2]));
}

#else

INLINE Box corner_box(const PatchBoxes *boxed, Ints features, int corner)
{
    Lane lanes[6];
    UNROLL
    for (int plane = 0; plane < 6; ++plane) {
        lanes[plane] = lookup(boxed->planes[plane], corner_of(features, corner));
    }
    return box_of(vec3(lanes[0], lanes[1], lanes[2]), vec3(lanes[3], lanes[4], lanes[5]));
}

/* A feature of kind k has k + 1 corners. */
INLINE Box feature_boxes(const PatchBoxes *boxed, int kind, Ints features)
{
    Box box = corner_box(boxed, features, 0);
    UNROLL
    for (int corner = 1; corner <= kind; ++corner) {
        box = box_union(box, corner_box(boxed, features, corner));
    }
    return box;
}

#endif

/* Cohen-Sutherland outcodes: for each vertex, a bit for each face of a box that it lies beyond. A
 * feature whose corners share a bit misses the box. One more bit marks the vertices not in
 * `wanted`. */
typedef struct Outcodes {
    int codes[TABLE_SIZE];
} Outcodes;

INLINE void find_outcodes(const PatchBoxes *boxed, Lane grown, Box box, int wanted,
                          Outcodes *outcodes)
{
    const Lane sides[6] = {box.high.x, box.high.y, box.high.z, box.low.x, box.low.y, box.low.z};
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Ints codes = (splat_int(~wanted) >> ints_from(first) & 1) << 6;
        UNROLL
        for (int k = 0; k < 6; ++k) {
            Lane own = load_private(boxed->planes[k] + first);
            codes |= vselect_ints(k < 3 ? own - grown > sides[k] : own + grown < sides[k],
                                  splat_int(1 << k), splat_int(0));
        }
        store_ints(outcodes->codes + first, codes);
    }
}

/* The features of one kind that pass the outcode test. */
typedef struct Selection {
    int features[PATCH_EDGES + LANES];
    int count;
} Selection;

INLINE void select_features(const PatchView *view, int kind, const Outcodes *outcodes,
                            Selection *selection)
{
    int count = 0;
    int capacity = kind == FEATURE_EDGE ? PATCH_EDGES : PATCH_TRIANGLES;
    UNROLL_FOR_SIMD
    for (int i = 0; i < capacity; i += LANES) {
        Ints features = features_at(view, kind, i);
        Ints common = lookup_ints(outcodes->codes, corner_of(features, 0));
        UNROLL
        for (int corner = 1; corner <= kind; ++corner) {
            common &= lookup_ints(outcodes->codes, corner_of(features, corner));
        }
        unsigned bits = lane_bits(are_features(view, kind, i) & (common == 0));
        compress_ints(selection->features + count, features, bits);
        count += bit_count(bits);
    }
    selection->count = count;
}

/* Lanes past the last hold the patch's first vertex. */
INLINE Ints selected(const Selection *selection, int first)
{
    return vselect_ints(ints_from(first) < selection->count, ints_of(selection->features + first),
                        splat_int(0));
}
