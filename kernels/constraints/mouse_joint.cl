/* Particles in a hand go where it says, whatever their springs want. Colliders still stop them. */
#include "kernels/buffers.h"

KERNEL(drag_held)
{
    FOR_LANES (i, HELD_PER_TASK) {
        int index = work.task * HELD_PER_TASK + i;
        Held held = buffers->held[index];
        if (held.slot < 0) {
            continue;
        }
        ClothInts cloth = buffers->cloth_ints[held.cloth];
        if (is_idle(buffers, work, cloth.scene) || buffers->inverse_mass[held.slot] == 0) {
            continue;
        }
        GLOBAL const SceneReals *scene = buffers->scene_reals + cloth.scene;
        Vec3 way = offset_from(point(spread3(buffers->held_targets + 3 * index), zero3()),
                               load_point(buffers, work, held.slot));
        Real share = least(scene->hand_gain, scene->hand_limit * inverse_root(square(way)));
        store3(sprung_move(buffers, cloth) + held.slot, work.stride, scale(way, share));
    }
}
