#include "io/write/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/c_locale.h"
#include "base/file.h"
#include "model/cloth/sheet.h"

PathText sink_frame_path(const Sink *sink, uint32_t frame)
{
    PathText path;
    if (path_pattern_expand(sink->pattern, frame, sink->name, &path, NULL) != BAIZE_OK) {
        path.text[0] = '\0';
    }
    return path;
}

PathText sink_path(const Sink *sink, uint32_t sample)
{
    return sink_frame_path(sink, sample * sink->every);
}

PartialPath sink_partial_path(const char *path)
{
    PartialPath partial;
    (void)snprintf(partial.text, sizeof partial.text, "%s" PARTIAL_SUFFIX, path);
    return partial;
}

BaizeStatus sink_refuse(const Sink *sink, const char *path, BaizeError *error, const char *format,
                        ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    c_locale_print_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return FAIL(error, BAIZE_BAD_FILE,
                "%s: cannot continue it from frame %u: %s; write to a new path instead", path,
                sink->first_sample * sink->every, reason);
}

BaizeStatus sink_check_end(const Sink *sink, const char *path, uint32_t end, BaizeError *error)
{
    if (end >= sink->first_sample) {
        return BAIZE_OK;
    }
    return sink_refuse(sink, path, error, "it lacks frame %u", end * sink->every);
}

BaizeStatus sink_open_earlier(const Sink *sink, const char *path, int *descriptor, uint64_t *size,
                              BaizeError *error)
{
    *descriptor = -1;
    struct stat status;
    if (sink->first_sample == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size == 0) {
        return BAIZE_OK;
    }
    *size = (uint64_t)status.st_size;
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return *descriptor >= 0 ? BAIZE_OK : sink_refuse(sink, path, error, "%s", strerror(errno));
}

BaizeStatus sink_write_failed(const char *path, int code, uint32_t kept, BaizeError *error)
{
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write it: %s; it keeps the %u %s before",
                path, strerror(code), kept, kept == 1 ? "frame" : "frames");
}

BaizeStatus cloth_copies_create(const Sink *sink, const BaizeScene *scene, ClothCopies *copies,
                                BaizeError *error)
{
    TRY(baize_scene_create(NULL, &copies->scene, error));
    for (uint32_t i = 0; i < sink->cloth_count; ++i) {
        const BaizeClothDef *cloth = baize_scene_cloth(scene, sink->first_cloth + i);
        TRY(baize_scene_add_cloth(copies->scene, cloth, error));
        const BaizeMeshDef *mesh = cloth->mesh != NULL ? baize_mesh_def(cloth->mesh) : NULL;
        uint64_t cells = (uint64_t)(cloth->grid_particles[0] - 1) * (cloth->grid_particles[1] - 1);
        uint64_t corners = mesh != NULL ? mesh->face_starts[mesh->face_count] : 4 * cells;
        uint64_t uvs =
            mesh != NULL ? mesh->uv_count : baize_scene_cloth_vertex_count(copies->scene, i);
        copies->can_tear = copies->can_tear || cloth_tears(cloth);
        copies->faces += mesh != NULL ? mesh->face_count : cells;
        copies->corners += corners;
        copies->uvs += uvs;
        copies->uv_corners += uvs > 0 ? corners : 0;
    }
    return BAIZE_OK;
}
