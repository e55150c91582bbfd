/* Comparing the frames of two .npy files. */
#include <stdlib.h>

#include "baize/output.h"
#include "base/error.h"
#include "cli/common/output/format.h"
#include "cli/common/signals.h"
#include "cli/compare/modes.h"

typedef struct FrameFile {
    const char *path;
    BaizeReader *reader;
    float *positions;
} FrameFile;

static BaizeStatus open_file(FrameFile *file, BaizeError *error)
{
    TRY(baize_reader_open(file->path, &file->reader, error));
    if (baize_reader_frame_count(file->reader) == 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: holds no frames", file->path);
    }
    /* One item over, because calloc may answer a request for none with NULL. */
    size_t vertex_count = baize_reader_vertex_count(file->reader);
    file->positions = calloc(3 * vertex_count + 1, sizeof *file->positions);
    return file->positions ? BAIZE_OK : FAIL_MEMORY(error);
}

static BaizeStatus compare_frame(const FrameFile files[2], uint32_t frame, Distances *distances,
                                 BaizeError *error)
{
    TRY(baize_reader_read(files[0].reader, frame, files[0].positions, error));
    TRY(baize_reader_read(files[1].reader, frame, files[1].positions, error));
    Gap gap = {0};
    uint32_t vertex_count = baize_reader_vertex_count(files[0].reader);
    for (uint32_t i = 0; i < vertex_count; ++i) {
        const float *a = &files[0].positions[3 * (size_t)i];
        const float *b = &files[1].positions[3 * (size_t)i];
        gap_add(&gap, (double[]){a[0], a[1], a[2]}, (double[]){b[0], b[1], b[2]}, false, i);
    }
    return distances_add(distances, &gap, false, error);
}

static BaizeStatus compare_files(FrameFile files[2], Distances *distances, bool *different,
                                 BaizeError *error)
{
    uint32_t vertices[2];
    uint32_t frames[2];
    for (int side = 0; side < 2; ++side) {
        TRY(open_file(&files[side], error));
        vertices[side] = baize_reader_vertex_count(files[side].reader);
        frames[side] = baize_reader_frame_count(files[side].reader);
    }
    if (vertices[0] != vertices[1]) {
        return FAIL(error, BAIZE_BAD_FILE, "%s has %u vertices and %s has %u: not the same cloth",
                    files[0].path, vertices[0], files[1].path, vertices[1]);
    }
    TRY(distances_check(distances, NULL, (const char *[]){files[0].path, files[1].path}, 2, error));

    signals_catch();
    TRY(distances_begin(distances, files[0].path, files[1].path, error));
    uint32_t shared = frames[0] < frames[1] ? frames[0] : frames[1];
    do {
        TRY(compare_frame(files, (uint32_t)distances->frames.count, distances, error));
    } while (distances->frames.count < shared && !signals_caught());

    putchar('\n');
    distances_print_verdict(distances);
    /* Unlike a hash log, a .npy file does not say what run it is from, so its length counts. */
    if (frames[0] != frames[1]) {
        printf("Different lengths: a has %s and b has %s.\n", format_count(frames[0], "frame").text,
               format_count(frames[1], "frame").text);
    }
    *different = distances->differs || frames[0] != frames[1];
    return BAIZE_OK;
}

BaizeStatus compare_frames(const char *const paths[2], Distances *distances, bool *different,
                           BaizeError *error)
{
    FrameFile files[2] = {{.path = paths[0]}, {.path = paths[1]}};
    BaizeStatus status = compare_files(files, distances, different, error);
    for (int side = 0; side < 2; ++side) {
        baize_reader_close(files[side].reader);
        free(files[side].positions);
    }
    return status;
}
