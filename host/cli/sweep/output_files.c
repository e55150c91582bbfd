#include "cli/sweep/output_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "baize/output.h"
#include "base/error.h"

typedef struct FileList {
    const Folder *folder;
    json_t *files;
    size_t outputs;
    size_t begun; /* of those */
} FileList;

static BaizeStatus add_file(const char *name, uint32_t frame, void *context, BaizeError *error)
{
    FileList *list = context;
    struct stat file;
    if (lstat(folder_path(list->folder, name).text, &file) != 0 || !S_ISREG(file.st_mode)) {
        return BAIZE_OK;
    }
    list->begun += frame == 0 && (file.st_size > 0 || strcmp(name, FOLDER_EVENTS) == 0);
    return json_object_set_new(list->files, name, json_integer(file.st_size)) == 0
               ? BAIZE_OK
               : FAIL_MEMORY(error);
}

static BaizeStatus list_files(FileList *list, const json_t *manifest)
{
    const json_t *outputs = json_object_get(manifest, "outputs");
    const json_t *cloths = json_object_get(manifest, "cloths");
    for (size_t i = 0; i < json_array_size(outputs); ++i) {
        const char *pattern = json_string_value(json_array_get(outputs, i));
        size_t count =
            pattern && strstr(pattern, "{cloth}") ? json_array_size(cloths) : pattern != NULL;
        for (size_t c = 0; c < count; ++c, ++list->outputs) {
            TRY(baize_path_visit(folder_path(list->folder, "").text, pattern,
                                 json_string_value(json_array_get(cloths, c)), add_file, list,
                                 NULL));
        }
    }
    return BAIZE_OK;
}

json_t *output_files_list(const Folder *folder, const json_t *manifest)
{
    FileList list = {.folder = folder, .files = json_object()};
    bool is_listed = list.files && list_files(&list, manifest) == BAIZE_OK;
    char *text = is_listed ? json_dumps(list.files, JSON_SORT_KEYS) : NULL;
    json_t *sorted = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    json_decref(list.files);
    return sorted;
}

bool output_files_are_complete(const Folder *folder, json_t *files)
{
    const char *name = NULL;
    json_t *size = NULL;
    json_object_foreach (files, name, size) {
        struct stat file;
        if (stat(folder_path(folder, name).text, &file) != 0 ||
            file.st_size != json_integer_value(size)) {
            return false;
        }
    }
    return json_is_object(files);
}

bool output_files_have_first_frame(const Folder *folder, const json_t *manifest)
{
    FileList list = {.folder = folder, .files = json_object()};
    bool is_listed = list.files && list_files(&list, manifest) == BAIZE_OK;
    json_decref(list.files);
    return is_listed && list.begun == list.outputs;
}
