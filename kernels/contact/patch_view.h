/* A patch, ready for its features to be read. In the CPU shape its vertices are copied to tables.
 */
#ifndef BAIZE_KERNELS_CONTACT_PATCH_VIEW_H
#define BAIZE_KERNELS_CONTACT_PATCH_VIEW_H

#include "../math/ints.h"
#include "../quilt.h"

#define VIEW_TABLE (GPU_SHAPE ? 1 : TABLE_SIZE)

typedef struct PatchView {
    Real traces[TRACE_RECORDS][3][VIEW_TABLE];
    int copied_slots[VIEW_TABLE];
    Patch patch;
    GLOBAL const PatchReals *reals;
    GLOBAL const PatchShape *shape;
    GLOBAL const int *slots; /* MAX_LANES apart */
    GLOBAL const Real *leaf;
    Real drift[3]; /* the middle of its vertices' last steps */
} PatchView;

INLINE void view_patch(const Buffers *buffers, int p, PatchView *view)
{
    view->patch = buffers->patches[p];
    view->reals = buffers->patch_reals + p;
    view->shape = buffers->patch_shapes + view->patch.shape;
    PREFETCH(view->shape, sizeof *view->shape);
    view->slots = buffers->patch_slots + PATCH_AT(p, 0);
    view->leaf = leaf_planes(buffers, view->patch);
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        view->drift[axis] = (view->leaf[(NODE_STEP + axis) * FANOUT] +
                             view->leaf[(NODE_STEP + 3 + axis) * FANOUT]) *
                            REAL(0.5);
    }
    for (int first = 0; !GPU_SHAPE && first < PATCH_VERTICES; first += LANES) {
        Indices slots;
        UNROLL
        for (int lane = 0; lane < LANES; ++lane) {
            slots.at[lane] = view->copied_slots[first + lane] =
                view->slots[(first + lane) * MAX_LANES];
        }
        UNROLL
        for (int k = 0; k < TRACE_RECORDS; ++k) {
            Vec3 v = trace_of(buffers, slots, k);
            store_private(view->traces[k][0] + first, v.x);
            store_private(view->traces[k][1] + first, v.y);
            store_private(view->traces[k][2] + first, v.z);
        }
    }
}

/* Those past the last are the patch's first vertex. */
INLINE Ints features_at(const PatchView *view, int kind, int first)
{
    return load_ints((GLOBAL const int *)view->shape->features[kind] + first);
}

INLINE Mask are_features(const PatchView *view, int kind, int first)
{
    return lane_numbers() < (Real)(view->shape->counts[kind] - first);
}

INLINE Ints corner_of(Ints features, int corner)
{
    return features >> 8 * corner & (PATCH_VERTICES - 1);
}

INLINE Ints corner_slot(const PatchView *view, Ints features, int corner)
{
#if GPU_SHAPE
    return view->slots[corner_of(features, corner) * MAX_LANES];
#else
    return pick_ints(view->copied_slots, corner_of(features, corner));
#endif
}

INLINE Vec3 corner_trace(const Buffers *buffers, const PatchView *view, Ints features, int corner,
                         int which)
{
    Ints vertex = corner_of(features, corner);
    return GPU_SHAPE
               ? trace_of(buffers, indices_of(corner_slot(view, features, corner)), which)
               : vec3(pick(view->traces[which][0], vertex), pick(view->traces[which][1], vertex),
                      pick(view->traces[which][2], vertex));
}

INLINE Vec3 drift_of(const PatchView *view)
{
    return vec3(spread(view->drift[0]), spread(view->drift[1]), spread(view->drift[2]));
}

/* Round where they are from a step ago to a step ahead, as seen from the drifting patch. A feature
 * of kind k has k + 1 corners. */
INLINE Box feature_boxes(const Buffers *buffers, const PatchView *view, int kind, Ints features)
{
    Box box = box_of(zero3(), zero3());
    UNROLL
    for (int corner = 0; corner <= kind; ++corner) {
        Vec3 place = corner_trace(buffers, view, features, corner, TRACE_PLACE);
        Box own =
            box_widened(box_of(place, place),
                        magnitude3(sub(corner_trace(buffers, view, features, corner, TRACE_STEP),
                                       drift_of(view))));
        box = corner == 0 ? own : box_joined(box, own);
    }
    return box;
}

INLINE Vec3 normal_of(Vec3 a, Vec3 b, Vec3 c)
{
    return settle3(cross3(sub(b, a), sub(c, a)));
}

/* Of some triangles: each is 1 long, or less if it is squashed; or zero if the last step has moved
 * a corner by more than the patch's flex, relative to the first. */
INLINE Vec3 steady_normals(const Buffers *buffers, const PatchView *view, Ints triangles)
{
    Vec3 places[3];
    Vec3 steps[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        places[k] = corner_trace(buffers, view, triangles, k, TRACE_PLACE);
        steps[k] = corner_trace(buffers, view, triangles, k, TRACE_STEP);
    }
    Vec3 normal = normal_of(places[0], places[1], places[2]);
    Real least_normal = view->reals->least_normal;
    Mask is_steady = most(square(sub(steps[1], steps[0])), square(sub(steps[2], steps[0]))) <
                     view->reals->flex * view->reals->flex;
    return scale(normal,
                 or_zero(is_steady,
                         inverse_root(most(square(normal), spread(least_normal * least_normal)))));
}

/* A patch's first triangle is in its middle. */
INLINE Vec3 middle_normal(const Buffers *buffers, const PatchView *view)
{
    return steady_normals(buffers, view,
                          spread_int((int)view->shape->features[FEATURE_TRIANGLE][0]));
}

/* Whether every triangle is steady, and turned under 60 degrees from the axis. */
APART bool lies_flat(const Buffers *buffers, const PatchView *view, Vec3 axis)
{
    Lane half_length = root(square(axis)) * REAL(0.5);
    bool flat = true;
    for (int i = 0; (flat || LANES > 1) && i < view->shape->counts[FEATURE_TRIANGLE]; i += LANES) {
        Vec3 normals = steady_normals(buffers, view, features_at(view, FEATURE_TRIANGLE, i));
        flat &= !any_lane(are_features(view, FEATURE_TRIANGLE, i) &
                          (dot3(normals, axis) <= half_length));
    }
    return flat;
}

INLINE int vertex_slot(const PatchView *view, int vertex)
{
    return GPU_SHAPE ? view->slots[vertex * MAX_LANES] : view->copied_slots[vertex];
}

INLINE bool are_joined(const PatchView *a, const PatchView *b)
{
    Mask shared = spread(0) > 0;
    for (int first = 0; first < PATCH_VERTICES; first += LANES) {
        Ints others =
            GPU_SHAPE ? spread_int(vertex_slot(b, first)) : ints_of(b->copied_slots + first);
        for (int own = 0; own < a->shape->vertex_count; ++own) {
            shared |= others == vertex_slot(a, own);
        }
    }
    return any_lane(shared);
}

#endif
