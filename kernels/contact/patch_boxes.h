/* Swept boxes of patch features for the mid phase, from one step back to one step ahead. They are
 * oriented with the own patch and move with it, so they stay thin at any angle and speed. */
#pragma once

#include "kernels/contact/patch_view.h"

/* No axis is longer than 1. Those of a crumpled patch may be shorter, which only widens boxes. */
typedef struct Frame {
    Vec3 axes[3];
    Vec3 origin;
    Vec3 drift;
} Frame;

INLINE void frame_patch(const Buffers *buffers, const PatchView *view, Vec3 normal, Frame *frame)
{
    Box steps = box_in(view->leaf, NODE_STEP);
    frame->axes[0] = normalize3(line_across(buffers, view, 0));
    frame->axes[1] = normalize3(normal);
    frame->axes[2] = flush_tiny3(cross3(frame->axes[0], frame->axes[1]));
    frame->origin = box_in(view->leaf, NODE_CURRENT).low;
    frame->drift = scale(add(steps.low, steps.high), splat(REAL(0.5)));
}

INLINE Vec3 in_frame(const Frame *frame, Vec3 v)
{
    return vec3(dot3(frame->axes[0], v), dot3(frame->axes[1], v), dot3(frame->axes[2], v));
}

INLINE Box vertex_box(const Frame *frame, Vec3 position, Vec3 step)
{
    Vec3 middle = in_frame(frame, sub(position, frame->origin));
    return box_widened(box_of(middle, middle), vabs3(in_frame(frame, sub(step, frame->drift))));
}

/* A patch's boxes in a frame. The CPU shape keeps those of its vertices in tables. */
typedef struct PatchBoxes {
    Real planes[6][VIEW_TABLE];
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

INLINE void box_patch(const Buffers *buffers, const PatchView *view, const Frame *frame,
                      PatchBoxes *boxed)
{
    boxed->view = view;
    boxed->frame = frame;
    Box whole = box_grown(box_of(zero3(), zero3()), splat(-FAR_AWAY));
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Box box = vertex_box(frame, vertex_traces(buffers, view, first, TRACE_POSITION),
                             vertex_traces(buffers, view, first, TRACE_STEP));
        whole = box_union(whole, box);
        if (!GPU_SHAPE) {
            store_box(boxed->planes[0] + first, VIEW_TABLE, box);
        }
    }
    boxed->whole = box_of_lanes(whole);
}

INLINE Box corner_box(const Buffers *buffers, const PatchBoxes *boxed, Ints features, int corner)
{
    if (GPU_SHAPE) {
        return vertex_box(boxed->frame,
                          corner_trace(buffers, boxed->view, features, corner, TRACE_POSITION),
                          corner_trace(buffers, boxed->view, features, corner, TRACE_STEP));
    }
    Lane lanes[6];
    UNROLL
    for (int plane = 0; plane < 6; ++plane) {
        lanes[plane] = lookup(boxed->planes[plane], corner_of(features, corner));
    }
    return box_of(vec3(lanes[0], lanes[1], lanes[2]), vec3(lanes[3], lanes[4], lanes[5]));
}

/* A feature of kind k has k + 1 corners. */
INLINE Box feature_boxes(const Buffers *buffers, const PatchBoxes *boxed, int kind, Ints features)
{
    Box box = corner_box(buffers, boxed, features, 0);
    UNROLL
    for (int corner = 1; corner <= kind; ++corner) {
        box = box_union(box, corner_box(buffers, boxed, features, corner));
    }
    return box;
}

/* Cohen-Sutherland outcodes: for each vertex, a bit for each face of a box that it lies beyond. A
 * feature whose corners share a bit misses the box. One more bit marks the vertices not in
 * `wanted`. Only the CPU shape gains by them. */
typedef struct Outcodes {
    int codes[VIEW_TABLE];
} Outcodes;

INLINE void find_outcodes(const PatchBoxes *boxed, Lane grown, Box box, int wanted,
                          Outcodes *outcodes)
{
    const Lane sides[6] = {box.high.x, box.high.y, box.high.z, box.low.x, box.low.y, box.low.z};
    for (int first = 0; !GPU_SHAPE && first < PATCH_VERTICES; first += LANES) {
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

/* The features of one kind that pass the outcode test; in the GPU shape, all of them. */
typedef struct Selection {
    int features[GPU_SHAPE ? 1 : PATCH_EDGES + LANES];
    int count;
} Selection;

INLINE void select_features(const PatchView *view, int kind, const Outcodes *outcodes,
                            Selection *selection)
{
    int count = GPU_SHAPE ? view->shape->counts[kind] : 0;
    int capacity = kind == FEATURE_EDGE ? PATCH_EDGES : PATCH_TRIANGLES;
    UNROLL_FOR_SIMD
    for (int i = 0; !GPU_SHAPE && i < capacity; i += LANES) {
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
INLINE Ints selected(const PatchView *view, int kind, const Selection *selection, int first)
{
    return GPU_SHAPE ? features_at(view, kind, first)
                     : vselect_ints(ints_from(first) < selection->count,
                                    ints_of(selection->features + first), splat_int(0));
}
