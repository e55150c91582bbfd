#include "model/grippers/grippers.h"

#include "motion/trajectory.h"

static BaizeStatus add_gripper(Model *model, int scene, const BaizeGripperDef *def,
                               BaizeError *error)
{
    TRY(GROW_TO(model->grippers, MAX_GRIPPERS * model->scene_ints.count, error));
    TRY(GROW_TO(model->gripper_states, MAX_GRIPPERS * model->scene_ints.count, error));
    SceneInts *ints = &model->scene_ints.items[scene];
    GripperPlan plan = {.scene = scene,
                        .record = (size_t)scene * MAX_GRIPPERS + (size_t)ints->gripper_count++,
                        .first_finger = (uint32_t)ints->first_collider + def->first_finger,
                        .max_opening = def->max_opening};
    model->rest_colliders.items[plan.first_finger].collider.is_finger = 1;
    model->rest_colliders.items[plan.first_finger + 1].collider.is_finger = 1;
    memcpy(plan.finger_size, def->finger_size, sizeof plan.finger_size);
    quaternion_put(plan.rest_orientation, quaternion_from_degrees(def->rotate));
    model->grippers.items[plan.record] =
        (Gripper){.finger = plan.first_finger,
                  .max_opening = def->max_opening,
                  .travel = def->speed / model->scene_plans.items[scene].fps};
    GripperState *state = &model->gripper_states.items[plan.record];
    memcpy(state->position, def->position, sizeof state->position);
    memcpy(state->orientation, plan.rest_orientation, sizeof state->orientation);
    state->opening = state->wanted_opening = def->max_opening;
    state->force = def->force;
    return ARRAY_PUSH(model->gripper_plans, plan, error);
}

BaizeStatus grippers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error)
{
    for (size_t s = 0; s < model->scene_plans.count; ++s) {
        for (uint32_t g = 0; g < baize_scene_gripper_count(scenes[s]); ++g) {
            TRY(add_gripper(model, (int)s, baize_scene_gripper(scenes[s], g), error));
        }
    }
    return BAIZE_OK;
}
