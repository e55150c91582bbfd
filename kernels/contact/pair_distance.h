/* Where the two sides of a contact pair are nearest. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"
#include "kernels/math/records.h"

/* Two edges touch at this share of the thickness. Between flat layers, which would have five such
 * contact pairs for each vertex, the vertices then bear the load alone. */
#define EDGE_THICKNESS REAL(0.75)
/* No contact pair is let nearer than this share of its thickness. */
#define CCD_MIN_GAP REAL(0.1)
/* m. A contact pair that is nearer than this has no direction. */
#define MIN_DISTANCE REAL(1e-7)

/* The way from the second side to the first is offset - s * sides[0] - t * sides[1], where s and t
 * are from 0 to 1, and for a triangle add up to 1 at most. */
typedef struct Span {
    Vec3 offset;
    Vec3 sides[2];
    Mask is_edges;
} Span;

INLINE Span span_of(Vec3 a, Vec3 b, Vec3 c, Vec3 d, Mask is_edges)
{
    Span span = {sub(a, b), {vselect3(is_edges, sub(a, c), sub(c, b)), sub(d, b)}, is_edges};
    return span;
}

INLINE Span span_ahead(Span span, Span change, Lane time)
{
    Span ahead = {add_scaled(span.offset, change.offset, time),
                  {add_scaled(span.sides[0], change.sides[0], time),
                   add_scaled(span.sides[1], change.sides[1], time)},
                  span.is_edges};
    return ahead;
}

typedef struct ClosestPoints {
    Lane s;
    Lane t;
    Vec3 delta;
} ClosestPoints;

INLINE Lane clamp01(Lane x)
{
    return vmin(vmax(x, splat(0)), splat(1));
}

/* Each step takes the foot on one side from the last point on the other. They go by products that
 * are found side by side, since a processor would spend longer waiting than working. */
INLINE ClosestPoints closest_points(Span span)
{
    Vec3 normal = cross3(span.sides[0], span.sides[1]);
    Lane scaled = dot3(cross3(span.offset, span.sides[1]), normal);
    Lane feet[2];
    Lane slants[2];
    UNROLL
    for (int k = 0; k < 2; ++k) {
        Lane per_square = inverse(square(span.sides[k]));
        feet[k] = dot3(span.offset, span.sides[k]) * per_square;
        slants[k] = dot3(span.sides[0], span.sides[1]) * per_square;
    }
    Vec3 third = sub(span.sides[1], span.sides[0]);
    Lane along = clamp01(dot3(sub(span.offset, span.sides[0]), third) * inverse(square(third)));
    Lane s = clamp01(or_zero(scaled > TINY, scaled) * inverse(square(normal)));
    Lane t = clamp01(vfma(-s, slants[1], feet[1]));
    s = clamp01(vfma(-t, slants[0], feet[0]));
    /* That was for the parallelogram. Where it misses a triangle, the third edge is nearest. */
    Mask is_beyond = s + t > vselect(span.is_edges, splat(3), splat(1));
    s = vselect(is_beyond, 1 - along, s);
    t = vselect(is_beyond, along, t);
    ClosestPoints closest = {
        flush_tiny(s), flush_tiny(t),
        flush_tiny3(sub_scaled(sub_scaled(span.offset, span.sides[0], s), span.sides[1], t))};
    return closest;
}

/* How far a span's corners are along a direction. An edge's fourth is a triangle's first again. */
INLINE void span_heights(Span span, Vec3 direction, Lane *heights)
{
    Lane second = dot3(span.sides[1], direction);
    heights[0] = dot3(span.offset, direction);
    heights[1] = heights[0] - dot3(span.sides[0], direction);
    heights[2] = heights[0] - second;
    heights[3] = vselect(span.is_edges, heights[1] - second, heights[0]);
}

/* The sides are at least this far apart from a step ago to a step ahead, since the planes across
 * `way` are. So sides that only slide past each other count as no nearer than they are. It is
 * times the length of `way`. */
INLINE Lane swept_separation(Span span, Span step, Vec3 delta)
{
    Lane heights[4];
    Lane changes[4];
    span_heights(span, delta, heights);
    span_heights(step, delta, changes);
    return vmin(vmin(heights[0] - vabs(changes[0]), heights[1] - vabs(changes[1])),
                vmin(heights[2] - vabs(changes[2]), heights[3] - vabs(changes[3])));
}

/* The multiples of a contact pair's four points that add up to the way. */
INLINE void weights_of(ClosestPoints closest, Mask is_edges, Lane *weights)
{
    weights[0] = 1 - or_zero(is_edges, closest.s);
    weights[1] = vmin((closest.t - 1) + vselect(is_edges, splat(0), closest.s), splat(0));
    weights[2] = vselect(is_edges, closest.s, -closest.s);
    weights[3] = -closest.t;
}

/* Contact pairs that are waiting to fill the lanes, by their places in the buffers. */
typedef struct PairQueue {
    int indices[2 * LANES];
    int count;
} PairQueue;

/* Adds those from `first` on whose lanes are set, within `count`. */
INLINE void enqueue(PairQueue *queue, int first, int count, Mask wanted)
{
    unsigned bits = lane_bits(wanted & (ints_from(0) < count));
    compress_ints(queue->indices + queue->count, ints_from(first), bits);
    queue->count += bit_count(bits);
}

/* Lanes past the last contact pair repeat the first. */
typedef struct ContactPairs {
    Indices indices;
    int count;
    Indices slots[4];
    Mask exists;
    Mask is_edges;
    Lane full_thickness;
    Lane thickness; /* now */
    Lane friction;
    Lane rounding; /* Distances count from this far out. */
} ContactPairs;

INLINE Lane grown_thickness(const Buffers *buffers, Work work, int scene, Lane thickness,
                            Lane start)
{
    /* The head start lifts a cloth that lies right on a mesh collider before it can fall in. */
    Real age = cloth_age(buffers, work, scene) + 3;
    return vmin(thickness, start + age * buffers->bvh_reals[scene].swell);
}

/* Records of four integers, which go through the lanes as bits. */
INLINE void load_int_records(GLOBAL const int *records, Indices indices, Indices *fields)
{
#if defined(SIMD) || defined(OPENCL_AVX512) || defined(HAS_AVX2)
    Record r = load_global_records((GLOBAL const Real *)records, indices);
    fields[0] = indices_of(as_ints(r.v.x));
    fields[1] = indices_of(as_ints(r.v.y));
    fields[2] = indices_of(as_ints(r.v.z));
    fields[3] = indices_of(as_ints(r.w));
#else
    for (int i = 0; i < 4 * LANES; ++i) {
        fields[i % 4].at[i / 4] = records[4 * indices.at[i / 4] + i % 4];
    }
#endif
}

INLINE ContactPairs dequeue(const Buffers *buffers, Work work, int scene, PairQueue *queue)
{
    ContactPairs pairs;
    pairs.count = queue->count < LANES ? queue->count : LANES;
    pairs.exists = ints_from(0) < pairs.count;
    pairs.indices = indices_of(
        vselect_ints(pairs.exists, ints_of(queue->indices), splat_int(queue->indices[0])));
    queue->count -= pairs.count;
    store_ints(queue->indices, ints_of(queue->indices + LANES));
    load_int_records((GLOBAL const int *)buffers->contact_pairs, pairs.indices, pairs.slots);
    Record reals = load_global_records((GLOBAL const Real *)buffers->pair_reals, pairs.indices);
    pairs.is_edges = reals.w >= 0;
    pairs.rounding = vabs(reals.w);
    pairs.full_thickness = reals.v.x;
    pairs.thickness = grown_thickness(buffers, work, scene, reals.v.x, reals.v.y);
    pairs.friction = reals.v.z;
    return pairs;
}
