/* Mid phase: tests the feature boxes of two patches against each other, and queues the overlapping
 * pairs for the narrow phase. */
#pragma once

#include "kernels/contact/narrow_phase.h"
#include "kernels/contact/patch_boxes.h"

/* The distance within which two features' boxes count as overlapping. */
INLINE Real range_of(const PatchPair *pair, int kind)
{
    return pair->thickness * (kind == FEATURE_EDGE ? EDGE_THICKNESS : 1) * pair->range +
           pair->margin + pair->rounding;
}

/* Up to TABLE_SIZE of the own patch's features of one kind, each tested against LANES of the
 * other's at a time. The GPU shape has no tables, and computes each on demand. */
typedef struct FeatureBatch {
    Real planes[6][VIEW_TABLE];
    int slots[3][VIEW_TABLE];
    int features[VIEW_TABLE];
    int skip_bits[VIEW_TABLE];
    const PatchBoxes *boxed;
    int first;
    int count;
} FeatureBatch;

INLINE void load_batch(const Buffers *buffers, const PatchBoxes *own, int kind,
                       const Selection *selection, int first, FeatureBatch *batch)
{
    batch->boxed = own;
    batch->first = first;
    batch->count = selection->count - first < TABLE_SIZE ? selection->count - first : TABLE_SIZE;
    for (int i = 0; !GPU_SHAPE && i < batch->count; i += LANES) {
        Ints features = selected(own->view, kind, selection, first + i);
        store_box(batch->planes[0] + i, VIEW_TABLE, feature_boxes(buffers, own, kind, features));
        store_ints(batch->features + i, features);
        store_ints(batch->skip_bits + i, skip_bits_of(own->view, kind, features));
        UNROLL
        for (int corner = 0; corner <= kind; ++corner) {
            store_ints(batch->slots[corner] + i, corner_slot(own->view, features, corner));
        }
    }
}

INLINE int batch_feature(const FeatureBatch *batch, int kind, int i)
{
    return GPU_SHAPE ? (int)batch->boxed->view->shape->features[kind][batch->first + i]
                     : batch->features[i];
}

INLINE Box batch_box(const Buffers *buffers, const FeatureBatch *batch, int kind, int i)
{
    if (GPU_SHAPE) {
        return feature_boxes(buffers, batch->boxed, kind, splat_int(batch_feature(batch, kind, i)));
    }
    const Real *from = batch->planes[0] + i;
    return box_of(vec3(splat(from[0]), splat(from[VIEW_TABLE]), splat(from[2 * VIEW_TABLE])),
                  vec3(splat(from[3 * VIEW_TABLE]), splat(from[4 * VIEW_TABLE]),
                       splat(from[5 * VIEW_TABLE])));
}

/* Per lane: whether the feature shares neither a particle nor a skip bit with batch feature i. */
INLINE Mask may_collide(const FeatureBatch *batch, int kind, int i, const Ints *slots,
                        Ints skip_bits)
{
    Ints own =
        GPU_SHAPE ? skip_bits_of(batch->boxed->view, kind, splat_int(batch_feature(batch, kind, i)))
                  : splat_int(batch->skip_bits[i]);
    Mask allowed = (own & skip_bits) == 0;
    UNROLL
    for (int corner = 0; corner <= kind; ++corner) {
        int slot = GPU_SHAPE ? vertex_slot(batch->boxed->view,
                                           batch_feature(batch, kind, i) >> 8 * corner & 0xFF)
                             : batch->slots[corner][i];
        UNROLL
        for (int k = 0; k <= FEATURE_TRIANGLE - kind; ++k) {
            allowed &= slots[k] != slot;
        }
    }
    return allowed;
}

/* Negative where the boxes are apart. This is faster than a chain of six comparisons. */
INLINE Ints overlap_signs(Box a, Box b)
{
    Vec3 first = sub(b.high, a.low);
    Vec3 second = sub(a.high, b.low);
    return (signs_of(first.x) | signs_of(first.y) | signs_of(first.z)) |
           (signs_of(second.x) | signs_of(second.y) | signs_of(second.z));
}

/* For each lane's feature of the other patch, a bit for each batch feature that it cannot touch. */
INLINE Ints batch_misses(const Buffers *buffers, const PatchPair *pair, const FeatureBatch *batch,
                         int kind, Ints features, Box boxes)
{
    Ints missed = splat_int(-1);
    if (pair->start_apart && !pair->is_recheck) {
        for (int i = batch->count - 1; i >= 0; --i) {
            missed = with_sign(missed, overlap_signs(batch_box(buffers, batch, kind, i), boxes));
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
        Ints overlaps = overlap_signs(batch_box(buffers, batch, kind, i), boxes);
        if (kind == FEATURE_EDGE) {
            overlaps |= last - batch_feature(batch, kind, i);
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
#if GPU_SHAPE
        Ints own = batch_feature(batch, kind, source);
#else
        Ints own = lookup_ints(batch->features, source);
#endif
        compress_ints(queue->own + count, own | kind << 24, bits);
        compress_ints(queue->other + count, features, bits);
        count += bit_count(bits);
        if (count >= CANDIDATE_CAPACITY) {
            queue->count = count;
            narrow_phase(buffers, work, pair, queue);
            count = 0;
        }
    }
    queue->count = count;
}

/* Tests the own features of one kind against the other's of the matching kind, which a work-group
 * divides up. `boxed` and `outcodes` have the own patch's, then the other's. */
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
        load_batch(buffers, boxed[0], kind, &own, first, &batch);
        FOR_LANES (i, other.count) {
            Ints features = selected(pair->other, other_kind, &other, i);
            Box boxes = box_grown(feature_boxes(buffers, boxed[1], other_kind, features), range);
            if (GPU_SHAPE && !any_lane(boxes_overlap(boxed[0]->whole, boxes))) {
                continue;
            }
            Ints met = ~batch_misses(buffers, pair, &batch, kind, features, boxes);
            queue_candidates(buffers, work, pair, &batch, kind, features,
                             vselect_ints(ints_from(i) < other.count, met, splat_int(0)), queue);
        }
    }
}

/* The distance at which patch p touches another. */
INLINE Real pair_thickness(const Buffers *buffers, int p, int is_mesh_collider,
                           GLOBAL const PatchReals *other)
{
    return is_mesh_collider != 0 ? buffers->patch_reals[p].reach
                                 : buffers->patch_reals[p].radius + other->radius;
}

/* Whether they start so far apart that they share no particle, and no pair is thinned. */
INLINE bool start_apart(const PatchView *own, const PatchView *other, Real thickness)
{
    Real apart = own->reals->extent + other->reals->extent + 2 * thickness;
    Real squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Real delta = own->reals->middle[axis] - other->reals->middle[axis];
        squared += delta * delta;
    }
    return squared > apart * apart;
}

INLINE bool is_joined_to(const Buffers *buffers, const PatchView *own, int q)
{
    bool is_joined = false;
    for (int i = own->patch.first_joined; i < own->patch.joined_end; ++i) {
        is_joined = is_joined || buffers->joined_patches[i] == q;
    }
    return is_joined;
}

/* Finds the contact pairs between `own`, which is patch p, and `other`, which is patch q. */
OUT_OF_LINE void find_pairs_between(const Buffers *buffers, Work work, const PatchBoxes *own,
                                    const PatchView *other, int p, int q, bool is_recheck)
{
    Real thickness = pair_thickness(buffers, p, other->patch.is_mesh_collider, other->reals);
    Real rounding = other->patch.is_mesh_collider != 0 ? other->reals->reach : 0;
    const PatchPair pair = {own->view,
                            other,
                            thickness,
                            rounding,
                            is_recheck ? 2 * CCD_MIN_GAP : 1,
                            is_recheck ? 0 : buffers->candidate_caches[p].margin,
                            buffers->candidate_caches[p].spread,
                            is_recheck,
                            start_apart(own->view, other, thickness + rounding),
                            is_joined_to(buffers, own->view, q),
                            buffers->patch_lists + p};
    PatchBoxes another;
    if (other != own->view) {
        box_patch(buffers, other, own->frame, &another);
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
    /* An analytic collider has stopped each particle's own step, but not an impact zone's. */
    if (other->patch.is_proxy == 0 || is_recheck) {
        find_pairs_of_kind(buffers, work, &pair, FEATURE_VERTEX, boxed, outcodes, &queue);
    }
    find_pairs_of_kind(buffers, work, &pair, FEATURE_EDGE, boxed, outcodes, &queue);
    if (other != own->view) {
        find_pairs_of_kind(buffers, work, &pair, FEATURE_TRIANGLE, boxed, outcodes, &queue);
    }
    if (LANES > 1 && queue.count > 0) {
        narrow_phase(buffers, work, &pair, &queue);
    }
}
