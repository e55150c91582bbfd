#include "io/frame_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "frames are written as they lie in memory");

/* Of a fixed size, with room for any shape, so that it can be rewritten in place. */
typedef struct NpyHeader {
    char magic[6];
    uint8_t version[2];
    uint16_t text_size;
    char text[118];
} NpyHeader;

static_assert(sizeof(NpyHeader) == 128 && sizeof(Pc2Header) == 32, "headers have no padding");

/* Each of these returns 0 or an errno value. */

static int write_npy_header(const FrameFile *file, uint32_t frame_count)
{
    NpyHeader header = {.magic = "\x93NUMPY", .version = {1, 0}, .text_size = sizeof header.text};
    int length = snprintf(header.text, sizeof header.text,
                          "{'descr': '<f4', 'fortran_order': False, 'shape': (%u, %u, 3), }",
                          frame_count, file->vertex_count);
    memset(header.text + length, ' ', sizeof header.text - (size_t)length);
    header.text[sizeof header.text - 1] = '\n';
    return file_write_at(file->descriptor, &header, sizeof header, 0);
}

static int write_pc2_header(const FrameFile *file, uint32_t frame_count)
{
    Pc2Header header = {.magic = PC2_MAGIC,
                        .version = 1,
                        .point_count = (int32_t)file->vertex_count,
                        .start_frame = 0,
                        .frames_per_sample = (float)file->every,
                        .sample_count = (int32_t)frame_count};
    return file_write_at(file->descriptor, &header, sizeof header, 0);
}

static int write_header(const FrameFile *file, uint32_t frame_count)
{
    return file->format == FRAME_FORMAT_NPY ? write_npy_header(file, frame_count)
                                            : write_pc2_header(file, frame_count);
}

static uint64_t frame_bytes(const FrameFile *file)
{
    return 3 * sizeof(float) * (uint64_t)file->vertex_count;
}

uint64_t frame_file_bytes(const FrameFile *file, uint32_t frame_count)
{
    size_t header = file->format == FRAME_FORMAT_NPY ? sizeof(NpyHeader) : sizeof(Pc2Header);
    return header + frame_count * frame_bytes(file);
}

static BaizeStatus create(FrameFile *file, const char *path, BaizeError *error)
{
    TRY(file_make_folders(path, error));
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file->descriptor < 0) {
        return file_write_failed(path, errno, error);
    }
    int code = write_header(file, 0);
    if (code != 0) {
        (void)close(file->descriptor);
        return file_write_failed(path, code, error);
    }
    file->is_open = true;
    return BAIZE_OK;
}

BaizeStatus frame_file_write(FrameFile *file, const char *path, uint32_t index, const float *xyz,
                             BaizeError *error)
{
    if (!file->is_open) {
        TRY(create(file, path, error));
    }
    /* The frame goes first, so the header never counts one that is not all there. */
    uint64_t offset = frame_file_bytes(file, index);
    int code = file_write_at(file->descriptor, xyz, (size_t)frame_bytes(file), offset);
    if (code == 0) {
        code = write_header(file, index + 1);
    }
    if (code == 0) {
        return BAIZE_OK;
    }
    bool is_whole = write_header(file, index) == 0;
    is_whole = is_whole && ftruncate(file->descriptor, (off_t)offset) == 0;
    if (!is_whole) {
        return file_write_failed(path, code, error);
    }
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write it: %s; it keeps the %u %s before",
                path, strerror(code), index, index == 1 ? "frame" : "frames");
}

BaizeStatus frame_file_close(FrameFile *file, const char *path, BaizeError *error)
{
    if (!file->is_open) {
        return BAIZE_OK;
    }
    file->is_open = false;
    return close(file->descriptor) == 0 ? BAIZE_OK : file_write_failed(path, errno, error);
}
