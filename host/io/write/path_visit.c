/* Finding the files that an output path names, whatever their frames. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "baize/output.h"
#include "io/write/path_pattern.h"

typedef struct Search {
    const char *folder;
    const char *pattern;
    const char *cloth;
    BaizePathVisitor *visit;
    void *context;
    /*  frames/shirt.0012/a.obj
     *         ^     ^
     *      entry    number     */
    size_t entry;
    size_t number;
} Search;

typedef struct WholePath {
    char text[2 * sizeof(PathText)];
} WholePath;

static WholePath in_folder(const Search *search, const char *path)
{
    WholePath whole;
    (void)snprintf(whole.text, sizeof whole.text, "%s/%s", path[0] == '/' ? "" : search->folder,
                   path);
    return whole;
}

static BaizeStatus visit_if_there(const Search *search, const char *path, uint32_t frame,
                                  BaizeError *error)
{
    struct stat status;
    return lstat(in_folder(search, path).text, &status) == 0
               ? search->visit(path, frame, search->context, error)
               : BAIZE_OK;
}

/* A digit of the pattern's own may follow the number, so each length is tried. */
static BaizeStatus try_entry(const Search *search, const char *name, BaizeError *error)
{
    size_t length = strlen(name);
    uint64_t frame = 0;
    for (size_t at = search->number - search->entry; at < length; ++at) {
        frame = 10 * frame + (uint64_t)(name[at] - '0');
        PathText path;
        if (name[at] < '0' || name[at] > '9' || frame > UINT32_MAX ||
            path_pattern_expand(search->pattern, (uint32_t)frame, search->cloth, &path, NULL) !=
                BAIZE_OK) {
            break;
        }
        const char *entry = path.text + search->entry;
        if (strcspn(entry, "/") == length && strncmp(entry, name, length) == 0) {
            return visit_if_there(search, path.text, (uint32_t)frame, error);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus find_files(Search *search, BaizeError *error)
{
    PathText path;
    TRY(path_pattern_expand(search->pattern, 0, search->cloth, &path, error));
    if (!path_pattern_use(search->pattern).frame) {
        return visit_if_there(search, path.text, 0, error);
    }
    PathText start;
    (void)snprintf(start.text, sizeof start.text, "%.*s",
                   (int)path_pattern_frame_offset(search->pattern), search->pattern);
    TRY(path_pattern_expand(start.text, 0, search->cloth, &path, error));
    const char *slash = strrchr(path.text, '/');
    search->number = strlen(path.text);
    search->entry = slash != NULL ? (size_t)(slash + 1 - path.text) : 0;
    path.text[search->entry] = '\0';

    DIR *folder = opendir(in_folder(search, path.text).text);
    if (folder == NULL) {
        return BAIZE_OK;
    }
    BaizeStatus status = BAIZE_OK;
    for (const struct dirent *entry = NULL;
         status == BAIZE_OK && (entry = readdir(folder)) != NULL;) {
        status = try_entry(search, entry->d_name, error);
    }
    (void)closedir(folder);
    return status;
}

BaizeStatus baize_path_visit(const char *folder, const char *pattern, const char *cloth,
                             BaizePathVisitor *visit, void *context, BaizeError *error)
{
    if (folder == NULL || pattern == NULL || visit == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_path_visit: an argument is NULL");
    }
    char *name = cloth != NULL ? path_safe_name(cloth) : strdup(CLOTH_FIELD);
    if (name == NULL) {
        return FAIL_MEMORY(error);
    }
    Search search = {
        .folder = folder, .pattern = pattern, .cloth = name, .visit = visit, .context = context};
    BaizeStatus status = find_files(&search, error);
    free(name);
    return status;
}
