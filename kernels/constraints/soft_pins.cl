/* Pulls the particles of soft pins towards their holds. Where forces are measured, it also gives
 * each hard pin the weight and the inertia of its own particles. */
#include "kernels/colliders/force_sums.h"
#include "kernels/constraints/soft_constraint.h"

KERNEL(pull_pins)
{
    Grip grip = buffers->grips[work.task];
    if (grip.kind > GRIP_SOFT_PIN || is_idle(buffers, work, grip.scene)) {
        return;
    }
    GLOBAL const SceneReals *scene = buffers->scene_reals + grip.scene;
    Softness softness = softness_for(buffers->grip_reals[work.task].softness, scene->ticks);
    FOR_LANES (i, grip.hold_count) {
        GLOBAL const Hold *hold = buffers->holds + grip.first_hold + i;
        int slot = buffers->hold_targets[grip.first_hold + i];
        Vec3 on_pin = scale(add_scaled(sub(spread3(scene->gravity), spread3(hold->gain)),
                                       spread3(hold->move), -scene->drag),
                            hold->mass);
        if (grip.kind == GRIP_SOFT_PIN) {
            GLOBAL Real *moves = sprung_move(buffers, buffers->cloth_ints[grip.cloth]) + slot;
            Vec3 move = load3(moves, work.stride);
            Vec3 stretch = offset_from(load_point(buffers, work, slot),
                                       point(spread3(hold->position), spread3(hold->low)));
            Real inverse_mass = buffers->inverse_mass[slot];
            Real give = soft_give(softness, inverse_mass);
            Vec3 impulse = soft_impulse(give, inverse_mass,
                                        soft_error(give, sub(move, spread3(hold->move)),
                                                   scale(stretch, softness.bias), zero3()));
            store3(moves, work.stride, add_scaled(move, impulse, inverse_mass));
            on_pin = scale(impulse, -1);
        }
        if (measures_forces(buffers, grip.scene)) {
            note_pin_forces(buffers, grip.scene, counting_from(slot), 1, on_pin);
        }
    }
}
