/* Commanding and reading grippers. */
#include "sim/systems/grippers.h"

#include "scene/limits.h"
#include "sim/api/pose_checks.h"
#include "sim/systems/sleep.h"

static BaizeStatus check_grippers(const BaizeWorld *world, const uint32_t *grippers, uint32_t count,
                                  BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    for (uint32_t i = 0; i < count; ++i) {
        REQUIRE(grippers, error);
        TRY(check_index("gripper", grippers[i], world->info.gripper_count, error));
    }
    return BAIZE_OK;
}

/* Each of the arrays may be NULL. */
typedef struct Commands {
    const double *positions;
    const double *orientations;
    const double *openings;
    const double *forces;
} Commands;

static BaizeStatus write_commands(BaizeWorld *world, const uint32_t *grippers, Commands commands,
                                  uint32_t count, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(gripper_states)));
    for (size_t i = 0; i < count; ++i) {
        const GripperPlan *plan = &world->model.gripper_plans.items[grippers[i]];
        GripperState state = gripper_state(world, &mapped, plan);
        if (commands.positions != NULL) {
            memcpy(state.position, commands.positions + 3 * i, sizeof state.position);
        }
        if (commands.orientations != NULL) {
            memcpy(state.orientation, commands.orientations + 4 * i, sizeof state.orientation);
        }
        state.wanted_opening =
            commands.openings != NULL ? commands.openings[i] : state.wanted_opening;
        state.force = commands.forces != NULL ? commands.forces[i] : state.force;
        mapped_set_record(&mapped, BUFFER_gripper_states, plan->record, &state);
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus baize_world_move_grippers(BaizeWorld *world, const uint32_t *grippers,
                                      const double *positions, const double *orientations,
                                      uint32_t count, BaizeError *error)
{
    TRY(check_grippers(world, grippers, count, error));
    for (uint32_t i = 0; i < count; ++i) {
        TRY(check_pose(positions, orientations, i, "gripper", grippers[i], error));
    }
    return write_commands(world, grippers, (Commands){positions, orientations, NULL, NULL}, count,
                          error);
}

BaizeStatus baize_world_command_grippers(BaizeWorld *world, const uint32_t *grippers,
                                         const double *openings, const double *forces,
                                         uint32_t count, BaizeError *error)
{
    TRY(check_grippers(world, grippers, count, error));
    for (uint32_t i = 0; i < count; ++i) {
        Range range = {0, world->model.gripper_plans.items[grippers[i]].max_opening, " m"};
        /* A caller may have had the greatest opening as a float. */
        TRY(openings != NULL && (float)openings[i] != (float)range.high
                ? scene_check_number(openings[i], range, "opening", error)
                : BAIZE_OK);
        TRY(forces != NULL ? scene_check_number(forces[i], RANGE_GRIP_FORCE, "force", error)
                           : BAIZE_OK);
    }
    /* Sleeping cloth would not notice a weaker grip, since nothing moves. */
    for (uint32_t i = 0; forces != NULL && i < count; ++i) {
        sleep_wake_scene(world, (size_t)world->model.gripper_plans.items[grippers[i]].scene);
    }
    return write_commands(world, grippers, (Commands){NULL, NULL, openings, forces}, count, error);
}

/* The pose and the opening come from the fingers, so they hold at any substep. */
static BaizeStatus read_gripper(BaizeWorld *world, const GripperPlan *plan, GripperState state,
                                BaizeGripperState *found, BaizeError *error)
{
    BaizePose fingers[2];
    TRY(baize_world_read_collider(world, plan->first_finger, &fingers[0], error));
    TRY(baize_world_read_collider(world, plan->first_finger + 1, &fingers[1], error));
    Quaternion orientation =
        followed_by(quaternion_at(plan->rest_orientation), quaternion_at(fingers[0].orientation));
    Vec3 across = sub(splat3(fingers[1].position), splat3(fingers[0].position));
    double span = dot3(across, rotated(orientation, vec3(1, 0, 0)));
    Vec3 to_tips = rotated(orientation, vec3(0, -plan->finger_size[1] / 2, 0));
    Vec3 velocity = scale(add(splat3(fingers[0].velocity), splat3(fingers[1].velocity)), 0.5);
    *found = (BaizeGripperState){
        .size = sizeof *found,
        .is_holding = state.is_holding != 0,
        .pose = fingers[0],
        .opening = fmax(span - plan->finger_size[0], 0),
        .force = state.is_holding != 0 ? fmax(state.force, state.resistance) : 0};
    vector_put(found->pose.position,
               add(add_scaled(splat3(fingers[0].position), across, 0.5), to_tips));
    vector_put(found->pose.velocity, add(velocity, cross3(splat3(fingers[0].spin), to_tips)));
    quaternion_put(found->pose.orientation, orientation);
    return BAIZE_OK;
}

BaizeStatus baize_world_read_grippers(BaizeWorld *world, BaizeGripperState *states, uint32_t count,
                                      BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_capacity(states, count, world->info.gripper_count, "grippers", error));
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(gripper_states)));
    BaizeStatus status = BAIZE_OK;
    for (size_t g = 0; status == BAIZE_OK && g < count; ++g) {
        const GripperPlan *plan = &world->model.gripper_plans.items[g];
        BaizeGripperState found;
        char *place = (char *)states + g * states->size;
        status = read_gripper(world, plan, gripper_state(world, &mapped, plan), &found, error);
        if (status == BAIZE_OK) {
            memmove(place, &states->size, sizeof states->size);
            status = result_deliver(place, &found, "BaizeGripperState", error);
        }
    }
    return backend_unmap(&mapped, status, error);
}
