/* Two patches that the broad phase found near each other, and the distances at which their features
 * count as near. */
#pragma once

#include "kernels/contact/pair_distance.h"
#include "kernels/contact/patch_view.h"

/* Two patches, or one with itself. */
typedef struct PatchPair {
    const PatchView *own;
    const PatchView *other;
    Real thickness;
    Real rounding; /* the radius around the other, if it is a proxy's core */
    Real range;    /* pairs count within range * thickness + margin */
    Real margin;
    Real moved;
    bool is_recheck; /* The pairs go to CCD, not to the list. */
    bool start_apart;
    bool are_joined; /* by a seam */
    GLOBAL PatchList *list;
} PatchPair;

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

/* `own` is patch p, and `other` is patch q. */
INLINE PatchPair patch_pair(const Buffers *buffers, const PatchView *own, const PatchView *other,
                            int p, int q, bool is_recheck)
{
    Real thickness = pair_thickness(buffers, p, other->patch.is_mesh_collider, other->reals);
    Real rounding = other->patch.is_mesh_collider != 0 ? other->reals->reach : 0;
    const PatchPair pair = {own,
                            other,
                            thickness,
                            rounding,
                            is_recheck ? 2 * CCD_MIN_GAP : 1,
                            is_recheck ? 0 : buffers->candidate_caches[p].margin,
                            buffers->candidate_caches[p].spread,
                            is_recheck,
                            start_apart(own, other, thickness + rounding),
                            is_joined_to(buffers, own, q),
                            buffers->patch_lists + p};
    return pair;
}

/* Whether the own features of a kind meet the other patch at all. An analytic collider has stopped
 * each particle's own step, but not an impact zone's. */
INLINE bool has_pairs_of_kind(const PatchPair *pair, int kind, bool is_one_patch)
{
    return kind == FEATURE_VERTEX ? pair->other->patch.is_proxy == 0 || pair->is_recheck
                                  : kind == FEATURE_EDGE || !is_one_patch;
}

/* Whether some of their features may share a particle or a skip bit. */
INLINE bool may_skip_pairs(const PatchPair *pair)
{
    return !pair->start_apart || pair->is_recheck;
}

/* The distance within which two features' boxes count as overlapping. */
INLINE Real range_of(const PatchPair *pair, int kind)
{
    return pair->thickness * (kind == FEATURE_EDGE ? EDGE_THICKNESS : 1) * pair->range +
           pair->margin + pair->rounding;
}

/* Negative where the boxes are apart. This is faster than a chain of six comparisons. */
INLINE Ints overlap_signs(Box a, Box b)
{
    Vec3 first = sub(b.high, a.low);
    Vec3 second = sub(a.high, b.low);
    return (signs_of(first.x) | signs_of(first.y) | signs_of(first.z)) |
           (signs_of(second.x) | signs_of(second.y) | signs_of(second.z));
}
