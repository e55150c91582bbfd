/* Closest points of vertex-triangle and edge-edge pairs, and a queue that batches pairs. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"
#include "kernels/math/records.h"

/* Edge-edge pairs have this fraction of the thickness. Between flat layers, which would have five
 * of them per vertex, the vertices then bear the load alone. */
#define EDGE_THICKNESS REAL(0.75)
/* CCD's minimum separation, as a fraction of the thickness. */
#define CCD_MIN_GAP REAL(0.1)
/* m. Below this distance, the vector between the closest points gives no direction. */
#define MIN_DISTANCE REAL(1e-7)

/* A pair's Minkowski difference: the vectors from its second side to its first are
 * offset - s * sides[0] - t * sides[1],  with s and t in [0, 1], and s + t <= 1 for a triangle. */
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

/* Solves for s, then clamps and projects back and forth between the sides. The dot products are
 * taken up front, since latency costs more here than arithmetic. */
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
    /* That was for the parallelogram. Outside a triangle, its third edge is closest. */
    Mask is_beyond = s + t > vselect(span.is_edges, splat(3), splat(1));
    s = vselect(is_beyond, 1 - along, s);
    t = vselect(is_beyond, along, t);
    ClosestPoints closest = {
        flush_tiny(s), flush_tiny(t),
        flush_tiny3(sub_scaled(sub_scaled(span.offset, span.sides[0], s), span.sides[1], t))};
    return closest;
}

/* A span's four corners, projected on a direction. A triangle repeats its first as the fourth. */
INLINE void span_heights(Span span, Vec3 direction, Lane *heights)
{
    Lane second = dot3(span.sides[1], direction);
    heights[0] = dot3(span.offset, direction);
    heights[1] = heights[0] - dot3(span.sides[0], direction);
    heights[2] = heights[0] - second;
    heights[3] = vselect(span.is_edges, heights[1] - second, heights[0]);
}

/* A lower bound on the distance from one step back to one step ahead, times |delta|, with `delta`
 * as separating axis. Sides that only slide past each other count as no nearer than they are. */
INLINE Lane swept_separation(Span span, Span step, Vec3 delta)
{
    Lane heights[4];
    Lane changes[4];
    span_heights(span, delta, heights);
    span_heights(step, delta, changes);
    return vmin(vmin(heights[0] - vabs(changes[0]), heights[1] - vabs(changes[1])),
                vmin(heights[2] - vabs(changes[2]), heights[3] - vabs(changes[3])));
}

/* The signed barycentric weights of a pair's four points, whose weighted sum is `delta`. */
INLINE void weights_of(ClosestPoints closest, Mask is_edges, Lane *weights)
{
    weights[0] = 1 - or_zero(is_edges, closest.s);
    weights[1] = vmin((closest.t - 1) + vselect(is_edges, splat(0), closest.s), splat(0));
    weights[2] = vselect(is_edges, closest.s, -closest.s);
    weights[3] = -closest.t;
}

/* Indices of contact pairs, queued until they fill the lanes. The last leave first, since the order
 * of pairs changes no result. */
typedef struct PairQueue {
    int indices[(STAGED + 1) * LANES];
    int count;
} PairQueue;

/* Queues the pairs first + lane for the `wanted` lanes below `count`. */
INLINE void enqueue(PairQueue *queue, int first, int count, Mask wanted)
{
    unsigned bits = lane_bits(wanted & (ints_from(0) < count));
    compress_ints(queue->indices + queue->count, ints_from(first), bits);
    queue->count += bit_count(bits);
}

/* LANES contact pairs. Lanes past the last repeat the first. */
typedef struct ContactPairs {
    Indices indices;
    int count;
    Indices slots[4];
    Mask exists;
    Mask is_edges;
    Lane full_thickness;
    Lane thickness; /* as grown so far */
    Lane friction;
    Lane rounding; /* subtracted from distances */
} ContactPairs;

INLINE Lane grown_thickness(const Buffers *buffers, Work work, int scene, Lane thickness,
                            Lane start)
{
    /* The head start lifts cloth that starts exactly on a mesh collider before it can fall in. */
    Real age = cloth_age(buffers, work, scene) + 3;
    return vmin(thickness, start + age * buffers->bvh_reals[scene].swell);
}

/* Gathers records of four integers, as float bits where there is a SIMD transpose. */
INLINE void load_int_records(GLOBAL const int *records, Indices indices, Indices *fields)
{
#ifdef HAS_SHUFFLES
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
    queue->count -= pairs.count;
    const int *taken = queue->indices + (LANES > 1 ? queue->count : 0);
    pairs.indices = indices_of(vselect_ints(pairs.exists, ints_of(taken), splat_int(taken[0])));
#if GPU_SHAPE
    int4 slots = *(GLOBAL const int4 *)(buffers->contact_pairs + pairs.indices.at[0]);
    float4 fields = *(GLOBAL const float4 *)(buffers->pair_reals + pairs.indices.at[0]);
    pairs.slots[0] = indices_of(slots.x), pairs.slots[1] = indices_of(slots.y);
    pairs.slots[2] = indices_of(slots.z), pairs.slots[3] = indices_of(slots.w);
    Record reals = record(vec3(fields.x, fields.y, fields.z), fields.w);
#else
    load_int_records((GLOBAL const int *)buffers->contact_pairs, pairs.indices, pairs.slots);
    Record reals = load_global_records((GLOBAL const Real *)buffers->pair_reals, pairs.indices);
#endif
    pairs.is_edges = reals.w >= 0;
    pairs.rounding = vabs(reals.w);
    pairs.full_thickness = reals.v.x;
    pairs.thickness = grown_thickness(buffers, work, scene, reals.v.x, reals.v.y);
    pairs.friction = reals.v.z;
    return pairs;
}

/* The GPU shape goes through the buffer of pairs evenly, since the lists' lengths differ widely.
 * This is how much of it is allocated. */
INLINE int allocated_pairs(const Buffers *buffers)
{
    GLOBAL const PairCapacity *whole = buffers->pair_capacity;
    return (int)(whole->used < whole->capacity ? whole->used : whole->capacity);
}

/* The patch whose list has that pair, or -1 if none does or its scene is idle. */
INLINE int patch_of_pair(const Buffers *buffers, Work work, int index)
{
    int p = buffers->pair_owners[index / MAX_LANES];
    GLOBAL const PatchList *list = buffers->patch_lists + p;
    bool is_listed = (unsigned)(index - list->first) < (unsigned)list->count;
    return is_listed && !is_idle(buffers, work, buffers->patches[p].scene) ? p : -1;
}
