/* The checks made before a run touches its outputs. */
#include "support/io_checks.h"

#include <fcntl.h>

#include "base/file_place.h"

#define PATHS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NONE ((const char *const[]){NULL})

/* 1.2 MB a frame as .npy, and one input that a sequence could hit. */
#define FRAME_BYTES (12 * 100003)

static BaizeStatus check(const char *const *outputs, const char *const *others, uint32_t frames)
{
    write_text("in/3.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    BaizeScene *scene = scene_from("cloths: [{grid: {particles: [250, 400]}}, {mesh: in/3.obj}]");
    BaizeWriter *writers[4] = {NULL};
    size_t count = 0;
    for (; outputs[count] != NULL; ++count) {
        BaizeWriterDef def = BAIZE_WRITER_DEF_INIT;
        def.path = outputs[count];
        def.frames = frames;
        assert_succeeds(baize_writer_create(scene, &def, &writers[count], &error));
    }
    size_t other_count = 0;
    while (others[other_count] != NULL) {
        ++other_count;
    }
    BaizeStatus status = baize_outputs_check(scene, writers, count, others, other_count, &error);
    for (size_t i = 0; i < count; ++i) {
        assert_int_equal(baize_writer_close(writers[i], NULL), BAIZE_OK);
    }
    baize_scene_destroy(scene);
    return status;
}

static void good_outputs_pass_and_nothing_is_touched(void **state)
{
    (void)state;
    write_text("a.npy", "old");
    assert_succeeds(
        check(PATHS("a.npy", "new/{cloth}.pc2", "in/%02d.obj"),
              PATHS("new/r.json", "new/r.json.log", "/dev/null", "/dev/null", "/dev/stdout"), 2));
    assert_int_equal(size_of_file("a.npy"), 3);
    assert_int_equal(size_of_file("new"), -1);
    assert_int_equal(size_of_file("in/00.obj"), -1);
}

static void inputs_are_never_overwritten(void **state)
{
    (void)state;
    assert_refused(check(PATHS("in/%d.obj"), NONE, 3), BAIZE_INVALID_ARGUMENT,
                   "in/%d.obj: it would overwrite in/3.obj");
    assert_refused(check(PATHS("in/%d.obj"), NONE, 2), BAIZE_INVALID_ARGUMENT,
                   "in/3.obj: it would play as a frame");
    assert_int_equal(symlink("scene.yaml", "soft"), 0);
    assert_int_equal(link("scene.yaml", "hard"), 0);
    const char *const spellings[] = {"scene.yaml", "./in/../scene.yaml", "new/.././scene.yaml",
                                     "soft", "hard"};
    for (size_t i = 0; i < COUNT_OF(spellings); ++i) {
        assert_refused(check(NONE, PATHS(spellings[i]), 1), BAIZE_INVALID_ARGUMENT,
                       "overwrite scene.yaml");
    }
}

static void outputs_never_share_a_file(void **state)
{
    (void)state;
    const char *same = "would write to the same file";
    assert_refused(check(PATHS("new/a.npy", "./new//a.npy"), NONE, 1), BAIZE_INVALID_ARGUMENT,
                   same);
    assert_refused(check(PATHS("{cloth}.npy"), PATHS("cloth1.npy"), 1), BAIZE_INVALID_ARGUMENT,
                   same);
    assert_refused(check(PATHS("a/b.npy"), PATHS("a.json", "a"), 1), BAIZE_INVALID_ARGUMENT, same);
    assert_succeeds(check(PATHS("%d.obj", "%02d.obj"), NONE, 9));
    assert_refused(check(PATHS("%d.obj", "%02d.obj"), NONE, 10), BAIZE_INVALID_ARGUMENT, same);
}

static void paths_that_cannot_be_files_are_refused(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder.npy", 0777) + mkfifo("pipe.npy", 0666), 0);
    assert_refused(check(PATHS("folder.npy"), NONE, 1), BAIZE_WRITE_FAILED, "Is a directory");
    assert_refused(check(PATHS("pipe.npy"), NONE, 1), BAIZE_WRITE_FAILED, "not a pipe");
    assert_refused(check(PATHS("scene.yaml/a.npy"), NONE, 1), BAIZE_WRITE_FAILED,
                   "Not a directory");
    assert_refused(check(PATHS("new/%0300d.obj"), NONE, 1), BAIZE_WRITE_FAILED, "too long");
    assert_refused(check(NONE, PATHS("new/"), 1), BAIZE_WRITE_FAILED, "Is a directory");
    assert_refused(check(NONE, PATHS(""), 1), BAIZE_INVALID_ARGUMENT, "empty");
}

static void a_read_only_folder_is_refused(void **state)
{
    (void)state;
    assert_int_equal(mkdir("locked", 0555), 0);
    if (access("locked", W_OK) == 0) {
        print_message("this user may write anywhere\n");
        skip();
    }
    assert_refused(check(PATHS("locked/new/a.npy"), NONE, 1), BAIZE_WRITE_FAILED, "denied");
}

static uint32_t frames_that_fill(double fraction)
{
    uint64_t free_bytes = file_disk_space(".").free_bytes;
    if (free_bytes == UINT64_MAX) {
        print_message("this file system does not give its free space\n");
        skip();
    }
    return (uint32_t)(fraction * (double)free_bytes / FRAME_BYTES);
}

static void outputs_must_fit_the_disk_together(void **state)
{
    (void)state;
    /* Far from the edge either way, since other programs use the disk too. */
    uint32_t frames = frames_that_fill(0.7);
    assert_succeeds(check(PATHS("a.npy"), NONE, frames));
    assert_refused(check(PATHS("a.npy", "b/a.pc2"), NONE, frames), BAIZE_WRITE_FAILED, "not fit");
    assert_refused(check(PATHS("%d.obj"), NONE, 1000000000), BAIZE_WRITE_FAILED, "not fit");
}

static void a_replaced_file_gives_its_space_back(void **state)
{
    (void)state;
    /* Reserved, not written, so it costs no time. */
    const uint32_t held_frames = 200;
    int descriptor = open("a.npy", O_WRONLY | O_CREAT, 0666);
    int result = fallocate(descriptor, 0, 0, (off_t)held_frames * FRAME_BYTES);
    assert_int_equal(close(descriptor), 0);
    if (result != 0) {
        print_message("this file system cannot reserve the space\n");
        skip();
    }
    uint32_t frames = frames_that_fill(1) + held_frames / 2;
    assert_succeeds(check(PATHS("a.npy"), NONE, frames));
    frames = frames_that_fill(1) + held_frames / 2;
    assert_refused(check(PATHS("b.npy"), NONE, frames), BAIZE_WRITE_FAILED, "b.npy: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(good_outputs_pass_and_nothing_is_touched),
        scratch_test(inputs_are_never_overwritten),
        scratch_test(outputs_never_share_a_file),
        scratch_test(paths_that_cannot_be_files_are_refused),
        scratch_test(a_read_only_folder_is_refused),
        scratch_test(outputs_must_fit_the_disk_together),
        scratch_test(a_replaced_file_gives_its_space_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
