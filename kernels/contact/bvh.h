/* The BVH over a scene's patches: AABBs, refitting and queries.
 *
 * The host builds its topology. It is refitted in every substep, with each leaf swept from one step
 * back to one step ahead. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/records.h"

INLINE Vec3 trace_of(const Buffers *buffers, Indices slots, int which)
{
    return load_paired_records(buffers->traces + 4 * which, slots).v;
}

typedef struct Box {
    Vec3 low;
    Vec3 high;
} Box;

INLINE Box box_of(Vec3 low, Vec3 high)
{
    Box box = {low, high};
    return box;
}

INLINE Box box_with(Box box, Vec3 p)
{
    return box_of(vec3(vmin(box.low.x, p.x), vmin(box.low.y, p.y), vmin(box.low.z, p.z)),
                  vec3(vmax(box.high.x, p.x), vmax(box.high.y, p.y), vmax(box.high.z, p.z)));
}

INLINE Box box_union(Box a, Box b)
{
    return box_of(box_with(a, b.low).low, box_with(a, b.high).high);
}

INLINE Box box_widened(Box box, Vec3 by)
{
    return box_of(sub(box.low, by), add(box.high, by));
}

INLINE Box box_grown(Box box, Lane by)
{
    return box_widened(box, vec3(by, by, by));
}

/* The union of all lanes' boxes, in every lane. */
INLINE Box box_of_lanes(Box box)
{
    return box_of(vec3(splat(-max_lane(-box.low.x)), splat(-max_lane(-box.low.y)),
                       splat(-max_lane(-box.low.z))),
                  vec3(splat(max_lane(box.high.x)), splat(max_lane(box.high.y)),
                       splat(max_lane(box.high.z))));
}

INLINE Mask boxes_overlap(Box a, Box b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y) & (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}

/* The boxes of a node's children from `child` on, one per lane. */
INLINE Box boxes_at(const Buffers *buffers, int node, int plane, int child)
{
    GLOBAL const Real *from = buffers->nodes + NODE_AT(node, plane, child);
    return box_of(load3(from, FANOUT), load3(from + 3 * FANOUT, FANOUT));
}

INLINE GLOBAL Real *leaf_at(const Buffers *buffers, GLOBAL const Bvh *bvh, int leaf)
{
    return buffers->nodes + NODE_AT(bvh->first_nodes[0] + leaf / FANOUT, 0, leaf % FANOUT);
}

INLINE GLOBAL Real *leaf_planes(const Buffers *buffers, Patch patch)
{
    return leaf_at(buffers, buffers->bvhs + patch.scene, patch.leaf);
}

/* One child's box, in every lane. */
INLINE Box box_in(GLOBAL const Real *child, int plane)
{
    return box_of(splat3_planes(child + plane * FANOUT, FANOUT),
                  splat3_planes(child + (plane + 3) * FANOUT, FANOUT));
}

/* What a leaf holds of some of its patch's vertices. */
typedef struct LeafBounds {
    Box current;
    Box steps;
    Lane changed;
} LeafBounds;

/* Of `count` vertices from `row` on, in each of LANES patches from `first` on. */
INLINE LeafBounds bound_vertices(const Buffers *buffers, int first, int row, int count)
{
    Box empty = box_grown(box_of(zero3(), zero3()), splat(-FAR_AWAY));
    LeafBounds bounds = {empty, empty, splat(0)};
    for (int k = 0; k < count; ++k) {
        Indices slots = indices_at(buffers->patch_slots + PATCH_AT(first, row + k));
        Record now = load_paired_records(buffers->traces + 4 * TRACE_POSITION, slots);
        bounds.current = box_with(bounds.current, now.v);
        bounds.steps = box_with(bounds.steps, trace_of(buffers, slots, TRACE_STEP));
        bounds.changed += now.w;
    }
    return bounds;
}

INLINE void store_leaves(const Buffers *buffers, int first, LeafBounds bounds)
{
    Box current = bounds.current;
    Box steps = bounds.steps;
    LaneArray reaches;
    LaneArray cells;
    LaneArray radii;
    for (int lane = 0; lane < LANES; ++lane) {
        reaches.at[lane] = buffers->patch_reals[first + lane].reach;
        bool is_mesh_collider = buffers->patches[first + lane].is_mesh_collider != 0;
        radii.at[lane] =
            is_mesh_collider ? -reaches.at[lane] : buffers->patch_reals[first + lane].radius;
        cells.at[lane] = is_mesh_collider ? 0 : buffers->patch_reals[first + lane].cell;
    }
    /* In cloth that has blown up, every part may touch every other. Listing that takes hours. */
    Lane cell = load_private(cells.at);
    if (any_lane((cell > 0) & (length_bound(sub(steps.high, steps.low)) >
                               cell * BLOWUP_CELLS + BLOWUP_METRES))) {
        ATOMIC_OR(buffers->not_finite + buffers->patches[first].scene, FLEW_APART);
    }
    Box swept = box_grown(box_widened(current, box_with(steps, sub(zero3(), steps.low)).high),
                          load_private(reaches.at));
    const Lane planes[NODE_PLANES] = {
        swept.low.x,    swept.low.y,    swept.low.z,    swept.high.x,   swept.high.y,
        swept.high.z,   steps.low.x,    steps.low.y,    steps.low.z,    steps.high.x,
        steps.high.y,   steps.high.z,   current.low.x,  current.low.y,  current.low.z,
        current.high.x, current.high.y, current.high.z, bounds.changed, load_private(radii.at)};
    LaneArray numbers[NODE_PLANES];
    UNROLL
    for (int plane = 0; plane < NODE_PLANES; ++plane) {
        store_private(numbers[plane].at, flush_tiny(planes[plane]));
    }
    for (int lane = 0; lane < LANES; ++lane) {
        Patch patch = buffers->patches[first + lane];
        GLOBAL Real *to = leaf_planes(buffers, patch);
        /* Shape 0 marks a padding patch. */
        if (patch.shape != 0) {
            UNROLL
            for (int plane = 0; plane < NODE_PLANES; ++plane) {
                to[plane * FANOUT] = numbers[plane].at[lane];
            }
        }
    }
}

/* Refits the leaves of LANES patches from `first` on. */
OUT_OF_LINE void fit_leaves(const Buffers *buffers, int first)
{
    int count = 0;
    for (int lane = 0; lane < LANES; ++lane) {
        int own = buffers->patch_shapes[buffers->patches[first + lane].shape].vertex_count;
        count = own > count ? own : count;
    }
    store_leaves(buffers, first, bound_vertices(buffers, first, 0, count));
}

/* Refits the parents of `count` nodes of the level below `level`, with a whole work-group. */
INLINE void fit_parents(const Buffers *buffers, GLOBAL const Bvh *bvh, int level, int first,
                        int count)
{
    FOR_ITEMS (i, 7 * count) {
        int node = first + i / 7;
        int plane = i % 7 < 6 ? NODE_SWEPT + i % 7 : NODE_CHANGED;
        GLOBAL const Real *from =
            buffers->nodes + NODE_AT(bvh->first_nodes[level - 1] + node, plane, 0);
        Real sign = plane < 3 ? -1 : 1;
        Lane top = splat(-FAR_AWAY);
        UNROLL
        for (int child = 0; child < FANOUT; child += LANES) {
            top = vmax(top, load(from + child) * sign);
        }
        buffers->nodes[NODE_AT(bvh->first_nodes[level] + node / FANOUT, plane, node % FANOUT)] =
            max_lane(top) * sign;
    }
}

/* Refits the inner nodes from `level` up, with a whole work-group. */
INLINE void fit_branches(const Buffers *buffers, GLOBAL const Bvh *bvh, int level, int levels)
{
    for (; level < levels; ++level) {
        fit_parents(buffers, bvh, level, 0, bvh->first_nodes[level] - bvh->first_nodes[level - 1]);
        GLOBAL_BARRIER();
    }
}

/* Clamped, so that even a NaN or infinite box cannot overlap an empty child. */
INLINE Box query_box(Box box)
{
    Lane low = splat(-FAR_AWAY / 2);
    Lane high = splat(FAR_AWAY / 2);
    return box_of(vec3(vmax(box.low.x, low), vmax(box.low.y, low), vmax(box.low.z, low)),
                  vec3(vmin(box.high.x, high), vmin(box.high.y, high), vmin(box.high.z, high)));
}

/* A depth-first walk to the lowest nodes that overlap a box, for leaves from `first_leaf` on. */
typedef struct BvhQuery {
    Box box;
    GLOBAL const Bvh *bvh;
    int first_leaf;
    int level;
    int index; /* of the current node, within its level */
    /* A stack of the children still to visit: the current node's, then its ancestors'. It is
     * shifted and never indexed, so a GPU keeps it in registers. */
    unsigned left[MAX_LEVELS + 1];
} BvhQuery;

INLINE void query_start(BvhQuery *query, GLOBAL const Bvh *bvh, int first_leaf, Box box)
{
    *query = (BvhQuery){query_box(box), bvh, first_leaf, bvh->levels, 0, {1}};
}

/* A bit for each child of the current node that the query must visit. */
INLINE unsigned overlapping_children(const BvhQuery *query, const Buffers *buffers)
{
    unsigned bits = 0;
    int node = query->bvh->first_nodes[query->level] + query->index;
    for (int child = 0; child < FANOUT; child += LANES) {
        bits |= lane_bits(boxes_overlap(query->box, boxes_at(buffers, node, NODE_SWEPT, child)))
                << child;
    }
    int skipped = (query->first_leaf >> 4 * query->level) - query->index * FANOUT;
    return skipped <= 0 ? bits : skipped < FANOUT ? bits >> skipped << skipped : 0;
}

/* Advances to the next lowest node, and returns the bits of its leaves hit; 0 at the end. */
INLINE unsigned query_next(BvhQuery *query, const Buffers *buffers)
{
    for (;;) {
        while (query->level == 0 || query->left[0] == 0) {
            if (query->level == query->bvh->levels) {
                return 0;
            }
            ++query->level;
            query->index /= FANOUT;
            UNROLL
            for (int k = 0; k < MAX_LEVELS; ++k) {
                query->left[k] = query->left[k + 1];
            }
        }
        unsigned left = query->left[0];
        query->left[0] = left & (left - 1);
        UNROLL
        for (int k = MAX_LEVELS; k > 0; --k) {
            query->left[k] = query->left[k - 1];
        }
        --query->level;
        query->index = query->index * FANOUT + lowest_bit(left);
        unsigned bits = overlapping_children(query, buffers);
        query->left[0] = bits;
        if (query->level == 0 && bits != 0) {
            return bits;
        }
    }
}
