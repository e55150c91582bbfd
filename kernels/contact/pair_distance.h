/* Where the two sides of a couple are nearest. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"
#include "kernels/math/records.h"

/* Two edges touch at this share of the thickness. Between flat layers, which would have five such
 * couples for each vertex, the vertices then bear the load alone. */
#define EDGE_SHARE REAL(0.75)
/* No couple is let nearer than this share of its thickness. */
#define CORE_SHARE REAL(0.1)
/* m. A couple that is nearer than this has no direction. */
#define NO_DISTANCE REAL(1e-7)

/* The way from the second side to the first is offset - s * sides[0] - t * sides[1], where s and t
 * are from 0 to 1, and for a triangle add up to 1 at most. */
typedef struct Span {
    Vec3 offset;
    Vec3 sides[2];
    Mask is_edges;
} Span;

INLINE Span span_of(Vec3 a, Vec3 b, Vec3 c, Vec3 d, Mask is_edges)
{
    Span span = {sub(a, b), {choose3(is_edges, sub(a, c), sub(c, b)), sub(d, b)}, is_edges};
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

typedef struct Nearest {
    Lane s;
    Lane t;
    Vec3 way;
} Nearest;

INLINE Lane within_unit(Lane x)
{
    return least(most(x, spread(0)), spread(1));
}

/* Each step takes the foot on one side from the last point on the other. They go by products that
 * are found side by side, since a processor would spend longer waiting than working. */
INLINE Nearest nearest_of(Span span)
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
    Lane along = within_unit(dot3(sub(span.offset, span.sides[0]), third) * inverse(square(third)));
    Lane s = within_unit(or_zero(scaled > TINY, scaled) * inverse(square(normal)));
    Lane t = within_unit(fused(-s, slants[1], feet[1]));
    s = within_unit(fused(-t, slants[0], feet[0]));
    /* That was for the parallelogram. Where it misses a triangle, the third edge is nearest. */
    Mask is_beyond = s + t > choose(span.is_edges, spread(3), spread(1));
    s = choose(is_beyond, 1 - along, s);
    t = choose(is_beyond, along, t);
    Nearest nearest = {
        settle(s), settle(t),
        settle3(sub_scaled(sub_scaled(span.offset, span.sides[0], s), span.sides[1], t))};
    return nearest;
}

/* How far a span's corners are along a direction. An edge's fourth is a triangle's first again. */
INLINE void span_heights(Span span, Vec3 direction, Lane *heights)
{
    Lane second = dot3(span.sides[1], direction);
    heights[0] = dot3(span.offset, direction);
    heights[1] = heights[0] - dot3(span.sides[0], direction);
    heights[2] = heights[0] - second;
    heights[3] = choose(span.is_edges, heights[1] - second, heights[0]);
}

/* The sides are at least this far apart from a step ago to a step ahead, since the planes across
 * `way` are. So sides that only slide past each other count as no nearer than they are. It is
 * times the length of `way`. */
INLINE Lane swept_separation(Span span, Span step, Vec3 way)
{
    Lane heights[4];
    Lane changes[4];
    span_heights(span, way, heights);
    span_heights(step, way, changes);
    return least(least(heights[0] - magnitude(changes[0]), heights[1] - magnitude(changes[1])),
                 least(heights[2] - magnitude(changes[2]), heights[3] - magnitude(changes[3])));
}

/* The multiples of a couple's four points that add up to the way. */
INLINE void weights_of(Nearest nearest, Mask is_edges, Lane *weights)
{
    weights[0] = 1 - or_zero(is_edges, nearest.s);
    weights[1] = least((nearest.t - 1) + choose(is_edges, spread(0), nearest.s), spread(0));
    weights[2] = choose(is_edges, nearest.s, -nearest.s);
    weights[3] = -nearest.t;
}

/* Couples that are waiting to fill the lanes, by their places in the buffers. */
typedef struct Queue {
    int places[2 * LANES];
    int count;
} Queue;

/* Adds those from `first` on whose lanes are set, within `count`. */
INLINE void enqueue(Queue *queue, int first, int count, Mask wanted)
{
    unsigned bits = lane_bits(wanted & (ints_from(0) < count));
    compress_ints(queue->places + queue->count, ints_from(first), bits);
    queue->count += bit_count(bits);
}

/* Lanes past the last couple repeat the first. */
typedef struct Couples {
    Indices places;
    int count;
    Indices slots[4];
    Mask exists;
    Mask is_edges;
    Lane full_thickness;
    Lane thickness; /* now */
    Lane friction;
    Lane rounding; /* Distances count from this far out. */
} Couples;

INLINE Lane swollen(const Buffers *buffers, Work work, int scene, Lane thickness, Lane start)
{
    /* The head start lifts a cloth that lies right on a hull before it can fall in. */
    Real age = cloth_age(buffers, work, scene) + 3;
    return least(thickness, start + age * buffers->quilt_reals[scene].swell);
}

/* Records of four integers, which go through the lanes as bits. */
INLINE void load_int_records(GLOBAL const int *records, Indices places, Indices *fields)
{
#if defined(SIMD) || defined(OPENCL_AVX512) || defined(HAS_AVX2)
    Record r = load_global_records((GLOBAL const Real *)records, places);
    fields[0] = indices_of(as_ints(r.v.x));
    fields[1] = indices_of(as_ints(r.v.y));
    fields[2] = indices_of(as_ints(r.v.z));
    fields[3] = indices_of(as_ints(r.w));
#else
    for (int i = 0; i < 4 * LANES; ++i) {
        fields[i % 4].at[i / 4] = records[4 * places.at[i / 4] + i % 4];
    }
#endif
}

INLINE Couples dequeue(const Buffers *buffers, Work work, int scene, Queue *queue)
{
    Couples couples;
    couples.count = queue->count < LANES ? queue->count : LANES;
    couples.exists = ints_from(0) < couples.count;
    couples.places = indices_of(
        choose_ints(couples.exists, ints_of(queue->places), spread_int(queue->places[0])));
    queue->count -= couples.count;
    store_ints(queue->places, ints_of(queue->places + LANES));
    load_int_records((GLOBAL const int *)buffers->couples, couples.places, couples.slots);
    Record reals = load_global_records((GLOBAL const Real *)buffers->couple_reals, couples.places);
    couples.is_edges = reals.w >= 0;
    couples.rounding = magnitude(reals.w);
    couples.full_thickness = reals.v.x;
    couples.thickness = swollen(buffers, work, scene, reals.v.x, reals.v.y);
    couples.friction = reals.v.z;
    return couples;
}
