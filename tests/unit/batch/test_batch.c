/* A member of a batch gives the bits of its scene alone, whatever is done to it and to the others.
 */
#include <fenv.h>

#include "sim/state/scene_state.h"
#include "sim/state/state_view.h"
#include "sim/systems/sleep.h"
#include "support/batches.h"

static void a_reset_repeats_a_member_and_changes_no_other(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    batch_steps(batch, 4);
    uint32_t scene = 0;
    const BaizeWorld *sleepy = baize_batch_member_world(batch, 3, &scene);
    assert_int_equal(sleep_count_scene(sleepy, scene), 128);
    assert_true(world_substeps(sleepy, scene) < world_scene(sleepy, scene)->substeps);
    assert_true(member_warns(batch, 2, "cloth tore"));
    for (uint32_t m = 0; m < KINDS; ++m) {
        reset_member(batch, m, NULL);
        assert_int_equal(baize_batch_member_frame(batch, m), 0);
        batch_steps(batch, 1);
    }
    batch_steps(batch, 4);
    for (uint32_t m = 0; m < KINDS; ++m) {
        assert_int_equal(baize_batch_member_frame(batch, m), 4 + KINDS - m);
    }
    assert_members_are_as_alone(batch);
    baize_batch_destroy(batch);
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
    baize_batch_destroy(batch);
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
    baize_batch_destroy(batch);
}

/* It goes through the whole table, so it covers a new row as soon as all_state.yaml uses that. */
static void copying_a_scene_moves_all_of_its_state_and_no_other(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    BaizeWorld *world = baize_batch_world(batch, 0);
    BaizeSnapshot *snapshots[2] = {NULL, NULL};
    for (int k = 0; k < 2; ++k) {
        assert_succeeds(baize_world_snapshot(world, &snapshots[k], &error));
    }
    for (size_t copied = 0; copied < world_scene_count(world); ++copied) {
        memset(snapshots[0]->bytes.items, 1, snapshots[0]->bytes.count);
        memset(snapshots[1]->bytes.items, 0, snapshots[1]->bytes.count);
        StateOrder order = {0};
        assert_succeeds(state_order_create(world, copied, &order, &error));
        assert_succeeds(scenes_copy(world, &order, snapshots[0], snapshots[1], &error));
        MappedBuffers buffers = snapshot_buffers(world, snapshots[1]);
        for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
            const char *data = buffers.data[buffer];
            if (data == NULL || BUFFER_INFO[buffer].per == PER_RECORD) {
                continue;
            }
            StateView own = state_view_of(world, &order, buffer);
            StateView all = state_view(world, buffer);
            size_t counts[2] = {0, 0};
            for (size_t i = 0; i < all.items * all.numbers; ++i) {
                size_t item = i / all.numbers;
                size_t k = i % all.numbers;
                counts[0] += data[state_index(&all, item, k) * all.number_bytes] != 0;
                counts[1] +=
                    item < own.items && data[state_index(&own, item, k) * own.number_bytes] != 0;
            }
            require(counts[0] == counts[1] && counts[1] == own.items * own.numbers,
                    "%s of scene %zu", BUFFER_INFO[buffer].name, copied);
        }
        state_order_free(&order);
    }
    baize_snapshot_destroy(snapshots[0]);
    baize_snapshot_destroy(snapshots[1]);
    baize_batch_destroy(batch);
}

/* The pool's other thread keeps the mode that it started with. */
static void the_callers_rounding_mode_changes_no_member(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    assert_int_equal(fesetround(FE_UPWARD), 0);
    batch_steps(batch, 3);
    int mode = fegetround();
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_int_equal(mode, FE_UPWARD);
    assert_members_are_as_alone(batch);
    baize_batch_destroy(batch);
}

/* A member's bytes are the very file that a world of its scene writes. */
static void equal_members_save_the_file_of_one_alone(void **state)
{
    (void)state;
    write_floor();
    BaizeScene *scene = scene_from(TIMED);
    BaizeBatch *batch = batch_with(backend_under_test, (BaizeScene *[]){scene, scene, scene}, 3);
    batch_steps(batch, 2);
    assert_succeeds(baize_batch_reset(batch, (const uint32_t[]){2, 0}, NULL, 2, &error));
    batch_steps(batch, 3);
    (void)hash_alone(world_alone(scene, false), scene, 3);
    char *file = read_whole("alone.ckpt");
    void *bytes[2];
    size_t sizes[2];
    assert_succeeds(
        baize_batch_save_members(batch, (const uint32_t[]){2, 0}, 2, bytes, sizes, &error));
    for (int k = 0; k < 2; ++k) {
        assert_int_equal(sizes[k], size_of_file("alone.ckpt"));
        assert_memory_equal(bytes[k], file, sizes[k]);
        free(bytes[k]);
    }
    free(file);
    /* A checkpoint of the last world keeps the clocks of all its scenes. */
    BaizeBatch *copy = batch_with(backend_under_test, (BaizeScene *[]){scene, scene, scene}, 3);
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(
        baize_world_save(baize_batch_member_world(batch, 1, NULL), "a.ckpt", NULL, &error));
    assert_succeeds(baize_checkpoint_open("a.ckpt", &checkpoint, &error));
    assert_succeeds(
        baize_world_resume(baize_batch_member_world(copy, 1, NULL), checkpoint, &error));
    assert_int_equal(baize_batch_member_frame(copy, 1), 5);
    assert_int_equal(baize_batch_member_frame(copy, 0), baize_batch_world_count(copy) == 1 ? 3 : 0);
    baize_checkpoint_close(checkpoint);
    baize_batch_destroy(copy);
    baize_batch_destroy(batch);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_reset_repeats_a_member_and_changes_no_other),
        scratch_test(members_resume_from_checkpoints_and_start_other_scenes),
        scratch_test(slices_of_a_frame_and_a_deferred_preroll_change_nothing),
        scratch_test(copying_a_scene_moves_all_of_its_state_and_no_other),
        scratch_test(the_callers_rounding_mode_changes_no_member),
        scratch_test(equal_members_save_the_file_of_one_alone),
    };
    return run_on_each_grouping(tests, COUNT_OF(tests), 1);
}
