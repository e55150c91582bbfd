/* Normal cone culling of self-collision: connected patches whose normals all lie in one narrow cone
 * cannot intersect. */
#pragma once

#include "kernels/contact/patch_view.h"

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

/* A whole patch's cone_terms, which the CPU shape computes once for all its partners. */
typedef struct ConeTerms {
    Record rows[GPU_SHAPE ? 1 : PATCH_TRIANGLES / LANES];
} ConeTerms;

INLINE void find_cone_terms(const Buffers *buffers, const PatchView *view, ConeTerms *terms)
{
    for (int i = 0; !GPU_SHAPE && i < PATCH_TRIANGLES; i += LANES) {
        terms->rows[i / LANES] = cone_terms(buffers, view, i);
    }
}

INLINE bool is_in_cone(const Buffers *buffers, const PatchView *view, const ConeTerms *terms,
                       Vec3 axis)
{
    Mask strays = splat(0) > 0;
    for (int i = 0; (LANES > 1 || !any_lane(strays)) && i < PATCH_TRIANGLES; i += LANES) {
        Record own = GPU_SHAPE ? cone_terms(buffers, view, i) : terms->rows[i / LANES];
        Lane along = vmax(dot3(own.v, axis), splat(0));
        strays |= along * along <= own.w;
    }
    return !any_lane(strays);
}

INLINE bool are_joined(const PatchView *a, const PatchView *b)
{
    Mask shared = splat(0) > 0;
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Ints others = corner_slot(b, ints_from(first), 0);
        UNROLL_FOR_SIMD
        for (int own = 0; own < PATCH_VERTICES; ++own) {
            shared |= others == vertex_slot(a, own);
        }
    }
    return any_lane(shared);
}

/* Whether the pair can be culled. `other` may be `own`. */
INLINE bool passes_cone_test(const Buffers *buffers, const PatchView *own, Vec3 own_normal,
                             const ConeTerms *own_terms, const PatchView *other)
{
    if (own->slots[PATCH_RIM * MAX_LANES] + other->slots[PATCH_RIM * MAX_LANES] >= RIM_TANGLED) {
        return false;
    }
    if (own == other) {
        return is_in_cone(buffers, own, own_terms, normalize3(own_normal));
    }
    Vec3 axis = normalize3(add(own_normal, mean_normal(buffers, other)));
    if (!is_in_cone(buffers, own, own_terms, axis) || !are_joined(own, other)) {
        return false;
    }
    ConeTerms terms;
    find_cone_terms(buffers, other, &terms);
    return is_in_cone(buffers, other, &terms, axis);
}
