/* Soft pins: soft constraints from particles to their kinematic targets. If forces are measured, it
 * also adds to each hard pin's force the weight and inertia of its own particles. */
#include "kernels/colliders/force_sums.h"
#include "kernels/constraints/soft_constraint.h"

KERNEL(solve_soft_pins)
{
    AttachmentTask task = buffers->attachment_tasks[work.task];
    if (task.kind > ATTACH_SOFT_PIN || is_idle(buffers, work, task.scene)) {
        return;
    }
    GLOBAL const SceneReals *scene = buffers->scene_reals + task.scene;
    Softness softness = softness_for(buffers->attachment_reals[work.task].softness, scene->ticks);
    FOR_LANES (i, task.target_count) {
        GLOBAL const KinematicTarget *target = buffers->kinematic_targets + task.first_target + i;
        int slot = buffers->target_indices[task.first_target + i];
        Vec3 on_pin = scale(add_scaled(sub(splat3(scene->gravity), splat3(target->gain)),
                                       splat3(target->move), -scene->drag),
                            target->mass);
        if (task.kind == ATTACH_SOFT_PIN) {
            GLOBAL Real *moves = sprung_move(buffers, buffers->cloth_ints[task.cloth]) + slot;
            Vec3 move = load3(moves, work.stride);
            Vec3 stretch = offset_from(load_point(buffers, work, slot),
                                       point(splat3(target->position), splat3(target->low)));
            Real inverse_mass = buffers->inverse_mass[slot];
            Real compliance = soft_compliance(softness, inverse_mass);
            Vec3 impulse = soft_impulse(compliance, inverse_mass,
                                        soft_error(compliance, sub(move, splat3(target->move)),
                                                   scale(stretch, softness.bias), zero3()));
            store3(moves, work.stride, add_scaled(move, impulse, inverse_mass));
            on_pin = scale(impulse, -1);
        }
        if (measures_forces(buffers, task.scene)) {
            add_pin_forces(buffers, work.stride, task.scene, counting_from(slot), 1, on_pin);
        }
    }
}
