/* A gripper's pads: the faces of its two box colliders that look at each other. A finger's first
 * axis is the closing axis, and the other two are its length and its width. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/colliders/shapes.h"

INLINE int gripper_at(int scene, int gripper)
{
    return scene * MAX_GRIPPERS + gripper;
}

INLINE int first_finger(const Buffers *buffers, int gripper)
{
    return (int)buffers->grippers[gripper].finger;
}

/* A particle's position in a finger's own axes. */
INLINE Vec3 on_finger(const Buffers *buffers, Work work, GLOBAL const Collider *finger, int slot)
{
    return to_local(finger, offset_from(load_point(buffers, work, slot), collider_center(finger)));
}

INLINE GLOBAL Real *grip_plane(const Buffers *buffers, Work work, int plane, int slot)
{
    return buffers->grips + plane * work.stride + slot;
}
