/* Access to a patch's vertices and features. The CPU shape copies the vertices to lookup tables. */
#pragma once

#include "kernels/contact/bvh.h"
#include "kernels/math/ints.h"

#define VIEW_TABLE (GPU_SHAPE ? 1 : TABLE_SIZE)

typedef struct PatchView {
    Real traces[TRACE_RECORDS][3][VIEW_TABLE];
    int copied_slots[VIEW_TABLE];
    Patch patch;
    GLOBAL const PatchReals *reals;
    GLOBAL const PatchShape *shape;
    GLOBAL const int *slots; /* MAX_LANES apart */
    GLOBAL const Real *leaf;
    int changed; /* a bit for each vertex that an impact zone has moved; all, unless rechecking */
} PatchView;

/* In the GPU shape the caller finds `changed` for a recheck. */
INLINE void view_patch(const Buffers *buffers, int p, bool is_recheck, PatchView *view)
{
    view->patch = buffers->patches[p];
    view->reals = buffers->patch_reals + p;
    view->shape = buffers->patch_shapes + view->patch.shape;
    PREFETCH(view->shape, sizeof *view->shape);
    view->slots = buffers->patch_slots + PATCH_AT(p, 0);
    view->leaf = leaf_planes(buffers, view->patch);
    unsigned changed = is_recheck ? 0 : ~0U;
    for (int first = 0; !GPU_SHAPE && first < PATCH_VERTICES; first += LANES) {
        Indices slots;
        UNROLL
        for (int lane = 0; lane < LANES; ++lane) {
            slots.at[lane] = view->slots[(first + lane) * MAX_LANES];
        }
        Record position = load_paired_records(buffers->traces + 4 * TRACE_POSITION, slots);
        changed |= lane_bits(position.w > 0) << first;

        store_ints(view->copied_slots + first, ints_of(slots.at));
        UNROLL
        for (int k = 0; k < TRACE_RECORDS; ++k) {
            Vec3 v = k == TRACE_POSITION ? position.v : trace_of(buffers, slots, k);
            store_private(view->traces[k][0] + first, v.x);
            store_private(view->traces[k][1] + first, v.y);
            store_private(view->traces[k][2] + first, v.z);
        }
    }
    view->changed = (int)changed;
}

/* Lanes past the last hold the patch's first vertex. */
INLINE Ints features_at(const PatchView *view, int kind, int first)
{
    return load_ints((GLOBAL const int *)view->shape->features[kind] + first);
}

INLINE Mask are_features(const PatchView *view, int kind, int first)
{
    return ints_from(first) < view->shape->counts[kind];
}

INLINE Ints corner_of(Ints features, int corner)
{
    return features >> 8 * corner & (PATCH_VERTICES - 1);
}

/* Two features that share one of these bits are skipped. Bit 1: at a junction of seams, which
 * counts only in patches that a seam joins. Bit 0: unchanged. */
INLINE Ints skip_bits_of(const PatchView *view, int kind, Ints features)
{
    Ints sewn = splat_int(0);
    Ints changed = splat_int(0);
    UNROLL
    for (int corner = 0; corner <= kind; ++corner) {
        sewn |= splat_int(view->patch.sewn) >> corner_of(features, corner);
        changed |= splat_int(view->changed) >> corner_of(features, corner);
    }
    return (sewn & 1) << 1 | (~changed & 1);
}

INLINE Ints corner_slot(const PatchView *view, Ints features, int corner)
{
#if GPU_SHAPE
    return view->slots[corner_of(features, corner) * MAX_LANES];
#else
    return lookup_ints(view->copied_slots, corner_of(features, corner));
#endif
}

INLINE Vec3 corner_trace(const Buffers *buffers, const PatchView *view, Ints features, int corner,
                         int which)
{
    Ints vertex = corner_of(features, corner);
    return GPU_SHAPE ? trace_of(buffers, indices_of(corner_slot(view, features, corner)), which)
                     : vec3(lookup(view->traces[which][0], vertex),
                            lookup(view->traces[which][1], vertex),
                            lookup(view->traces[which][2], vertex));
}

INLINE Vec3 normal_of(Vec3 a, Vec3 b, Vec3 c)
{
    return flush_tiny3(cross3(sub(b, a), sub(c, a)));
}

/* Line 0 or 1 of PatchShape.cross. */
INLINE Vec3 line_across(const Buffers *buffers, const PatchView *view, int line)
{
    Ints cross = splat_int((int)view->shape->cross);
    return flush_tiny3(sub(corner_trace(buffers, view, cross, 2 * line + 1, TRACE_POSITION),
                           corner_trace(buffers, view, cross, 2 * line, TRACE_POSITION)));
}

/* Its length is about the patch's area. */
INLINE Vec3 mean_normal(const Buffers *buffers, const PatchView *view)
{
    return flush_tiny3(cross3(line_across(buffers, view, 0), line_across(buffers, view, 1)));
}
