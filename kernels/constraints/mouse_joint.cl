/* Mouse joint: grabbed particles move towards their targets, overriding their springs. Colliders
 * still stop them. */
#include "kernels/buffers.h"

KERNEL(solve_mouse_joint)
{
    FOR_LANES (i, GRABBED_PER_TASK) {
        int index = work.task * GRABBED_PER_TASK + i;
        Grabbed grabbed = buffers->grabbed[index];
        if (grabbed.slot < 0) {
            continue;
        }
        ClothInts cloth = buffers->cloth_ints[grabbed.cloth];
        if (is_idle(buffers, work, cloth.scene) || buffers->inverse_mass[grabbed.slot] == 0) {
            continue;
        }
        GLOBAL const SceneReals *scene = buffers->scene_reals + cloth.scene;
        Vec3 offset = offset_from(point(splat3(buffers->grabbed_targets + 3 * index), zero3()),
                                  load_point(buffers, work, grabbed.slot));
        Real fraction = vmin(scene->mouse_gain, scene->mouse_limit * vrsqrt(square(offset)));
        store3(sprung_move(buffers, cloth) + grabbed.slot, work.stride, scale(offset, fraction));
    }
}
