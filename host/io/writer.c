/* Picks a format from the path, and deals each frame out to the files. */
#include "io/writer.h"

#include <stdlib.h>
#include <string.h>

#include "model/scene_limits.h"

uint32_t writer_file_count(const BaizeWriter *writer)
{
    return writer->is_sequence ? writer->frame_count : 1;
}

BaizeStatus writer_path(const BaizeWriter *writer, const WriterPart *part, uint32_t file,
                        PathText *path, BaizeError *error)
{
    return path_pattern_expand(writer->pattern, file * writer->every, part->name, path, error);
}

static BaizeStatus check_path(const char *path, BaizeError *error)
{
    if (path == NULL || path[0] == '\0') {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "an output's path is empty");
    }
    bool is_sequence = path_has_extension(path, ".obj");
    if (!is_sequence && !path_has_extension(path, ".npy") && !path_has_extension(path, ".pc2")) {
        bool is_planned = path_has_extension(path, ".usda") || path_has_extension(path, ".ply");
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s: %s; use .npy, .pc2, or a sequence such as frames/%%04d.obj", path,
                    is_planned ? "this format is not supported by this version"
                               : "the extension names no known format");
    }
    bool has_frame = path_pattern_use(path).frame;
    if (is_sequence && !has_frame) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s: an OBJ file holds one frame, so the path needs %%d or %%0Nd for its "
                    "number, as in frames/%%04d.obj",
                    path);
    }
    if (!is_sequence && has_frame) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s: this format holds every frame in one file; take the frame number out of "
                    "the path",
                    path);
    }
    return BAIZE_OK;
}

static BaizeStatus add_part(BaizeWriter *writer, const BaizeScene *scene, const char *name,
                            uint32_t first_cloth, uint32_t cloth_count, BaizeError *error)
{
    TRY(ARRAY_GROW(writer->parts, 1, error));
    WriterPart *part = &ARRAY_LAST(writer->parts);
    part->name = path_safe_name(name);
    if (part->name == NULL) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < first_cloth; ++i) {
        if (strcmp(writer->parts.items[i].name, part->name) == 0) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT,
                        "%s: the cloths '%s' and '%s' would both be '%s' in a path; rename one",
                        writer->pattern, baize_scene_cloth(scene, i)->name, name, part->name);
        }
    }
    PathText longest;
    TRY(writer_path(writer, part, writer_file_count(writer) - 1, &longest, error));
    part->first_vertex = baize_scene_cloth_first_vertex(scene, first_cloth);
    if (writer->is_sequence) {
        TRY(obj_writer_create(scene, first_cloth, cloth_count, &part->obj, error));
        part->file_bytes = obj_writer_bytes(part->obj);
        return BAIZE_OK;
    }
    uint32_t end = baize_scene_cloth_first_vertex(scene, first_cloth + cloth_count);
    part->file = (FrameFile){
        .format = path_has_extension(writer->pattern, ".npy") ? FRAME_FORMAT_NPY : FRAME_FORMAT_PC2,
        .vertex_count = end - part->first_vertex,
        .every = writer->every,
    };
    part->file_bytes = frame_file_bytes(&part->file, writer->frame_count);
    return BAIZE_OK;
}

static BaizeStatus fill_writer(BaizeWriter *writer, const BaizeScene *scene,
                               const BaizeWriterDef *def, BaizeError *error)
{
    writer->pattern = strdup(def->path);
    if (writer->pattern == NULL) {
        return FAIL_MEMORY(error);
    }
    PatternUse use = path_pattern_use(def->path);
    writer->is_sequence = use.frame;
    writer->every = def->every;
    writer->frame_count = def->frames / def->every + 1;
    writer->vertex_count = baize_scene_vertex_count(scene);
    uint32_t cloth_count = baize_scene_cloth_count(scene);
    if (!use.cloth) {
        return add_part(writer, scene, "", 0, cloth_count, error);
    }
    if (cloth_count == 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s: {cloth} makes a file for each cloth, and the scene has none", def->path);
    }
    for (uint32_t i = 0; i < cloth_count; ++i) {
        TRY(add_part(writer, scene, baize_scene_cloth(scene, i)->name, i, 1, error));
    }
    return BAIZE_OK;
}

BaizeStatus baize_writer_create(const BaizeScene *scene, const BaizeWriterDef *def,
                                BaizeWriter **writer, BaizeError *error)
{
    if (writer != NULL) {
        *writer = NULL;
    }
    if (scene == NULL || writer == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_writer_create: scene or writer is NULL");
    }
    BaizeWriterDef own = BAIZE_WRITER_DEF_INIT;
    TRY(def_adopt(&own, def, "BaizeWriterDef", error));
    TRY(check_path(own.path, error));
    TRY(scene_check_number(own.frames, (Range){0, SCENE_MAX_FRAMES, ""}, "frames", error));
    if (own.every == 0) {
        return FAIL_KEY(error, "every", "every is 0; use 1 or more");
    }
    BaizeWriter *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = fill_writer(made, scene, &own, error);
    if (status != BAIZE_OK) {
        (void)baize_writer_close(made, NULL);
        return status;
    }
    *writer = made;
    return BAIZE_OK;
}

uint64_t baize_writer_bytes(const BaizeWriter *writer)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < writer->parts.count; ++i) {
        bytes += writer->parts.items[i].file_bytes;
    }
    uint32_t files = writer_file_count(writer);
    return bytes > UINT64_MAX / files ? UINT64_MAX : bytes * files;
}

static BaizeStatus write_frame(BaizeWriter *writer, uint32_t frame, const float *xyz,
                               BaizeWorld *world, BaizeError *error)
{
    if (writer == NULL || (xyz == NULL && writer->vertex_count > 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_writer_write: writer or xyz is NULL");
    }
    if (frame % writer->every != 0) {
        return BAIZE_OK;
    }
    uint32_t index = frame / writer->every;
    if (index != writer->written || index >= writer->frame_count) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s: frame %u is out of order: %u of %u frames have been written",
                    writer->pattern, frame, writer->written, writer->frame_count);
    }
    for (size_t i = 0; i < writer->parts.count; ++i) {
        WriterPart *part = &writer->parts.items[i];
        const float *own = part->first_vertex > 0 ? xyz + 3 * (size_t)part->first_vertex : xyz;
        PathText path;
        TRY(writer_path(writer, part, index, &path, error));
        TRY(writer->is_sequence ? obj_writer_write(part->obj, path.text, own, world, error)
                                : frame_file_write(&part->file, path.text, index, own, error));
    }
    ++writer->written;
    return BAIZE_OK;
}

BaizeStatus baize_writer_write(BaizeWriter *writer, uint32_t frame, const float *xyz,
                               BaizeError *error)
{
    return write_frame(writer, frame, xyz, NULL, error);
}

BaizeStatus baize_writer_write_world(BaizeWriter *writer, BaizeWorld *world, BaizeError *error)
{
    if (writer == NULL || world == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_writer_write_world: writer or world is NULL");
    }
    float *xyz = calloc((size_t)writer->vertex_count + 1, 3 * sizeof *xyz);
    BaizeStatus status = xyz != NULL
                             ? baize_world_read_positions(world, xyz, writer->vertex_count, error)
                             : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = write_frame(writer, baize_world_info(world)->frame, xyz, world, error);
    }
    free(xyz);
    return status;
}

BaizeStatus baize_writer_close(BaizeWriter *writer, BaizeError *error)
{
    if (writer == NULL) {
        return BAIZE_OK;
    }
    BaizeStatus status = BAIZE_OK;
    for (size_t i = 0; i < writer->parts.count; ++i) {
        WriterPart *part = &writer->parts.items[i];
        BaizeError *first_error = status == BAIZE_OK ? error : NULL;
        if (frame_file_close(&part->file, writer->pattern, first_error) != BAIZE_OK) {
            status = BAIZE_WRITE_FAILED;
        }
        obj_writer_destroy(part->obj);
        free(part->name);
    }
    free(writer->parts.items);
    free(writer->pattern);
    free(writer);
    return status;
}
