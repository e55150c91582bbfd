/* Writing frames. */
#include "support/io_checks.h"

#include <signal.h>
#include <sys/resource.h>

#include "io/frame_file.h"

#define VERTICES 7
#define FRAME_BYTES (12 * VERTICES)

/* A grid of 4 vertices, and a triangle with a UV seam whose second face has no UVs. */
static BaizeScene *two_cloths(void)
{
    write_text("tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.1 0.2\nvt 0.3 0.4\n"
                          "f 1/2 2/1 3/2\nf 3 2 1\n");
    return scene_from("cloths:\n"
                      "- {name: sheet, grid: {particles: [2, 2]}}\n"
                      "- {name: ../a b%d, mesh: tri.obj}\n");
}

static BaizeStatus try_writer(BaizeScene *scene, const char *path, uint32_t frames, uint32_t every,
                              BaizeWriter **writer)
{
    BaizeWriterDef def = {.size = sizeof def, .path = path, .frames = frames, .every = every};
    BaizeStatus status = baize_writer_create(scene, &def, writer, &error);
    baize_scene_destroy(scene);
    return status;
}

static BaizeWriter *writer_for(const char *path, uint32_t frames, uint32_t every)
{
    BaizeWriter *writer = NULL;
    assert_succeeds(try_writer(two_cloths(), path, frames, every, &writer));
    return writer;
}

/* Number i of frame f is 100 f + i + 0.5. */
static BaizeStatus write_frame(BaizeWriter *writer, uint32_t frame)
{
    float xyz[3 * VERTICES];
    for (uint32_t i = 0; i < 3 * VERTICES; ++i) {
        xyz[i] = (float)(100 * frame + i) + 0.5F;
    }
    return baize_writer_write(writer, frame, xyz, &error);
}

static void write_all(const char *path, uint32_t frames, uint32_t every)
{
    BaizeWriter *writer = writer_for(path, frames, every);
    for (uint32_t frame = 0; frame <= frames; ++frame) {
        assert_succeeds(write_frame(writer, frame));
    }
    assert_succeeds(baize_writer_close(writer, &error));
}

static void assert_npy(const char *path, uint32_t frames, uint32_t vertices, float last_number)
{
    assert_int_equal(size_of_file(path), 128 + 12 * (int64_t)frames * vertices);
    BaizeReader *reader = NULL;
    assert_succeeds(baize_reader_open(path, &reader, &error));
    assert_int_equal(baize_reader_frame_count(reader), frames);
    assert_int_equal(baize_reader_vertex_count(reader), vertices);
    float xyz[3 * VERTICES] = {0};
    assert_succeeds(baize_reader_read(reader, frames - 1, xyz, &error));
    assert_near(xyz[3 * vertices - 1], last_number, 0);
    baize_reader_close(reader);
}

static void npy_is_whole_after_every_frame(void **state)
{
    (void)state;
    write_text("out/a.npy", "an earlier result");
    BaizeWriter *writer = writer_for("out/a.npy", 2, 1);
    assert_int_equal(size_of_file("out/a.npy"), 17);
    for (uint32_t frame = 0; frame <= 2; ++frame) {
        assert_succeeds(write_frame(writer, frame));
        assert_npy("out/a.npy", frame + 1, VERTICES, 100.0F * (float)frame + 20.5F);
    }
    assert_int_equal(baize_writer_bytes(writer), size_of_file("out/a.npy"));
    assert_succeeds(baize_writer_close(writer, &error));

    char expected[129];
    (void)snprintf(expected + 10, sizeof expected - 10, "%-117s\n",
                   "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 7, 3), }");
    memcpy(expected, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, 118, 0}, 10);
    char *data = read_whole("out/a.npy");
    assert_memory_equal(data, expected, 128);
    free(data);
}

static void pc2_gives_its_start_and_sample_rate(void **state)
{
    (void)state;
    write_all("a.pc2", 7, 3);
    assert_int_equal(size_of_file("a.pc2"), 32 + 3 * FRAME_BYTES);
    char *data = read_whole("a.pc2");
    assert_memory_equal(data, "POINTCACHE2", 12);
    assert_memory_equal(data + 12, ((int32_t[]){1, VERTICES}), 8);
    assert_memory_equal(data + 20, ((float[]){0, 3}), 8);
    assert_memory_equal(data + 28, ((int32_t[]){3}), 4);
    assert_memory_equal(data + 32 + 2 * FRAME_BYTES, ((float[]){600.5F, 601.5F}), 8);
    free(data);
}

static void assert_text(const char *path, const char *expected)
{
    char *text = read_whole(path);
    assert_string_equal(text, expected);
    free(text);
}

static void obj_keeps_faces_and_uvs(void **state)
{
    (void)state;
    write_all("f/%03d.obj", 3, 2);
    assert_text("f/002.obj", "o sheet\n"
                             "v 200.5 201.5 202.5\nv 203.5 204.5 205.5\n"
                             "v 206.5 207.5 208.5\nv 209.5 210.5 211.5\n"
                             "vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
                             "f 1/1 3/3 4/4 2/2\n"
                             "o _._a_b_d\n"
                             "v 212.5 213.5 214.5\nv 215.5 216.5 217.5\nv 218.5 219.5 220.5\n"
                             "vt 0.1 0.2\nvt 0.3 0.4\n"
                             "f 5/6 6/5 7/6\nf 7 6 5\n");
    assert_int_equal(unlink("f/000.obj") + unlink("f/002.obj"), 0);
    assert_int_equal(rmdir("f"), 0); /* Nothing else is left there. */
}

static void the_obj_estimate_is_close(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{grid: {particles: [50, 50]}, rotate: [9, 8, 7]}]");
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_scene_cloth_mesh(scene, 0, &mesh, &error));
    static float xyz[3 * 50 * 50];
    for (size_t i = 0; i < COUNT_OF(xyz); ++i) {
        xyz[i] = (float)baize_mesh_def(mesh)->positions[i];
    }
    baize_mesh_destroy(mesh);
    BaizeWriter *writer = NULL;
    assert_succeeds(try_writer(scene, "%d.obj", 9, 1, &writer));
    assert_succeeds(baize_writer_write(writer, 0, xyz, &error));
    /* A number's length varies by about one character in twelve. */
    assert_near((double)baize_writer_bytes(writer) / (double)size_of_file("0.obj"), 10, 0.8);
    assert_succeeds(baize_writer_close(writer, &error));

    assert_succeeds(baize_mesh_load("0.obj", &mesh, &error));
    for (size_t i = 0; i < COUNT_OF(xyz); ++i) {
        assert_near((float)baize_mesh_def(mesh)->positions[i], xyz[i], 0);
    }
    baize_mesh_destroy(mesh);
}

static void each_cloth_can_have_its_own_files(void **state)
{
    (void)state;
    write_all("{cloth}.NPY", 1, 1);
    assert_npy("sheet.NPY", 2, 4, 111.5F);
    assert_npy("_._a_b_d.NPY", 2, 3, 120.5F);
    write_all("{cloth}.pc2", 1, 1);
    assert_int_equal(size_of_file("_._a_b_d.pc2"), 32 + 2 * 36);
    write_all("{cloth}/%d.obj", 0, 1);
    assert_text("_._a_b_d/0.obj", "o _._a_b_d\n"
                                  "v 12.5 13.5 14.5\nv 15.5 16.5 17.5\nv 18.5 19.5 20.5\n"
                                  "vt 0.1 0.2\nvt 0.3 0.4\nf 1/2 2/1 3/2\nf 3 2 1\n");
}

static void other_percent_signs_are_plain_text(void **state)
{
    (void)state;
    write_all("100%/%s%n%5d{x}.npy", 0, 1);
    assert_npy("100%/%s%n%5d{x}.npy", 1, VERTICES, 20.5F);
    write_all("%d/%s%%02d.obj", 1, 1);
    assert_true(size_of_file("1/%s%01.obj") > 0);
}

static void bad_definitions_are_refused(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {"", "empty"},
        {"a.npy/frames", "no known format"},
        {"a.usda", "not supported by this version"},
        {"a.obj", "needs %d or %0Nd"},
        {"%4d.obj", "needs %d or %0Nd"},
        {"%d.npy", "every frame in one file"},
        {"%099999999999d.obj", "longer than"},
    };
    BaizeWriter *writer = NULL;
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        assert_refused(try_writer(two_cloths(), faults[i][0], 1, 1, &writer),
                       BAIZE_INVALID_ARGUMENT, faults[i][1]);
    }
    assert_refused(try_writer(two_cloths(), "a.npy", 1, 0, &writer), BAIZE_INVALID_ARGUMENT,
                   "every is 0");
    assert_refused(try_writer(scene_from("{}"), "{cloth}.npy", 1, 1, &writer),
                   BAIZE_INVALID_ARGUMENT, "has none");
    BaizeScene *alike = scene_from("cloths: [{name: a b, grid: {}}, {name: a/b, grid: {}}]");
    assert_refused(try_writer(alike, "{cloth}.npy", 1, 1, &writer), BAIZE_INVALID_ARGUMENT,
                   "both be 'a_b'");
    writer = writer_for("a.npy", 5, 1);
    assert_refused(write_frame(writer, 1), BAIZE_INVALID_ARGUMENT, "out of order");
    assert_succeeds(baize_writer_close(writer, &error));
    assert_int_equal(size_of_file("a.npy"), -1);
}

static void a_scene_without_cloth_gives_empty_frames(void **state)
{
    (void)state;
    BaizeWriter *writer = NULL;
    assert_succeeds(try_writer(scene_from("balls: [{}]"), "a.npy", 0, 1, &writer));
    assert_succeeds(baize_writer_write(writer, 0, NULL, &error));
    assert_succeeds(baize_writer_close(writer, &error));
    char *data = read_whole("a.npy");
    assert_contains(data + 10, "(1, 0, 3)");
    free(data);
}

/* A limit on file size fails a write part of the way through, as a full disk does. */
static BaizeStatus write_within(BaizeWriter *writer, uint32_t frame, rlim_t bytes)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max}), 0);
    BaizeStatus status = write_frame(writer, frame);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return status;
}

static void a_failed_write_leaves_whole_frames(void **state)
{
    (void)state;
    BaizeWriter *writer = writer_for("a.npy", 5, 1);
    assert_succeeds(write_frame(writer, 0));
    assert_refused(write_within(writer, 1, 128 + FRAME_BYTES + 10), BAIZE_WRITE_FAILED, "a.npy: ");
    assert_npy("a.npy", 1, VERTICES, 20.5F);
    assert_succeeds(write_frame(writer, 1));
    assert_npy("a.npy", 2, VERTICES, 120.5F);
    assert_succeeds(baize_writer_close(writer, &error));

    write_text("0.obj", "an earlier result");
    writer = writer_for("%d.obj", 5, 1);
    assert_refused(write_within(writer, 0, 50), BAIZE_WRITE_FAILED, "0.obj: ");
    assert_text("0.obj", "an earlier result");
    assert_int_equal(size_of_file("0.obj.part"), -1);
    assert_succeeds(baize_writer_close(writer, &error));
}

static void files_pass_four_gigabytes(void **state)
{
    (void)state;
    /* The frames that are skipped become a hole, which takes no space. */
    const uint32_t last = 400000000;
    FrameFile file = {.format = FRAME_FORMAT_NPY, .vertex_count = 1, .every = 1};
    assert_succeeds(frame_file_write(&file, "a.npy", last, (float[]){1, 2, 3}, &error));
    assert_succeeds(frame_file_close(&file, "a.npy", &error));
    assert_npy("a.npy", last + 1, 1, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(npy_is_whole_after_every_frame),
        scratch_test(pc2_gives_its_start_and_sample_rate),
        scratch_test(obj_keeps_faces_and_uvs),
        scratch_test(the_obj_estimate_is_close),
        scratch_test(each_cloth_can_have_its_own_files),
        scratch_test(other_percent_signs_are_plain_text),
        scratch_test(bad_definitions_are_refused),
        scratch_test(a_scene_without_cloth_gives_empty_frames),
        scratch_test(a_failed_write_leaves_whole_frames),
        scratch_test(files_pass_four_gigabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
