#include "window/file_watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/system.h"

/* 0 for a file that is not there. */
static uint64_t signature_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return 0;
    }
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    uint64_t signature = 1;
    for (size_t i = 0; i < COUNT_OF(facts); ++i) {
        signature = (signature ^ facts[i]) * 0x9E3779B97F4A7C15U;
    }
    return signature;
}

static uint64_t known_signature(const FileWatcher *watcher, const char *path)
{
    for (uint32_t i = 0; i < watcher->files.count; ++i) {
        if (strcmp(watcher->files.items[i].path, path) == 0) {
            return watcher->files.items[i].signature;
        }
    }
    return signature_of(path);
}

BaizeStatus watcher_scene(FileWatcher *watcher, const BaizeScene *scene, BaizeError *error)
{
    FileWatcher next = {.has_changed = watcher->has_changed};
    BaizeStatus status = BAIZE_OK;
    const char *path = NULL;
    for (uint32_t i = 0; status == BAIZE_OK && (path = baize_scene_input(scene, i)) != NULL; ++i) {
        WatchedFile file = {strdup(path), known_signature(watcher, path)};
        status = file.path ? ARRAY_PUSH(next.files, file, error) : FAIL_MEMORY(error);
        free(status == BAIZE_OK ? NULL : file.path);
    }
    watcher_free(watcher);
    *watcher = next;
    return status;
}

bool watcher_poll(FileWatcher *watcher)
{
    if (system_ms() - watcher->polled_ms < WATCHER_PERIOD_MS) {
        return false;
    }
    watcher->polled_ms = system_ms();
    bool is_changing = false;
    for (uint32_t i = 0; i < watcher->files.count; ++i) {
        uint64_t signature = signature_of(watcher->files.items[i].path);
        is_changing = is_changing || signature != watcher->files.items[i].signature;
        watcher->files.items[i].signature = signature;
    }
    bool has_settled = watcher->has_changed && !is_changing;
    watcher->has_changed = is_changing;
    return has_settled;
}

void watcher_free(FileWatcher *watcher)
{
    for (uint32_t i = 0; i < watcher->files.count; ++i) {
        free(watcher->files.items[i].path);
    }
    free(watcher->files.items);
}
