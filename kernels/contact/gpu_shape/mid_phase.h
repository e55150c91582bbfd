/* The mid phase in the GPU shape. A work-group takes two patches through five steps, each on what
 * the last left in local memory: the vertices' boxes and the cone test, the patches' boxes, the
 * features that reach the other patch, the pairs of those that overlap, and the narrow phase. */
#pragma once

#include "kernels/contact/narrow_phase.h"
#include "kernels/contact/normal_cone.h"
#include "kernels/contact/patch_frame.h"

#define PATCH_FEATURES (PATCH_VERTICES + PATCH_EDGES + PATCH_TRIANGLES)

typedef struct __attribute__((aligned(16))) FeatureBox {
    Box box;
    int feature;
    int skip_bits;
} FeatureBox;

/* Arrays of two have the own patch's, then the other's. */
typedef struct PairTables {
    FeatureBox features[2][PATCH_FEATURES]; /* the vertices, then the edges, then the triangles */
    Real vertices[2][PATCH_VERTICES][7];    /* boxes, padded to spread over the banks */
    int slots[2][PATCH_VERTICES];
    Real wholes[2][6];
    /* These start from 0. */
    int counts[2][FEATURE_KINDS];
    unsigned changed[2];
    unsigned strays;
    unsigned share_a_vertex;
    int candidate_count;
    int near_count;
    /* Indices in `features`, a byte each. There is room for every pair. */
    ushort candidates[2 * PATCH_VERTICES * PATCH_TRIANGLES + PATCH_EDGES * PATCH_EDGES];
} PairTables;
MUST_FIT(PairTables, MID_PHASE_WORDS);

INLINE int first_of_kind(int kind)
{
    return kind == FEATURE_VERTEX ? 0
           : kind == FEATURE_EDGE ? PATCH_VERTICES
                                  : PATCH_VERTICES + PATCH_EDGES;
}

INLINE int kind_at(int index)
{
    return index < PATCH_VERTICES                 ? FEATURE_VERTEX
           : index < PATCH_VERTICES + PATCH_EDGES ? FEATURE_EDGE
                                                  : FEATURE_TRIANGLE;
}

INLINE Box box_at(LOCAL const Real *planes)
{
    return box_of(load3_local(planes, 1), load3_local(planes + 3, 1));
}

INLINE void clear_tables(LOCAL PairTables *tables)
{
    UNROLL
    for (int side = 0; side < 2; ++side) {
        tables->counts[side][0] = tables->counts[side][1] = tables->counts[side][2] = 0;
        tables->changed[side] = 0;
    }
    tables->strays = tables->share_a_vertex = 0;
    tables->candidate_count = tables->near_count = 0;
}

/* Takes one vertex of a side's patch, and for the cone test the triangle of the same index. */
INLINE void box_vertex(const Buffers *buffers, LOCAL PairTables *tables, NearPatches near, int side,
                       int vertex, bool tests_cone)
{
    PatchView own;
    PatchView other;
    PatchView view;
    view_patch(buffers, near.own, false, &own);
    view_patch(buffers, near.other, false, &other);
    view_patch(buffers, side == 0 ? near.own : near.other, false, &view);
    int slot = corner_slot(&view, vertex, 0);
    Record position = load_paired_records(buffers->traces + 4 * TRACE_POSITION, indices_of(slot));
    Vec3 step = trace_of(buffers, indices_of(slot), TRACE_STEP);
    Vec3 normal = mean_normal(buffers, &own);
    Vec3 axis = near.own == near.other ? normal : add(normal, mean_normal(buffers, &other));
    Frame frame;
    frame_patch(buffers, &own, normal, &frame);
    Box box = vertex_box(&frame, position.v, step);
    bool strays =
        tests_cone && strays_from_cone(cone_terms(buffers, &view, vertex), normalize3(axis));
    LOCAL Real *planes = tables->vertices[side][vertex];
    planes[0] = box.low.x, planes[1] = box.low.y, planes[2] = box.low.z;
    planes[3] = box.high.x, planes[4] = box.high.y, planes[5] = box.high.z;
    tables->slots[side][vertex] = slot;
    if (position.w > 0) {
        atomic_or(tables->changed + side, 1U << vertex);
    }
    if (strays) {
        atomic_or(&tables->strays, 1U);
    }
}

/* Jobs under PATCH_VERTICES each look for one own vertex in the other patch. Twelve more each find
 * one plane of a patch's box. */
INLINE void reduce_vertices(LOCAL PairTables *tables, int job)
{
    if (job < PATCH_VERTICES) {
        bool is_shared = false;
        for (int vertex = 0; vertex < PATCH_VERTICES; ++vertex) {
            is_shared |= tables->slots[1][vertex] == tables->slots[0][job];
        }
        if (is_shared) {
            atomic_or(&tables->share_a_vertex, 1U);
        }
        return;
    }
    int side = (job - PATCH_VERTICES) / 6;
    int plane = (job - PATCH_VERTICES) % 6;
    Real sign = plane < 3 ? -1 : 1;
    Real top = -FAR_AWAY;
    for (int vertex = 0; vertex < PATCH_VERTICES; ++vertex) {
        top = vmax(top, tables->vertices[side][vertex][plane] * sign);
    }
    tables->wholes[side][plane] = top * sign;
}

/* Keeps a feature if it reaches the other side's patch. The other's boxes are grown by the range.
 */
INLINE void select_feature(LOCAL PairTables *tables, const PatchPair *pair, const PatchView *view,
                           int side, int index, bool is_one_patch)
{
    int kind = kind_at(index);
    int own_kind = side == 0 ? kind : FEATURE_TRIANGLE - kind;
    int feature = features_at(view, kind, index - first_of_kind(kind));
    if (!are_features(view, kind, index - first_of_kind(kind)) ||
        !has_pairs_of_kind(pair, own_kind, is_one_patch)) {
        return;
    }
    Box box = box_at(tables->vertices[side][corner_of(feature, 0)]);
    for (int corner = 1; corner <= kind; ++corner) {
        box = box_union(box, box_at(tables->vertices[side][corner_of(feature, corner)]));
    }
    Box whole = box_at(tables->wholes[1 - side]);
    if (side == 0) {
        whole = box_grown(whole, range_of(pair, own_kind));
    } else {
        box = box_grown(box, range_of(pair, own_kind));
    }
    if (boxes_overlap(box, whole)) {
        int skip_bits = skip_bits_of(view, kind, feature) & (pair->are_joined ? 3 : 1);
        FeatureBox kept = {box, feature, skip_bits};
        tables->features[side][first_of_kind(kind) + atomic_inc(tables->counts[side] + kind)] =
            kept;
    }
}

INLINE bool share_a_particle(LOCAL const PairTables *tables, int kind, int own, int other)
{
    bool is_shared = false;
    for (int corner = 0; corner <= kind; ++corner) {
        for (int k = 0; k <= FEATURE_TRIANGLE - kind; ++k) {
            is_shared |=
                tables->slots[0][corner_of(own, corner)] == tables->slots[1][corner_of(other, k)];
        }
    }
    return is_shared;
}

/* Tests each kept own feature of a kind against each of the other's that matches. Within one patch,
 * a pair of edges counts only once. */
INLINE void find_candidates(LOCAL PairTables *tables, const PatchPair *pair, int kind,
                            bool is_one_patch)
{
    int others = tables->counts[1][FEATURE_TRIANGLE - kind];
    int tests = tables->counts[0][kind] * others;
    FOR_ITEMS (test, tests) {
        int row = (int)((unsigned)test / (unsigned)others);
        int i = first_of_kind(kind) + row;
        int j = first_of_kind(FEATURE_TRIANGLE - kind) + test - row * others;
        FeatureBox own = tables->features[0][i];
        FeatureBox other = tables->features[1][j];
        if (overlap_signs(own.box, other.box) >= 0 &&
            !(may_skip_pairs(pair) &&
              ((own.skip_bits & other.skip_bits) != 0 ||
               (kind == FEATURE_EDGE && is_one_patch && other.feature < own.feature) ||
               share_a_particle(tables, kind, own.feature, other.feature)))) {
            tables->candidates[atomic_inc(&tables->candidate_count)] = (ushort)(i << 8 | j);
        }
    }
}

INLINE FeaturePairs candidate_at(LOCAL const PairTables *tables, int indices)
{
    return feature_pairs(tables->features[0][indices >> 8].feature | kind_at(indices >> 8) << 24,
                         tables->features[1][indices & 0xFF].feature);
}

/* Compacts `count` candidates in place, so that the costlier part of the narrow phase takes fewer
 * turns. */
INLINE void drop_distant(const Buffers *buffers, LOCAL PairTables *tables, const PatchPair *pair,
                         int count)
{
    int first = 0;
    do {
        bool exists = first + ITEM < count;
        int indices = exists ? tables->candidates[first + ITEM] : 0;
        BARRIER();
        if (exists) {
            FeaturePairs n = candidate_at(tables, indices);
            Lane distance = 0;
            if (are_in_range(buffers, pair, &n, &distance)) {
                tables->candidates[atomic_inc(&tables->near_count)] = (ushort)indices;
            }
        }
        first += ITEMS;
    } while (first < count);
    BARRIER();
}

/* Finds the contact pairs of two patches, with a whole work-group. `is_recheck` is for after impact
 * zones have moved: the pairs that they changed go to CCD, and nothing is listed. */
INLINE void find_pairs_between(const Buffers *buffers, Work work, NearPatches near, bool is_recheck,
                               LOCAL Real *scratch)
{
    LOCAL PairTables *tables = (LOCAL PairTables *)scratch;
    PatchView own;
    PatchView other;
    view_patch(buffers, near.own, is_recheck, &own);
    view_patch(buffers, near.other, is_recheck, &other);
    const PatchPair pair = patch_pair(buffers, &own, &other, near.own, near.other, is_recheck);
    bool is_one_patch = near.own == near.other;
    bool tests_cone = may_cull(&own, &other);
    if (ITEM == 0) {
        clear_tables(tables);
    }
    BARRIER();
    FOR_ITEMS (i, 2 * PATCH_VERTICES) {
        box_vertex(buffers, tables, near, i / PATCH_VERTICES, i % PATCH_VERTICES, tests_cone);
    }
    BARRIER();
    FOR_ITEMS (job, PATCH_VERTICES + 12) {
        reduce_vertices(tables, job);
    }
    BARRIER();
    bool is_culled = tests_cone && tables->strays == 0 && tables->share_a_vertex != 0;
    if (is_recheck) {
        own.changed = (int)tables->changed[0];
        other.changed = (int)tables->changed[1];
    } else if (is_culled && ITEM == 0 && work.round == 0) {
        ATOMIC_OR(&pair.list->has_culled, 1);
    }
    FOR_ITEMS (index, is_culled ? 0 : PATCH_FEATURES) {
        select_feature(tables, &pair, &own, 0, index, is_one_patch);
        select_feature(tables, &pair, &other, 1, index, is_one_patch);
    }
    BARRIER();
    UNROLL
    for (int kind = 0; kind < FEATURE_KINDS; ++kind) {
        find_candidates(tables, &pair, kind, is_one_patch);
    }
    BARRIER();
    int count = tables->candidate_count;
    drop_distant(buffers, tables, &pair, count > ITEMS ? count : 0);
    count = count > ITEMS ? tables->near_count : count;
    FOR_ITEMS (c, count) {
        FeaturePairs n = candidate_at(tables, tables->candidates[c]);
        Lane distance = 0;
        if (are_in_range(buffers, &pair, &n, &distance)) {
            narrow_phase(buffers, work, &pair, n, true, distance);
        }
    }
    BARRIER();
}
