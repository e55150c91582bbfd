/* The broad phase's tests of one patch against the leaves that a BVH query has found. */
#pragma once

#include "kernels/contact/bvh.h"

/* Per axis, the largest difference between a step in one box and a step in the other. */
INLINE Vec3 relative_steps(Box a, Box b)
{
    return vec3(vmax(a.high.x - b.low.x, b.high.x - a.low.x),
                vmax(a.high.y - b.low.y, b.high.y - a.low.y),
                vmax(a.high.z - b.low.z, b.high.z - a.low.z));
}

/* Whether a node's leaves from `child` on come near patch p, whose leaf is `own`. This is tighter
 * than the BVH query, whose boxes are swept by absolute motion: these are swept by relative motion.
 */
INLINE Mask leaves_near(const Buffers *buffers, int p, GLOBAL const Real *own, int node, int child,
                        Real margin, bool is_recheck)
{
    GLOBAL const PatchReals *reals = buffers->patch_reals + p;
    Lane radius = load(buffers->nodes + NODE_AT(node, NODE_RADIUS, child));
    Lane changed = load(buffers->nodes + NODE_AT(node, NODE_CHANGED, child));
    Box box = box_widened(
        box_in(own, NODE_CURRENT),
        relative_steps(box_in(own, NODE_STEP), boxes_at(buffers, node, NODE_STEP, child)));
    box =
        box_grown(box, vselect(radius > 0, radius + reals->radius, reals->reach - radius) + margin);
    return boxes_overlap(box, boxes_at(buffers, node, NODE_CURRENT, child)) &
           (changed + own[NODE_CHANGED * FANOUT] >= (Real)(is_recheck ? 1 : 0));
}
