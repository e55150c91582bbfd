#include "io/scene/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/read/cache_file.h"
#include "io/scene/fields.h"
#include "io/write/path_pattern.h"
#include "scene/scene.h"

/* The length of the scene file's folder, which goes before a relative name. */
static int folder_length(const BaizeScene *scene, const char *name)
{
    const char *slash = strrchr(scene->inputs.items[0], '/');
    return slash == NULL || name[0] == '/' ? 0 : (int)(slash + 1 - scene->inputs.items[0]);
}

/* For a file that does not exist. Returns "", or advice that starts with "; ". */
static const char *path_advice(const char *path)
{
    if (strchr(path, '\\') != NULL) {
        return "; part folders with /, not \\";
    }
    return path[0] == '~' || path[0] == '$'
               ? "; a scene does not expand ~ or $, so spell the path out"
               : "";
}

/* Prefixes an error about a file with the line of the scene that names the file. */
static BaizeStatus blame(const Node *node, BaizeStatus status, BaizeError *error)
{
    if (status != BAIZE_OK) {
        bool is_missing = strstr(error->message, strerror(ENOENT)) != NULL;
        node_report(node, status, error, "%s: %s%s", node_path(node).text, error->message,
                    is_missing ? path_advice(node->text) : "");
    }
    return status;
}

BaizeStatus scene_add_input(BaizeScene *scene, const Node *node, const char **path,
                            BaizeError *error)
{
    if (node->text[0] == '\0') {
        return FAIL_NODE(node, error, "%s must name a file", node_path(node).text);
    }
    TextList *inputs = &scene->inputs;
    TRY(text_list_add(inputs, error, "%.*s%s", folder_length(scene, node->text), inputs->items[0],
                      node->text));
    *path = inputs->items[inputs->count - 1];
    return BAIZE_OK;
}

BaizeStatus scene_read_mesh(BaizeScene *scene, const Node *node, BaizeMesh **mesh,
                            BaizeError *error)
{
    const char *path = NULL;
    TRY(scene_add_input(scene, node, &path, error));
    BaizeStatus status = baize_mesh_load(path, mesh, error);
    /* A mesh that stands for a scene has been named once already. */
    return strcmp(path, scene->inputs.items[0]) == 0 ? status : blame(node, status, error);
}

static BaizeStatus read_frames(BaizeScene *scene, const Node *file, CacheFrames *frames,
                               BaizeError *error)
{
    bool is_one_file =
        path_has_extension(file->text, ".pc2") || path_has_extension(file->text, ".npy");
    if (is_one_file || !path_pattern_use(file->text).frame) {
        const char *path = NULL;
        TRY(scene_add_input(scene, file, &path, error));
        return blame(file, cache_read_file(path, frames, error), error);
    }
    char *folder = text_format("%.*s", folder_length(scene, file->text), scene->inputs.items[0]);
    if (folder == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = cache_read_sequence(folder, file->text, &scene->inputs, frames, error);
    free(folder);
    return blame(file, status, error);
}

BaizeStatus scene_read_cache(BaizeScene *scene, const Node *node, const BaizeMesh *mesh,
                             BaizeCacheDef *cache, BaizeError *error)
{
    *cache = (BaizeCacheDef)BAIZE_CACHE_DEF_INIT;
    cache->fps = scene->def.fps;
    TRY(fields_read(node, &CACHE_KEYS, cache, error));
    if (cache->fps <= 0) { /* Only in the C API does 0 stand for the scene's rate. */
        return field_mismatch(node_child(node, "fps"), "a number above 0", error);
    }
    const Node *file = fields_shorthand(node, &CACHE_KEYS);
    CacheFrames frames = {.vertex_count = baize_mesh_def(mesh)->vertex_count, .spacing = 1};
    BaizeStatus status = read_frames(scene, file, &frames, error);
    cache->frame_count = frames.count;
    cache->vertex_count = frames.vertex_count;
    cache->positions = frames.positions.items;
    cache->fps /= frames.spacing;
    return status;
}
