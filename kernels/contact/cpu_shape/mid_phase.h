/* The mid phase in the CPU shape: tests the feature boxes of two patches against each other, and
 * queues the overlapping pairs for the narrow phase. */
#pragma once

#include "kernels/contact/cpu_shape/patch_boxes.h"
#include "kernels/contact/narrow_phase.h"

/* Candidates are queued until they fill the lanes. */
#define CANDIDATE_CAPACITY (LANES > 1 ? 8 * LANES : 1)
#define CANDIDATE_BATCHES (CANDIDATE_CAPACITY / LANES + 1)
typedef struct Candidates {
    int own[CANDIDATE_CAPACITY + LANES];
    int other[CANDIDATE_CAPACITY + LANES];
    int count;
} Candidates;

INLINE FeaturePairs queued_pairs(const Candidates *queue, int first, Mask exists)
{
    return feature_pairs(vselect_ints(exists, ints_of(queue->own + first), splat_int(0)),
                         vselect_ints(exists, ints_of(queue->other + first), splat_int(0)));
}

/* A first pass drops the distant candidates, so that the lanes are full for the costlier second. */
OUT_OF_LINE void empty_queue(const Buffers *buffers, Work work, const PatchPair *pair,
                             Candidates *queue)
{
    FeaturePairs pairs[CANDIDATE_BATCHES];
    Indices slots[CANDIDATE_BATCHES][4];
    Span spans[CANDIDATE_BATCHES][TRACE_RECORDS];
    Vec3 deltas[CANDIDATE_BATCHES];
    Real distances[CANDIDATE_CAPACITY + LANES];
    int batches = (queue->count + LANES - 1) / LANES;
    /* In stages, for the reason given at STAGED. */
    for (int b = 0; b < batches; ++b) {
        pairs[b] = queued_pairs(queue, b * LANES, ints_from(b * LANES) < queue->count);
        find_slots(pair, pairs + b, slots[b]);
    }
    for (int b = 0; b < batches; ++b) {
        UNROLL
        for (int which = 0; which < TRACE_RECORDS; ++which) {
            spans[b][which] = span_of_traces(buffers, pair, pairs + b, slots[b], which);
        }
    }
    for (int b = 0; b < batches; ++b) {
        deltas[b] = closest_points(spans[b][TRACE_POSITION]).delta;
    }
    int near = 0;
    for (int b = 0; b < batches; ++b) {
        Lane distance = splat(0);
        unsigned bits = lane_bits((ints_from(b * LANES) < queue->count) &
                                  come_in_range(pair, spans[b][TRACE_POSITION],
                                                spans[b][TRACE_STEP], deltas[b], &distance));
        compress_ints(queue->own + near, pairs[b].own, bits);
        compress_ints(queue->other + near, pairs[b].other, bits);
        compress(distances + near, distance, bits);
        near += bit_count(bits);
    }
    queue->count = 0;
    for (int i = 0; i < near; i += LANES) {
        Mask exists = ints_from(i) < near;
        narrow_phase(buffers, work, pair, queued_pairs(queue, i, exists), exists,
                     load_private(distances + i));
    }
}

/* Up to TABLE_SIZE of the own patch's features of one kind, each tested against LANES of the
 * other's at a time. */
typedef struct FeatureBatch {
    Real planes[6][TABLE_SIZE];
    int slots[3][TABLE_SIZE];
    int features[TABLE_SIZE];
    int skip_bits[TABLE_SIZE];
    int count;
} FeatureBatch;

INLINE void load_batch(const PatchBoxes *own, int kind, const Selection *selection, int first,
                       FeatureBatch *batch)
{
    batch->count = selection->count - first < TABLE_SIZE ? selection->count - first : TABLE_SIZE;
    for (int i = 0; i < batch->count; i += LANES) {
        Ints features = selected(selection, first + i);
        store_box(batch->planes[0] + i, TABLE_SIZE, feature_boxes(own, kind, features));
        store_ints(batch->features + i, features);
        store_ints(batch->skip_bits + i, skip_bits_of(own->view, kind, features));
        UNROLL
        for (int corner = 0; corner <= kind; ++corner) {
            store_ints(batch->slots[corner] + i, corner_slot(own->view, features, corner));
        }
    }
}

INLINE Box batch_box(const FeatureBatch *batch, int i)
{
    const Real *from = batch->planes[0] + i;
    return box_of(vec3(splat(from[0]), splat(from[TABLE_SIZE]), splat(from[2 * TABLE_SIZE])),
                  vec3(splat(from[3 * TABLE_SIZE]), splat(from[4 * TABLE_SIZE]),
                       splat(from[5 * TABLE_SIZE])));
}

/* Per lane: whether the feature shares neither a particle nor a skip bit with batch feature i. */
INLINE Mask may_collide(const FeatureBatch *batch, int kind, int i, const Ints *slots,
                        Ints skip_bits)
{
    Mask allowed = (splat_int(batch->skip_bits[i]) & skip_bits) == 0;
    UNROLL
    for (int corner = 0; corner <= kind; ++corner) {
        UNROLL
        for (int k = 0; k <= FEATURE_TRIANGLE - kind; ++k) {
            allowed &= slots[k] != batch->slots[corner][i];
        }
    }
    return allowed;
}

/* For each lane's feature of the other patch, a bit for each batch feature that it cannot touch. */
INLINE Ints batch_misses(const PatchPair *pair, const FeatureBatch *batch, int kind, Ints features,
                         Box boxes)
{
    Ints missed = splat_int(-1);
    if (!may_skip_pairs(pair)) {
        for (int i = batch->count - 1; i >= 0; --i) {
            missed = with_sign(missed, overlap_signs(batch_box(batch, i), boxes));
        }
        return missed;
    }
    const Ints slots[3] = {corner_slot(pair->other, features, 0),
                           corner_slot(pair->other, features, 1),
                           corner_slot(pair->other, features, 2)};
    Ints skip_bits =
        skip_bits_of(pair->other, FEATURE_TRIANGLE - kind, features) & (pair->are_joined ? 3 : 1);
    /* Within one patch, list each pair of edges only once. */
    Ints last = pair->own == pair->other ? features : splat_int(1 << 24);
    for (int i = batch->count - 1; i >= 0; --i) {
        Ints overlaps = overlap_signs(batch_box(batch, i), boxes);
        if (kind == FEATURE_EDGE) {
            overlaps |= last - batch->features[i];
        }
        missed = with_sign(missed, vselect_ints(may_collide(batch, kind, i, slots, skip_bits),
                                                overlaps, splat_int(-1)));
    }
    return missed;
}

INLINE void queue_candidates(const Buffers *buffers, Work work, const PatchPair *pair,
                             const FeatureBatch *batch, int kind, Ints features, Ints met,
                             Candidates *queue)
{
    int count = queue->count;
    for (unsigned bits = lane_bits(met != 0); bits != 0; bits = lane_bits(met != 0)) {
        Ints bit = lowest_bits(met);
        met ^= bit;
        Ints source = bit_indices(bit) & (TABLE_SIZE - 1);
        Ints own = lookup_ints(batch->features, source);
        compress_ints(queue->own + count, own | kind << 24, bits);
        compress_ints(queue->other + count, features, bits);
        count += bit_count(bits);
        if (count >= CANDIDATE_CAPACITY) {
            queue->count = count;
            empty_queue(buffers, work, pair, queue);
            count = 0;
        }
    }
    queue->count = count;
}

/* Tests the own features of one kind against the other's of the matching kind. `boxed` and
 * `outcodes` have the own patch's, then the other's. */
INLINE void find_pairs_of_kind(const Buffers *buffers, Work work, const PatchPair *pair, int kind,
                               const PatchBoxes *const *boxed, const Outcodes *outcodes,
                               Candidates *queue)
{
    int other_kind = FEATURE_TRIANGLE - kind;
    Selection own;
    Selection other;
    select_features(pair->own, kind, &outcodes[0], &own);
    select_features(pair->other, other_kind, &outcodes[1], &other);
    Lane range = splat(range_of(pair, kind));
    for (int first = 0; first < own.count && other.count > 0; first += TABLE_SIZE) {
        FeatureBatch batch;
        load_batch(boxed[0], kind, &own, first, &batch);
        FOR_LANES (i, other.count) {
            Ints features = selected(&other, i);
            Box boxes = box_grown(feature_boxes(boxed[1], other_kind, features), range);
            Ints met = ~batch_misses(pair, &batch, kind, features, boxes);
            queue_candidates(buffers, work, pair, &batch, kind, features,
                             vselect_ints(ints_from(i) < other.count, met, splat_int(0)), queue);
        }
    }
}

/* Finds the contact pairs between `own`, which is patch p, and `other`, which is patch q. */
OUT_OF_LINE void find_pairs_between(const Buffers *buffers, Work work, const PatchBoxes *own,
                                    const PatchView *other, int p, int q, bool is_recheck)
{
    const PatchPair pair = patch_pair(buffers, own->view, other, p, q, is_recheck);
    PatchBoxes another;
    if (other != own->view) {
        box_patch(other, own->frame, &another);
    }
    const PatchBoxes *const boxed[2] = {own, other != own->view ? &another : own};
    Lane range = splat(range_of(&pair, FEATURE_VERTEX));
    Box reach = box_grown(boxed[1]->whole, range);
    if (!any_lane(boxes_overlap(own->whole, reach))) {
        return;
    }
    Outcodes outcodes[2];
    find_outcodes(own, splat(0), reach, other->changed != 0 ? -1 : own->view->changed,
                  &outcodes[0]);
    find_outcodes(boxed[1], range, own->whole, own->view->changed != 0 ? -1 : other->changed,
                  &outcodes[1]);
    Candidates queue;
    queue.count = 0;
    UNROLL
    for (int kind = 0; kind < FEATURE_KINDS; ++kind) {
        if (has_pairs_of_kind(&pair, kind, other == own->view)) {
            find_pairs_of_kind(buffers, work, &pair, kind, boxed, outcodes, &queue);
        }
    }
    if (LANES > 1 && queue.count > 0) {
        empty_queue(buffers, work, &pair, &queue);
    }
}
