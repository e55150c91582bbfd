/* The mid phase's boxes are swept from one step back to one step ahead. They are oriented with the
 * own patch and move with it, so they stay thin at any angle and speed. */
#pragma once

#include "kernels/contact/patch_view.h"

/* No axis is longer than 1. Those of a crumpled patch may be shorter, which only widens boxes. */
typedef struct Frame {
    Vec3 axes[3];
    Vec3 origin;
    Vec3 drift;
} Frame;

INLINE void frame_patch(const Buffers *buffers, const PatchView *view, Vec3 normal, Frame *frame)
{
    Box steps = box_in(view->leaf, NODE_STEP);
    frame->axes[0] = normalize3(line_across(buffers, view, 0));
    frame->axes[1] = normalize3(normal);
    frame->axes[2] = flush_tiny3(cross3(frame->axes[0], frame->axes[1]));
    frame->origin = box_in(view->leaf, NODE_CURRENT).low;
    frame->drift = scale(add(steps.low, steps.high), splat(REAL(0.5)));
}

INLINE Vec3 in_frame(const Frame *frame, Vec3 v)
{
    return vec3(dot3(frame->axes[0], v), dot3(frame->axes[1], v), dot3(frame->axes[2], v));
}

INLINE Box vertex_box(const Frame *frame, Vec3 position, Vec3 step)
{
    Vec3 middle = in_frame(frame, sub(position, frame->origin));
    return box_widened(box_of(middle, middle), vabs3(in_frame(frame, sub(step, frame->drift))));
}
