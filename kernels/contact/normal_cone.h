/* Normal cone culling of self-collision: connected patches whose normals all lie in one narrow cone
 * cannot intersect. */
#pragma once

#include "kernels/contact/candidate_cache.h"
#include "kernels/contact/patch_pair.h"

/* For LANES triangles: the normal n, and in w the bound that (n . axis)^2 must exceed. That is a
 * half angle of 60 degrees, or less for a collapsed triangle. A triangle always fails if the last
 * step moved a corner by more than the patch's `flex`, relative to its first corner. */
INLINE Record cone_terms(const Buffers *buffers, const PatchView *view, int first)
{
    Ints triangles = features_at(view, FEATURE_TRIANGLE, first);
    Vec3 normal = normal_of(corner_trace(buffers, view, triangles, 0, TRACE_POSITION),
                            corner_trace(buffers, view, triangles, 1, TRACE_POSITION),
                            corner_trace(buffers, view, triangles, 2, TRACE_POSITION));
    Real min_normal = view->reals->min_normal;
    Lane needed = vmax(square(normal), splat(min_normal * min_normal)) * REAL(0.25);
    Real flex = view->reals->flex * view->reals->flex;
    Box steps = box_in(view->leaf, NODE_STEP);
    if (any_lane(square(sub(steps.high, steps.low)) >= flex)) {
        Vec3 step = corner_trace(buffers, view, triangles, 0, TRACE_STEP);
        Lane max_moved =
            vmax(square(sub(corner_trace(buffers, view, triangles, 1, TRACE_STEP), step)),
                 square(sub(corner_trace(buffers, view, triangles, 2, TRACE_STEP), step)));
        needed = vselect(max_moved < flex, needed, splat(FAR_AWAY));
    }
    return record(normal, vselect(are_features(view, FEATURE_TRIANGLE, first), needed, splat(-1)));
}

INLINE Mask strays_from_cone(Record terms, Vec3 axis)
{
    Lane along = vmax(dot3(terms.v, axis), splat(0));
    return along * along <= terms.w;
}

/* Two patches, or one with itself, are culled if this holds, they share a vertex, and no triangle
 * of either strays from the cone about the sum of their mean normals. */
INLINE bool may_cull(const PatchView *own, const PatchView *other)
{
    return other->patch.cloth == own->patch.cloth && !start_apart(own, other, own->reals->radius) &&
           own->slots[PATCH_RIM * MAX_LANES] + other->slots[PATCH_RIM * MAX_LANES] < RIM_TANGLED;
}

/* A list that leaves out a culled patch is good only while the cone test is. */
INLINE void limit_slack_to_cones(const Buffers *buffers, int p)
{
    GLOBAL CandidateCache *cache = buffers->candidate_caches + p;
    cache->slack = smaller(cache->slack, buffers->patch_reals[p].flex + cache->spread);
}
