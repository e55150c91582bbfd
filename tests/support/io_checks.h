/* For tests of input and output: checks of statuses and messages, and a scratch folder. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "baize/baize.h"
#include "base/array.h"
#include "base/file.h"

/* The one that every call in a test passes. */
static BaizeError error;

/* cmocka does not declare that a failure never returns; abort() tells the static analyser. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_succeeds(call) require((call) == BAIZE_OK, "%s", error.message)

#define assert_contains(text, part)                                                                \
    require(strstr(text, part) != NULL, "'%s' is not in: %s", part, text)

#define assert_refused(call, expected_status, part)                                                \
    do {                                                                                           \
        error = (BaizeError){0};                                                                   \
        BaizeStatus refusal = (call);                                                              \
        assert_contains(error.message, part);                                                      \
        assert_int_equal(refusal, expected_status);                                                \
        assert_int_equal(error.status, expected_status);                                           \
    } while (0)

/* cmocka's assert_float_equal rounds its arguments to float. */
#define assert_near(value, expected, tolerance)                                                    \
    require(fabs((double)(value) - (expected)) <= (tolerance), "%.17g is not %.17g",               \
            (double)(value), (double)(expected))

#define assert_vector(v, x, y, z)                                                                  \
    require((v)[0] == (x) && (v)[1] == (y) && (v)[2] == (z),                                       \
            "the vector is [%.17g, %.17g, %.17g]", (double)(v)[0], (double)(v)[1], (double)(v)[2])

#define assert_indices(values, count, ...)                                                         \
    do {                                                                                           \
        const uint32_t wanted[] = {__VA_ARGS__};                                                   \
        assert_int_equal(count, COUNT_OF(wanted));                                                 \
        assert_memory_equal(values, wanted, sizeof wanted);                                        \
    } while (0)

/* Moves into a new, empty folder. */
static inline int scratch_enter(void **state)
{
    const char *parent = getenv("TMPDIR");
    char *folder = NULL;
    if (asprintf(&folder, "%s/baize-test-XXXXXX", parent != NULL ? parent : "/tmp") < 0) {
        return -1;
    }
    *state = folder;
    return mkdtemp(folder) != NULL ? chdir(folder) : -1;
}

static inline int scratch_remove(const char *path, const struct stat *status, int kind,
                                 struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static inline int scratch_leave(void **state)
{
    int result = chdir("/") == 0 ? nftw(*state, scratch_remove, 8, FTW_DEPTH | FTW_PHYS) : -1;
    free(*state);
    return result;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

static inline void write_bytes(const char *path, const void *data, size_t size)
{
    assert_succeeds(file_make_folders(path, &error));
    FILE *file = fopen(path, "wb");
    require(file != NULL, "cannot create %s", path);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static inline void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

/* `text` is ASCII. */
static inline void write_utf16(const char *path, const char *text, bool big_endian)
{
    unsigned char bytes[1024] = {big_endian ? 0xFE : 0xFF, big_endian ? 0xFF : 0xFE};
    size_t length = strlen(text);
    require(2 + 2 * length <= sizeof bytes, "%s is too long", path);
    for (size_t i = 0; i < length; ++i) {
        bytes[2 + 2 * i + big_endian] = (unsigned char)text[i];
    }
    write_bytes(path, bytes, 2 + 2 * length);
}

/* For the caller to free. */
static inline char *read_whole(const char *path)
{
    char *data = NULL;
    size_t size = 0;
    assert_succeeds(file_read_all(path, &data, &size, &error));
    return data;
}

/* -1 if there is no such file. */
static inline int64_t size_of_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

/* Writes and loads "scene.yaml". */
static inline BaizeScene *scene_from(const char *yaml)
{
    write_text("scene.yaml", yaml);
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load("scene.yaml", NULL, 0, &scene, &error));
    return scene;
}
