/* Position Verlet in displacement form: the next move starts as the last one, plus gravity, less
 * drag. A move stays small, so float keeps g h^2 where position + g h^2 would round it away.
 * A pin's next move has been set by its path, or stays zero. */
#include "buffers.h"

KERNEL(predict)
{
    Chunk chunk = buffers->chunks[work.task];
    int scene = buffers->cloth_ints[chunk.cloth].scene;
    if (is_idle(buffers, work, scene)) {
        return;
    }
    bool weighs = cloth_age(buffers->scene_ints + scene, work) >=
                  buffers->cloth_reals[chunk.cloth].weighs_from;
    Vec3 gravity = weighs ? spread3(buffers->scene_reals[scene].gravity) : zero3();
    bool keeps_move = buffers->cloth_ints[chunk.cloth].rigid != 0 && has_quilt(buffers, scene);
    Lane drag = spread(buffers->scene_reals[scene].drag);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Vec3 move = load3(buffers->move + slot, work.stride);
        Lane inverse_mass = load(buffers->inverse_mass + slot);
        Vec3 next = choose3(inverse_mass > 0, add(move, add_scaled(gravity, move, -drag)), zero3());
        if (any_lane(inverse_mass == 0)) {
            next = choose3(inverse_mass == 0, load3(buffers->next + slot, work.stride), next);
        }
        store3(buffers->next + slot, work.stride, next);
        if (keeps_move) {
            store3(buffers->before + BEFORE_MOVE * work.stride + slot, work.stride, move);
        }
    }
}
