/* The contact solve's entry: finds the normals and gaps of the listed pairs that may be near, and
 * passes those that are to impulses.h. */
#include "kernels/contact/impulses.h"
#include "kernels/contact/pair_distance.h"

/* A pair counts as near within this fraction of its thickness of touching. */
#define NEAR_FRACTION REAL(0.02)
INLINE Mask is_interior(Span span, ClosestPoints closest)
{
    Lane upper = vselect(span.is_edges, vmax(closest.s, closest.t), closest.s + closest.t);
    return (vmin(closest.s, closest.t) > 0) & (upper < REAL(0.99999));
}

/* The fraction of its thickness that a pair must keep along its normal. Around a vertex or an edge,
 * slip also separates the sides, so this is about sqrt(1 - slip^2), in thicknesses. Without it,
 * cloth that slides over a flat mesh would catch on each internal edge. */
INLINE Lane clearance_fraction(Mask is_face, Lane slip_squared)
{
    Lane x = or_zero(is_face == 0, vmin(slip_squared, splat(REAL(0.9))));
    return vfma(x, vfma(x, splat(REAL(-0.28)), splat(REAL(-0.5))), splat(1));
}

/* For interior closest points, the cross product is a more precise normal than the short vector
 * between them. Coincident sides get the normal that opposes their move. */
INLINE Record normal_and_distance(Span span, ClosestPoints closest, Vec3 move)
{
    Vec3 face = flush_tiny3(cross3(span.sides[0], span.sides[1]));
    Lane sliver = vfma(square(span.sides[0]), square(span.sides[1]) * REAL(1e-6), splat(2 * TINY));
    Mask is_face = is_interior(span, closest) & (square(face) > sliver);
    Vec3 delta = vselect3(is_face | (square(closest.delta) < MIN_DISTANCE * MIN_DISTANCE), face,
                          closest.delta);
    delta = scale(delta, vrsqrt(square(delta)));
    Lane height = flush_tiny(dot3(delta, closest.delta));
    Mask is_behind =
        vselect(vabs(height) < MIN_DISTANCE, -flush_tiny(dot3(delta, move)), height) < 0;
    return record(scale(delta, vselect(is_behind, splat(-1), splat(1))), vabs(height));
}

/* Lists are short and scattered, so an index past the end of one continues into the next. */
INLINE void prefetch_pairs(const Buffers *buffers, PatchList list, PatchList next, int i)
{
    int beyond = (i - list.count) / LANES * LANES;
    if (i < list.count || beyond < next.count) {
        int index = i < list.count ? list.first + i : next.first + beyond;
        PREFETCH(buffers->pair_gaps + GAP_AT(index, GAP_MIN), LANES * sizeof(Real));
        PREFETCH(buffers->contact_pairs + index, LANES * sizeof(ContactPair));
        PREFETCH(buffers->pair_reals + index, LANES * sizeof(PairReals));
    }
}

/* What the stages of measure_group hand on, for LANES pairs. */
typedef struct Measured {
    ContactPairs pairs;
    Span span;
    Lane inverse_masses[4];
    ClosestPoints closest;
    Lane weights[4];
    Vec3 move;
    Lane inv_mass;
    Record normal; /* with the distance in w */
} Measured;

INLINE void gather_span(const Buffers *buffers, Measured *m)
{
    Record positions[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        positions[k] = load_packs(buffers->packs + 4 * PACK_POSITION, m->pairs.slots[k]);
        m->inverse_masses[k] = positions[k].w;
    }
    m->span =
        span_of(positions[0].v, positions[1].v, positions[2].v, positions[3].v, m->pairs.is_edges);
}

INLINE void gather_move(const Buffers *buffers, Measured *m)
{
    weights_of(m->closest, m->pairs.is_edges, m->weights);
    Vec3 move = zero3();
    Lane inv_mass = splat(0);
    Lane free_weight = splat(0);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Lane weight = m->weights[k];
        move = add_scaled(move, load_packs(buffers->packs + 4 * PACK_MOVE, m->pairs.slots[k]).v,
                          weight);
        inv_mass = vfma(vabs(weight), m->inverse_masses[k], inv_mass);
        free_weight += or_zero(m->inverse_masses[k] > 0, vabs(weight));
    }
    m->move = move;
    m->inv_mass = contact_inverse_mass(inv_mass, free_weight);
}

/* Records the pairs' gaps, and queues the near ones. */
INLINE void queue_near(const Buffers *buffers, const Measured *m, NearQueue *near)
{
    const ContactPairs *pairs = &m->pairs;
    Vec3 move = m->move;
    Record normal = record(m->normal.v, vmax(m->normal.w - pairs->rounding, splat(0)));
    Lane per_thickness = inverse(pairs->full_thickness);
    Lane separating = flush_tiny(dot3(move, normal.v));
    Lane slip_squared =
        vfma(-separating, separating, square(move)) * (per_thickness * per_thickness);
    Lane gap = vfma(-pairs->thickness,
                    clearance_fraction(is_interior(m->span, m->closest), slip_squared), normal.w);
    Lane approach = vmax(-separating, splat(0));
    Lane away = vfma(approach, splat(-2), gap) * per_thickness;
    Lane count = clamp01(vfma(away, splat(-1 / NEAR_FRACTION), splat(1)));
    unsigned bits = lane_bits(pairs->exists & (m->inv_mass > 0) & (count > 0));
    const Lane fields[NEAR_FIELDS] = {
        m->weights[0], m->weights[1], m->weights[2], m->weights[3], normal.v.x,
        normal.v.y,    normal.v.z,    move.x,        move.y,        move.z,
        gap,           per_thickness, count,         m->inv_mass,   pairs->friction};
    int first = LANES > 1 ? near->count : 0;
    near->count += bit_count(bits);
    UNROLL
    for (int f = 0; f < NEAR_FIELDS; ++f) {
        compress(near->reals[f] + first, fields[f], bits);
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        compress_ints(near->slots[k] + first, ints_of(pairs->slots[k].at), bits);
    }
    LaneArray gaps;
    store_private(gaps.at, flush_tiny(normal.w - pairs->full_thickness));
    for (int lane = 0; lane < (LANES > 1 ? pairs->count : 1); ++lane) {
        buffers->pair_gaps[GAP_AT((unsigned)pairs->indices.at[lane], GAP_MIN)] = gaps.at[lane];
    }
}

/* Measures up to STAGED * LANES pairs. */
OUT_OF_LINE void measure_group(const Buffers *buffers, Work work, int scene, PairQueue *queue,
                               NearQueue *near)
{
    Measured group[STAGED];
    int count = queue->count;
    FOR_STAGE (b, count, LANES) {
        group[b].pairs = dequeue(buffers, work, scene, queue);
    }
    FOR_STAGE (b, count, LANES) {
        gather_span(buffers, group + b);
    }
    FOR_STAGE (b, count, LANES) {
        group[b].closest = closest_points(group[b].span);
    }
    FOR_STAGE (b, count, LANES) {
        gather_move(buffers, group + b);
    }
    FOR_STAGE (b, count, LANES) {
        group[b].normal = normal_and_distance(group[b].span, group[b].closest, group[b].move);
    }
    FOR_STAGE (b, count, LANES) {
        queue_near(buffers, group + b, near);
    }
}

/* Works through the queues until under `minimum` contacts are left, and too few pairs for a group
 * of such batches. A minimum of 1 empties them. */
INLINE void solve_queued(const Buffers *buffers, Work work, int scene, PairQueue *queue,
                         NearQueue *near, int copy, int minimum)
{
    for (;;) {
        if (near->count < LANES && queue->count >= (minimum > 1 ? STAGED * minimum : 1)) {
            measure_group(buffers, work, scene, queue, near);
        } else if (near->count >= minimum) {
            solve_batch(buffers, work, scene, near, copy);
        } else {
            return;
        }
    }
}

/* Takes patch p's last step off the gaps of its pairs from `index` on. Returns which may be near.
 */
INLINE Mask update_gaps(const Buffers *buffers, int p, int index)
{
    Real moved = buffers->candidate_caches[p].spread;
    GLOBAL Real *gaps = buffers->pair_gaps + GAP_AT(index, GAP_MIN);
    Lane gap = load(gaps) - moved;
    store(gaps, flush_tiny(gap));
    return gap < 2 * (moved + NEAR_FRACTION * buffers->patch_reals[p].reach);
}

#if GPU_SHAPE

/* A chunk is a part of all pairs. */
KERNEL(solve_contacts)
{
    Chunk part = buffers->chunks[work.task];
    int count = allocated_pairs(buffers);
    FOR_PART (index, count, part) {
        int p = patch_of_pair(buffers, work, index);
        if (p >= 0 && update_gaps(buffers, p, index)) {
            PairQueue queue = {{index}, 1};
            NearQueue near;
            near.count = 0;
            measure_group(buffers, work, buffers->patches[p].scene, &queue, &near);
            if (near.count > 0) {
                solve_batch(buffers, work, buffers->patches[p].scene, &near, 0);
            }
        }
    }
}

#else

/* A chunk's `cloth` is its copy of the sums, and its run is of patches. */
KERNEL(solve_contacts)
{
    Chunk chunk = buffers->chunks[work.task];
    PairQueue queue;
    NearQueue near;
    queue.count = near.count = 0;
    near.kept = 0;
    int scene = 0;
    for (int p = chunk.first; p < chunk.first + chunk.count; ++p) {
        PatchList list = buffers->patch_lists[p];
        if (list.count == 0 || is_idle(buffers, work, buffers->patches[p].scene)) {
            continue;
        }
        if (buffers->patches[p].scene != scene) {
            solve_queued(buffers, work, scene, &queue, &near, chunk.cloth, 1);
        }
        scene = buffers->patches[p].scene;
        PatchList next = buffers->patch_lists[p + 1 < chunk.first + chunk.count ? p + 1 : p];
        FOR_LANES (i, list.count) {
            prefetch_pairs(buffers, list, next, i + PREFETCH_AHEAD);
            enqueue(&queue, list.first + i, list.count - i,
                    update_gaps(buffers, p, list.first + i));
            solve_queued(buffers, work, scene, &queue, &near, chunk.cloth, LANES);
        }
    }
    solve_queued(buffers, work, scene, &queue, &near, chunk.cloth, 1);
}

#endif
