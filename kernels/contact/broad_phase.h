/* Broad phase: queries the BVH for the patches that a patch may touch, culls neighbours by their
 * normal cones, and passes the rest to the mid phase. */
#pragma once

#include "kernels/contact/mid_phase.h"
#include "kernels/contact/normal_cone.h"

/* Per axis, the largest difference between a step in one box and a step in the other. */
INLINE Vec3 relative_steps(Box a, Box b)
{
    return vec3(vmax(a.high.x - b.low.x, b.high.x - a.low.x),
                vmax(a.high.y - b.low.y, b.high.y - a.low.y),
                vmax(a.high.z - b.low.z, b.high.z - a.low.z));
}

/* Of a node's leaves in `bits`, those that come near patch p. This is tighter than the BVH query,
 * whose boxes are swept by absolute motion: these are swept by relative motion. */
INLINE unsigned leaves_near(const Buffers *buffers, int p, GLOBAL const Real *own, int node,
                            unsigned bits, Real margin, bool is_recheck)
{
    GLOBAL const PatchReals *reals = buffers->patch_reals + p;
    unsigned near = 0;
    for (int child = 0; child < FANOUT; child += LANES) {
        if (LANES == 1 && (bits >> child & 1) == 0) {
            continue;
        }
        Lane radius = load(buffers->nodes + NODE_AT(node, NODE_RADIUS, child));
        Lane changed = load(buffers->nodes + NODE_AT(node, NODE_CHANGED, child));
        Box box = box_widened(
            box_in(own, NODE_CURRENT),
            relative_steps(box_in(own, NODE_STEP), boxes_at(buffers, node, NODE_STEP, child)));
        box = box_grown(box, vselect(radius > 0, radius + reals->radius, reals->reach - radius) +
                                 margin);
        near |= lane_bits(boxes_overlap(box, boxes_at(buffers, node, NODE_CURRENT, child)) &
                          (changed + own[NODE_CHANGED * FANOUT] >= (Real)(is_recheck ? 1 : 0)))
                << child;
    }
    return near & bits;
}

/* Finds patch p's contact pairs, with a whole work-group. Returns whether the cone test culled a
 * patch. `is_recheck` is for after impact zones have moved: the pairs that they changed go to CCD,
 * and nothing is listed. */
OUT_OF_LINE bool find_patch_pairs(const Buffers *buffers, Work work, int p, bool is_recheck)
{
    PatchView own;
    PatchView another;
    ConeTerms own_terms;
    Frame frame;
    PatchBoxes boxed;
    bool has_boxes = false;
    bool has_culled = false;
    view_patch(buffers, p, is_recheck, &own);
    Vec3 own_normal = mean_normal(buffers, &own);
    find_cone_terms(buffers, &own, &own_terms);
    Real margin = is_recheck ? 0 : buffers->candidate_caches[p].margin;
    BvhQuery query;
    query_start(&query, buffers->bvhs + own.patch.scene, own.patch.first_partner,
                box_grown(box_in(own.leaf, NODE_SWEPT), splat(margin)));
    for (unsigned bits = query_next(&query, buffers); bits != 0;
         bits = query_next(&query, buffers)) {
        int node = query.bvh->first_nodes[0] + query.index;
        FOR_BITS (child, leaves_near(buffers, p, own.leaf, node, bits, margin, is_recheck)) {
            int q = buffers->leaf_patches[query.bvh->first_patch + query.index * FANOUT + child];
            if (q != p) {
                view_patch(buffers, q, is_recheck, &another);
            }
            const PatchView *other = q != p ? &another : &own;
            if (other->patch.cloth == own.patch.cloth &&
                !start_apart(&own, other, own.reals->radius) &&
                passes_cone_test(buffers, &own, own_normal, &own_terms, other)) {
                has_culled = true;
                continue;
            }
            if (!has_boxes) {
                frame_patch(buffers, &own, own_normal, &frame);
                box_patch(buffers, &own, &frame, &boxed);
                has_boxes = true;
            }
            find_pairs_between(buffers, work, &boxed, other, p, q, is_recheck);
        }
    }
    return has_culled;
}
