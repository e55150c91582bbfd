#include "io/write/frame_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "io/write/formats.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "frames are written as they lie in memory");

/* The size is fixed and fits any shape, so the header can be rewritten in place. */
typedef struct NpyHeader {
    char magic[6];
    uint8_t version[2];
    uint16_t text_size;
    char text[118];
} NpyHeader;

static_assert(sizeof(NpyHeader) == 128 && sizeof(Pc2Header) == 32, "headers have no padding");

typedef union Header {
    NpyHeader npy;
    Pc2Header pc2;
} Header;

typedef struct FrameFile {
    PathText path;
    int descriptor; /* -1 until it is open */
    bool continues; /* The file is there, with samples to keep. */
    uint32_t start; /* The sample that comes first in it. Only a PC2 can say that this is not 0. */
} FrameFile;

#define NPY_TEXT "{'descr': '<f4', 'fortran_order': False, 'shape': ("

static bool is_npy(const Sink *sink)
{
    return sink->format == &npy_format;
}

static size_t header_bytes(const Sink *sink)
{
    return is_npy(sink) ? sizeof(NpyHeader) : sizeof(Pc2Header);
}

static uint64_t sample_bytes(const Sink *sink)
{
    return 3 * sizeof(float) * (uint64_t)sink->vertex_count;
}

static uint64_t sample_offset(const Sink *sink, uint32_t sample)
{
    const FrameFile *file = sink->state;
    return header_bytes(sink) + (sample - file->start) * sample_bytes(sink);
}

/* The header of a file whose samples end before `end`. */
static Header make_header(const Sink *sink, uint32_t end)
{
    const FrameFile *file = sink->state;
    if (!is_npy(sink)) {
        return (Header){.pc2 = {.magic = PC2_MAGIC,
                                .version = 1,
                                .point_count = (int32_t)sink->vertex_count,
                                .start_frame = (float)(file->start * sink->every),
                                .frames_per_sample = (float)sink->every,
                                .sample_count = (int32_t)(end - file->start)}};
    }
    NpyHeader npy = {.magic = "\x93NUMPY", .version = {1, 0}, .text_size = sizeof npy.text};
    int length =
        snprintf(npy.text, sizeof npy.text, NPY_TEXT "%u, %u, 3), }", end, sink->vertex_count);
    memset(npy.text + length, ' ', sizeof npy.text - (size_t)length);
    npy.text[sizeof npy.text - 1] = '\n';
    return (Header){.npy = npy};
}

/* What a header says, if it is one of ours. */
typedef struct Shape {
    uint32_t start;
    uint32_t count;
    uint32_t vertices;
    double every;
} Shape;

static Shape guess_shape(const Sink *sink, Header header)
{
    if (!is_npy(sink)) {
        double start = round((double)header.pc2.start_frame / sink->every);
        return (Shape){.start = start >= 0 && start <= INT32_MAX ? (uint32_t)start : 0,
                       .count = (uint32_t)header.pc2.sample_count,
                       .vertices = (uint32_t)header.pc2.point_count,
                       .every = header.pc2.frames_per_sample};
    }
    header.npy.text[sizeof header.npy.text - 1] = '\0';
    char *at = header.npy.text + strlen(NPY_TEXT);
    Shape shape = {.count = (uint32_t)strtoul(at, &at, 10), .every = sink->every};
    shape.vertices = *at == ',' ? (uint32_t)strtoul(at + 1, NULL, 10) : 0;
    return shape;
}

static BaizeStatus check_earlier(Sink *sink, const Header *header, uint64_t size, BaizeError *error)
{
    FrameFile *file = sink->state;
    const char *path = file->path.text;
    Shape shape = guess_shape(sink, *header);
    FrameFile found = {.start = shape.start};
    Sink like = *sink;
    like.state = &found;
    like.vertex_count = shape.vertices;
    Header expected = make_header(&like, shape.start + shape.count);
    bool is_pc2 = !is_npy(sink) && memcmp(header->pc2.magic, PC2_MAGIC, sizeof PC2_MAGIC) == 0;
    if (is_pc2 && shape.every != (float)sink->every) {
        return sink_refuse(sink, path, error, "it was written with every = %g, not %u", shape.every,
                           sink->every);
    }
    if (size < header_bytes(sink) || shape.count > INT32_MAX ||
        memcmp(header, &expected, header_bytes(sink)) != 0) {
        return sink_refuse(sink, path, error, "it is not a %s file as baize writes them",
                           sink->format->extension);
    }
    if (shape.vertices != sink->vertex_count) {
        return sink_refuse(sink, path, error, "it has %u vertices, and the run has %u",
                           shape.vertices, sink->vertex_count);
    }
    if (shape.count == 0 || shape.start >= sink->first_sample) {
        return BAIZE_OK;
    }
    uint64_t whole =
        shape.vertices > 0 ? (size - header_bytes(sink)) / sample_bytes(sink) : shape.count;
    TRY(sink_check_end(sink, path,
                       shape.start + (whole < shape.count ? (uint32_t)whole : shape.count), error));
    file->continues = true;
    file->start = shape.start;
    return BAIZE_OK;
}

static BaizeStatus create(Sink *sink, const BaizeScene *scene, BaizeError *error)
{
    (void)scene;
    FrameFile *file = malloc(sizeof *file);
    if (file == NULL) {
        return FAIL_MEMORY(error);
    }
    *file = (FrameFile){.path = sink_path(sink, 0),
                        .descriptor = -1,
                        .start = is_npy(sink) ? 0 : sink->first_sample};
    sink->state = file;
    int earlier = -1;
    uint64_t size = 0;
    TRY(sink_open_earlier(sink, file->path.text, &earlier, &size, error));
    if (earlier >= 0) {
        Header header = {0};
        (void)file_read_at(earlier, &header, header_bytes(sink), 0); /* Zeros are no header. */
        (void)close(earlier);
        TRY(check_earlier(sink, &header, size, error));
    }
    sink->file_bytes = sample_offset(sink, sink->end_sample);
    return BAIZE_OK;
}

/* Each of these returns 0 or an errno value. */

static int write_header(const Sink *sink, uint32_t end)
{
    const FrameFile *file = sink->state;
    Header header = make_header(sink, end);
    return file_write_at(file->descriptor, &header, header_bytes(sink), 0);
}

static int cut(const Sink *sink, uint32_t end)
{
    const FrameFile *file = sink->state;
    int code = write_header(sink, end);
    if (code == 0 && ftruncate(file->descriptor, (off_t)sample_offset(sink, end)) != 0) {
        code = errno;
    }
    return code;
}

/* A .npy cannot say where it starts, so NaN stands for the frames that it has missed. */
static int start_afresh(const Sink *sink)
{
    const FrameFile *file = sink->state;
    float nans[4096];
    for (size_t i = 0; i < COUNT_OF(nans); ++i) {
        nans[i] = NAN;
    }
    int code = write_header(sink, file->start);
    uint64_t end = sample_offset(sink, sink->first_sample);
    for (uint64_t at = header_bytes(sink); at < end && code == 0; at += sizeof nans) {
        code = file_write_at(file->descriptor, nans,
                             end - at < sizeof nans ? end - at : sizeof nans, at);
    }
    return code == 0 ? write_header(sink, sink->first_sample) : code;
}

static BaizeStatus open_file(Sink *sink, BaizeError *error)
{
    FrameFile *file = sink->state;
    if (file->descriptor >= 0) {
        return BAIZE_OK;
    }
    TRY(file_make_folders(file->path.text, error));
    int flags = O_WRONLY | O_CLOEXEC | (file->continues ? 0 : O_CREAT | O_TRUNC);
    file->descriptor = open(file->path.text, flags, 0666);
    if (file->descriptor < 0) {
        return file_write_failed(file->path.text, errno, error);
    }
    int code = file->continues ? cut(sink, sink->first_sample) : start_afresh(sink);
    if (code != 0) {
        (void)close(file->descriptor);
        file->descriptor = -1;
        return file_write_failed(file->path.text, code, error);
    }
    return BAIZE_OK;
}

static BaizeStatus write_sample(Sink *sink, const Sample *sample, BaizeError *error)
{
    TRY(open_file(sink, error));
    const FrameFile *file = sink->state;
    /* The frame goes first, so the header never counts one that is not all there. */
    int code = file_write_at(file->descriptor, sample->xyz, (size_t)sample_bytes(sink),
                             sample_offset(sink, sample->index));
    if (code == 0) {
        code = write_header(sink, sample->index + 1);
    }
    if (code == 0) {
        return BAIZE_OK;
    }
    if (cut(sink, sample->index) != 0) {
        return file_write_failed(file->path.text, code, error);
    }
    return sink_write_failed(file->path.text, code, sample->index - file->start, error);
}

static int hash_sample(const Sink *sink, int descriptor, uint32_t sample, uint64_t *digest)
{
    Header header = {0};
    int code = file_read_at(descriptor, &header, header_bytes(sink), 0);
    Shape shape = guess_shape(sink, header);
    if (code != 0 || sample < shape.start || sample - shape.start >= shape.count) {
        return code;
    }
    uint64_t offset = header_bytes(sink) + (sample - shape.start) * sample_bytes(sink);
    float first = NAN;
    code = file_read_at(descriptor, &first, sizeof first, offset);
    return code != 0 || isnan(first) ? code
                                     : file_hash_at(descriptor, sample_bytes(sink), offset, digest);
}

int frame_file_digest(const Sink *sink, uint32_t sample, uint64_t *digest)
{
    const char *path = ((const FrameFile *)sink->state)->path.text;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    int code = hash_sample(sink, descriptor, sample, digest);
    (void)close(descriptor);
    return code == ENODATA ? 0 : code;
}

static BaizeStatus sync_file(Sink *sink, BaizeError *error)
{
    const FrameFile *file = sink->state;
    return file->descriptor >= 0 ? file_sync(file->path.text, error) : BAIZE_OK;
}

static BaizeStatus close_file(Sink *sink, BaizeError *error)
{
    FrameFile *file = sink->state;
    BaizeStatus status = BAIZE_OK;
    if (file != NULL && file->descriptor >= 0 && close(file->descriptor) != 0) {
        status = file_write_failed(file->path.text, errno, error);
    }
    free(file);
    return status;
}

const SinkFormat npy_format = {".npy",       false,     create,    open_file,
                               write_sample, sync_file, close_file};
const SinkFormat pc2_format = {".pc2",       false,     create,    open_file,
                               write_sample, sync_file, close_file};
