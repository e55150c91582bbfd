#include "io/read/cache_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "baize/output.h"
#include "base/file.h"
#include "io/write/frame_file.h"
#include "io/write/path_pattern.h"
#include "scene/limits.h"

static size_t frame_numbers(const CacheFrames *frames)
{
    return 3 * (size_t)frames->vertex_count;
}

/* Appends `count` frames, after checking their vertex count. *xyz points to the first new one. */
static BaizeStatus add_frames(const char *path, uint32_t vertex_count, uint32_t count,
                              CacheFrames *frames, float **xyz, BaizeError *error)
{
    if (vertex_count != frames->vertex_count) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: it has %u vertices, and the collider's mesh has %u; export both from the "
                    "same mesh",
                    path, vertex_count, frames->vertex_count);
    }
    if (count == 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: it has no frames", path);
    }
    uint64_t total = (uint64_t)frames->count + count;
    if (!scene_can_hold_cache(total, vertex_count)) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: %" PRIu64 " frames of %u vertices are more than a cache may hold", path,
                    total, vertex_count);
    }
    TRY(ARRAY_GROW(frames->positions, count * frame_numbers(frames), error));
    *xyz = frames->positions.items + frames->count * frame_numbers(frames);
    frames->count += count;
    return BAIZE_OK;
}

static BaizeStatus read_pc2(const char *path, const char *data, size_t size, CacheFrames *frames,
                            BaizeError *error)
{
    Pc2Header header = {0};
    memcpy(&header, data, size < sizeof header ? size : sizeof header);
    if (size < sizeof header || strncmp(header.magic, PC2_MAGIC, sizeof header.magic) != 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: it is cut short, or is not a PC2 file", path);
    }
    if (header.point_count <= 0 || header.sample_count < 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: its header says %d frames of %d vertices", path,
                    header.sample_count, header.point_count);
    }
    size_t frame_bytes = 3 * sizeof(float) * (size_t)header.point_count;
    size_t complete_frames = (size - sizeof header) / frame_bytes;
    if (complete_frames < (size_t)header.sample_count) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: it is cut short: its header says %d frames, and it holds %zu", path,
                    header.sample_count, complete_frames);
    }
    float *xyz = NULL;
    TRY(add_frames(path, (uint32_t)header.point_count, (uint32_t)header.sample_count, frames, &xyz,
                   error));
    memcpy(xyz, data + sizeof header, frames->count * frame_bytes);
    if (isfinite(header.frames_per_sample) && header.frames_per_sample > 0) {
        frames->spacing = header.frames_per_sample;
    }
    return BAIZE_OK;
}

static BaizeStatus read_npy(const char *path, BaizeReader *reader, CacheFrames *frames,
                            BaizeError *error)
{
    float *xyz = NULL;
    TRY(add_frames(path, baize_reader_vertex_count(reader), baize_reader_frame_count(reader),
                   frames, &xyz, error));
    for (uint32_t frame = 0; frame < frames->count; ++frame) {
        TRY(baize_reader_read(reader, frame, xyz + frame * frame_numbers(frames), error));
    }
    return BAIZE_OK;
}

BaizeStatus cache_read_file(const char *path, CacheFrames *frames, BaizeError *error)
{
    if (path_has_extension(path, ".pc2")) {
        char *data = NULL;
        size_t size = 0;
        TRY(file_read_all(path, &data, &size, error));
        BaizeStatus status = read_pc2(path, data, size, frames, error);
        free(data);
        return status;
    }
    if (!path_has_extension(path, ".npy")) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: a cache is a .pc2 or .npy file, or a sequence such as frames/%%04d.obj",
                    path);
    }
    BaizeReader *reader = NULL;
    TRY(baize_reader_open(path, &reader, error));
    BaizeStatus status = read_npy(path, reader, frames, error);
    baize_reader_close(reader);
    return status;
}

static BaizeStatus read_mesh_frame(const char *path, CacheFrames *frames, BaizeError *error)
{
    BaizeMesh *mesh = NULL;
    TRY(baize_mesh_load(path, &mesh, error));
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    float *xyz = NULL;
    BaizeStatus status = add_frames(path, def->vertex_count, 1, frames, &xyz, error);
    for (size_t i = 0; status == BAIZE_OK && i < frame_numbers(frames); ++i) {
        xyz[i] = (float)def->positions[i];
    }
    baize_mesh_destroy(mesh);
    return status;
}

static BaizeStatus find_frame(const char *folder, const char *pattern, uint32_t number,
                              PathText *path, bool *exists, BaizeError *error)
{
    PathText name;
    TRY(path_pattern_expand(pattern, number, "{cloth}", &name, error));
    if (snprintf(path->text, sizeof path->text, "%s%s", folder, name.text) >=
        (int)sizeof path->text) {
        return FAIL(error, BAIZE_BAD_FILE, "%.200s: the path is too long", pattern);
    }
    *exists = access(path->text, F_OK) == 0;
    return BAIZE_OK;
}

BaizeStatus cache_read_sequence(const char *folder, const char *pattern, TextList *inputs,
                                CacheFrames *frames, BaizeError *error)
{
    PathText path;
    bool exists = true;
    uint32_t number = 0;
    for (; exists || number == 1; ++number) {
        TRY(find_frame(folder, pattern, number, &path, &exists, error));
        TRY(exists ? text_list_add(inputs, error, "%s", path.text) : BAIZE_OK);
        TRY(exists ? read_mesh_frame(path.text, frames, error) : BAIZE_OK);
    }
    if (frames->count == 0) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: there is no such file, nor one numbered 0; a sequence starts at 0 or 1",
                    path.text);
    }
    PathText beyond;
    TRY(find_frame(folder, pattern, number, &beyond, &exists, error));
    return exists ? FAIL(error, BAIZE_BAD_FILE,
                         "%s: it is missing, but the sequence goes on after it", path.text)
                  : BAIZE_OK;
}
