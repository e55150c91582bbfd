/* Grippers that hold cloth in a batch, with all that else can happen to a member. */
#include "support/batches.h"

/* A square in the plane x = 0, whose top is between the fingers. */
#define UPRIGHT                                                                                    \
    "grid: {size: [0.06, 0.06], particles: [7, 7]}, rotate: [0, 0, 90], translate: [0, -0.01, 0]"
#define GRIPPER "grippers: [{max_opening: 0.004, force: 2}]\n"

/* Closes the member's gripper, carries the cloth and lets it go, by the member's own frame. */
static void handle(BaizeWorld *world, uint32_t scene, uint32_t frame)
{
    double opening = frame < 8 ? 0 : 0.004;
    assert_succeeds(baize_world_command_grippers(world, &scene, &opening, NULL, 1, &error));
    if (frame >= 3 && frame < 7) {
        const double position[] = {0.002 * (frame - 2), 0.001 * (frame - 2), 0};
        assert_succeeds(baize_world_move_grippers(world, &scene, position, NULL, 1, &error));
    }
}

static void handle_frames(BaizeBatch *batch, int frames)
{
    for (int frame = 0; frame < frames; ++frame) {
        for (uint32_t m = 0; m < baize_batch_member_count(batch); ++m) {
            uint32_t scene = 0;
            BaizeWorld *world = baize_batch_member_world(batch, m, &scene);
            handle(world, scene, baize_batch_member_frame(batch, m));
        }
        batch_steps(batch, 1);
    }
}

static bool member_holds(BaizeBatch *batch, uint32_t member)
{
    uint32_t scene = 0;
    BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    BaizeGripperState states[KINDS] = {BAIZE_GRIPPER_STATE_INIT};
    assert_succeeds(
        baize_world_read_grippers(world, states, baize_world_info(world)->gripper_count, &error));
    return states[scene].is_holding;
}

static void assert_handled_as_alone(BaizeBatch *batch)
{
    for (uint32_t m = 0; m < baize_batch_member_count(batch); ++m) {
        const BaizeScene *scene = batch->scenes.items[m];
        BaizeWorld *world = world_alone(scene, false);
        uint32_t frames = baize_batch_member_frame(batch, m);
        for (uint32_t frame = 0; frame < frames; ++frame) {
            handle(world, 0, frame);
            assert_succeeds(baize_world_step(world, &error));
        }
        require(member_hash(batch, m) == hash_alone(world, scene, frames),
                "member %u differs from its scene alone, in frame %u", m, frames);
    }
}

static void a_grip_outlasts_resets_of_others_and_its_own_checkpoint(void **state)
{
    (void)state;
    BaizeScene *scenes[KINDS] = {
        scene_from(GRIPPER "cloths: [{" UPRIGHT ", material: cotton}]"),
        scene_from(GRIPPER "preroll: 0.03\nsolver: {sleep: true}\ncloths: [{" UPRIGHT
                           ", material: {stretch: 20, shear: 5}}]"),
        scene_from(GRIPPER "cloths: [{" UPRIGHT ", material: {stretch: 20, shear: 5, tear: 0.1},\n"
                           "  pins: [{box: [[-1, -1, -1], [1, -0.039, 1]], path: {hermite: {begin: "
                           "0.03, end: 0.1, x1: [0, -0.03, 0]}}}]}]"),
        scene_from(GRIPPER "fps: 50\ncloths: [{" UPRIGHT ", material: {springs: {structural: "
                           "rigid, shear: rigid, bend: 0}}}]")};
    BaizeBatch *batch = batch_with(backend_under_test, scenes, KINDS);
    handle_frames(batch, 2);
    reset_member(batch, 0, NULL);
    handle_frames(batch, 3);
    BaizeCheckpoint *saved[KINDS];
    for (uint32_t m = 0; m < KINDS; ++m) {
        require(member_holds(batch, m), "member %u holds nothing", m);
        saved[m] = checkpoint_of(batch, m);
    }
    reset_member(batch, 3, scenes[1]);
    handle_frames(batch, 5);
    assert_true(member_warns(batch, 2, "cloth tore"));
    assert_false(member_holds(batch, 1));
    assert_handled_as_alone(batch);
    assert_succeeds(
        baize_batch_resume(batch, NULL, (const BaizeCheckpoint *const *)saved, 3, &error));
    handle_frames(batch, 2);
    assert_handled_as_alone(batch);
    baize_batch_destroy(batch);
    for (uint32_t m = 0; m < KINDS; ++m) {
        baize_checkpoint_close(saved[m]);
        baize_scene_destroy(scenes[m]);
    }
}

/* Sleeping particles are pinned, but by no pin. A finger is the world's first collider here. */
static void a_gripper_does_not_feel_another_members_sleeping_cloth(void **state)
{
    (void)state;
    BaizeScene *scenes[] = {
        scene_from("grippers: [{}]"),
        scene_from("fps: 4\ndrag: 20\nsolver: {sleep: true}\ncloths:\n"
                   "- {grid: {size: [0.01, 2], particles: [2, 400]}, translate: [0, 0.001, 0],\n"
                   "   self_collision: false, material: {stretch: 0.1, shear: 0.03}}\n"
                   "colliders: [{plane: {}}, {sphere: {center: [-0.02, 0, 1], radius: 0.01},\n"
                   "  path: {hermite: {begin: 1, end: 3, x1: [0.01, 0, 0]}}}]\n")};
    BaizeBatch *batch = batch_with(backend_under_test, scenes, 2);
    bool was_partly_asleep = false;
    for (int frame = 0; frame < 12; ++frame) {
        batch_steps(batch, 1);
        uint32_t asleep =
            baize_world_info(baize_batch_member_world(batch, 1, NULL))->sleeping_particles;
        was_partly_asleep = was_partly_asleep || (asleep > 0 && asleep < 800);
        assert_point(baize_batch_world(batch, 0)->forces.items[0].xyz, 0, 0, 0, 0);
    }
    assert_true(was_partly_asleep);
    assert_members_are_as_alone(batch);
    baize_batch_destroy(batch);
    baize_scene_destroy(scenes[0]);
    baize_scene_destroy(scenes[1]);
}

/* Only a world with a gripper measures forces unasked. */
static void a_reset_brings_the_first_gripper_and_takes_the_last(void **state)
{
    (void)state;
    BaizeScene *bare = scene_from("colliders: [{plane: {}}]");
    BaizeScene *gripper = scene_from(GRIPPER);
    BaizeBatch *batch = batch_with(backend_under_test, (BaizeScene *[]){bare, bare}, 2);
    for (int k = 0; k < 2; ++k) {
        reset_member(batch, 0, k == 0 ? gripper : bare);
        batch_steps(batch, 1);
        assert_members_are_as_alone(batch);
    }
    baize_batch_destroy(batch);
    baize_scene_destroy(bare);
    baize_scene_destroy(gripper);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_grip_outlasts_resets_of_others_and_its_own_checkpoint),
        scratch_test(a_gripper_does_not_feel_another_members_sleeping_cloth),
        scratch_test(a_reset_brings_the_first_gripper_and_takes_the_last),
    };
    return run_on_each_grouping(tests, COUNT_OF(tests), 0);
}
