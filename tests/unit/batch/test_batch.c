/* A member of a batch gives the bits of its scene alone, whatever is done to it and to the others.
 */
#include "support/batches.h"
#include "support/caches.h"

#define SHEET "grid: {size: [0.1, 0.1], particles: [4, 4]}, material: {stretch: 20, shear: 5}"

/* All that goes by the clock: a preroll, gusts, a seam, a timed grasp with a path, a cache with a
 * pin that follows it, a shot, and cloth that starts inside a collider. */
static const char TIMED[] =
    "preroll: 0.03\nair: {wind: [1, 0, 0.5], gusts: 1, gust_period: 0.2}\ntable: 7ft\ncloths:\n"
    "- {" SHEET ", translate: [0, 0.01, 0], seams: {a: [0], b: [12], end: 0.1},\n"
    "   pins: [{sphere: {center: [0.05, 0, 0.05], radius: 0.03}, begin: 0.025, end: 0.11,\n"
    "           path: {hermite: {begin: 0.03, end: 0.1, x1: [0, 0.03, 0]}}}]}\n"
    "- {" SHEET ", translate: [0.5, 0.105, 0], pins: [{vertices: [5], follow: 0}]}\n"
    "colliders: [{mesh: floor.obj, scale: 0.03, translate: [0.5, 0.1, 0],\n"
    "             cache: {file: rising.pc2, fps: 8}},\n"
    "            {sphere: {center: [0, -0.008, 0], radius: 0.03},\n"
    "             path: {hermite: {end: 0.1, x1: [0.02, 0, 0]}}}]\n"
    "balls: [{position: [-0.3, 0, -0.2]}, {position: [-0.22, 0, -0.19]}]\n"
    "shots: [{at: 0.04, speed: 1}]\n";

/* The strip tears by frame 4. */
static const char TORN[] =
    "cloths:\n- {grid: {size: [0.1, 0.1], particles: [4, 4]}, material: {stretch: 20, shear: 5, "
    "tear: 0.1},\n   pins: [{vertices: [0, 4, 8, 12]}, {vertices: [3, 7, 11, 15], path: "
    "{hermite: {end: 0.1, x1: [0.1, 0, 0]}}}]}\n";

/* Its substeps adapt, and it sleeps by frame 4. */
static const char SLEEPY[] =
    "fps: 4\ndrag: 20\nsolver: {sleep: true}\ncolliders: [{plane: {}}]\ncloths:\n"
    "- {grid: {size: [0.1, 0.1], particles: [4, 4]}, translate: [0, 0.002, 0], "
    "self_collision: false, material: {springs: {structural: rigid}}}\n";

enum {
    KINDS = 4
};

static void load_kinds(BaizeScene *scenes[KINDS])
{
    write_floor();
    scenes[0] = scene_at(BAIZE_SOURCE_DIR "/tests/support/all_state.yaml");
    scenes[1] = scene_from(TIMED);
    scenes[2] = scene_from(TORN);
    scenes[3] = scene_from(SLEEPY);
}

/* The batch outlives the caller's references to its scenes. */
static BaizeBatch *batch_of_kinds(BaizeWorldDef def)
{
    BaizeScene *scenes[KINDS];
    load_kinds(scenes);
    BaizeBatch *batch = batch_with(def, scenes, KINDS);
    for (int k = 0; k < KINDS; ++k) {
        baize_scene_destroy(scenes[k]);
    }
    return batch;
}

static void batch_end(BaizeBatch *batch)
{
    baize_batch_destroy(batch);
}

static void a_reset_repeats_a_member_and_changes_no_other(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    batch_steps(batch, 4);
    for (uint32_t m = 0; m < KINDS; ++m) {
        reset_member(batch, m, NULL);
        assert_int_equal(baize_batch_member_frame(batch, m), 0);
        batch_steps(batch, 1);
    }
    assert_members_are_as_alone(batch);
    batch_steps(batch, 5);
    for (uint32_t m = 0; m < KINDS; ++m) {
        assert_int_equal(baize_batch_member_frame(batch, m), 5 + KINDS - m);
    }
    assert_members_are_as_alone(batch);
    batch_end(batch);
}

static void members_resume_from_checkpoints_and_start_other_scenes(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    batch_steps(batch, 4);
    BaizeCheckpoint *saved[KINDS];
    const BaizeScene *turned[KINDS];
    uint32_t members[KINDS];
    for (uint32_t m = 0; m < KINDS; ++m) {
        saved[m] = checkpoint_of(batch, m);
        members[m] = (m + 1) % KINDS;
        turned[m] = batch->scenes.items[m];
    }
    /* Each scene moves on to the next member, and is resumed there. */
    assert_succeeds(baize_batch_reset(batch, members, turned, KINDS, &error));
    batch_steps(batch, 1);
    assert_succeeds(
        baize_batch_resume(batch, members, (const BaizeCheckpoint *const *)saved, 3, &error));
    assert_int_equal(baize_batch_member_frame(batch, 1), 4);
    assert_int_equal(baize_batch_member_frame(batch, 0), 1);
    batch_steps(batch, 1);
    reset_member(batch, 1, turned[2]);
    batch_steps(batch, 3);
    assert_members_are_as_alone(batch);
    for (uint32_t m = 0; m < KINDS; ++m) {
        baize_checkpoint_close(saved[m]);
    }
    batch_end(batch);
}

static void slices_of_a_frame_and_a_deferred_preroll_change_nothing(void **state)
{
    (void)state;
    BaizeWorldDef def = backend_under_test;
    def.defers_preroll = true;
    def.threads = 2;
    BaizeBatch *batch = batch_of_kinds(def);
    assert_int_equal(baize_batch_preroll_frames(batch), 2);
    batch_steps(batch, 1);
    assert_int_equal(baize_batch_preroll_frames(batch), 1);
    reset_member(batch, 2, NULL);
    assert_int_equal(baize_batch_preroll_frames(batch), 0);
    int calls = 0;
    bool is_done = false;
    for (; !is_done; ++calls) {
        assert_succeeds(baize_batch_step_for(batch, 0, &is_done, &error));
    }
    assert_true(calls >= 20);
    assert_succeeds(baize_batch_step_for(batch, 0, &is_done, &error));
    void *bytes = NULL;
    size_t size = 0;
    assert_refused(baize_batch_save(batch, 3, &bytes, &size, &error), BAIZE_INVALID_ARGUMENT,
                   "middle of a frame");
    reset_member(batch, 1, NULL);
    assert_int_equal(baize_batch_member_frame(batch, 0), 2);
    batch_steps(batch, 1);
    assert_members_are_as_alone(batch);
    assert_succeeds(baize_batch_step_for(batch, 0, &is_done, &error));
    assert_succeeds(baize_batch_reset(batch, NULL, NULL, KINDS, &error));
    batch_steps(batch, 1);
    assert_int_equal(baize_batch_member_frame(batch, 3), 1);
    assert_members_are_as_alone(batch);
    batch_end(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_reset_repeats_a_member_and_changes_no_other),
        scratch_test(members_resume_from_checkpoints_and_start_other_scenes),
        scratch_test(slices_of_a_frame_and_a_deferred_preroll_change_nothing),
    };
    backend_under_test = on_cpu(1, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
