#include "window/file_watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/system.h"

/* 0 for a file that is not there. */
static uint64_t stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return 0;
    }
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    uint64_t stamp = 1;
    for (size_t i = 0; i < COUNT_OF(facts); ++i) {
        stamp = (stamp ^ facts[i]) * 0x9E3779B97F4A7C15U;
    }
    return stamp;
}

static uint64_t known_stamp(const Watch *watch, const char *path)
{
    for (uint32_t i = 0; i < watch->files.count; ++i) {
        if (strcmp(watch->files.items[i].path, path) == 0) {
            return watch->files.items[i].stamp;
        }
    }
    return stamp_of(path);
}

BaizeStatus watch_scene(Watch *watch, const BaizeScene *scene, BaizeError *error)
{
    Watch next = {.has_changed = watch->has_changed};
    BaizeStatus status = BAIZE_OK;
    const char *path = NULL;
    for (uint32_t i = 0; status == BAIZE_OK && (path = baize_scene_input(scene, i)) != NULL; ++i) {
        WatchedFile file = {strdup(path), known_stamp(watch, path)};
        status = file.path ? ARRAY_PUSH(next.files, file, error) : FAIL_MEMORY(error);
        free(status == BAIZE_OK ? NULL : file.path);
    }
    watch_free(watch);
    *watch = next;
    return status;
}

bool watch_poll(Watch *watch)
{
    if (system_ms() - watch->polled_ms < WATCH_PERIOD_MS) {
        return false;
    }
    watch->polled_ms = system_ms();
    bool is_changing = false;
    for (uint32_t i = 0; i < watch->files.count; ++i) {
        uint64_t stamp = stamp_of(watch->files.items[i].path);
        is_changing = is_changing || stamp != watch->files.items[i].stamp;
        watch->files.items[i].stamp = stamp;
    }
    bool has_settled = watch->has_changed && !is_changing;
    watch->has_changed = is_changing;
    return has_settled;
}

void watch_free(Watch *watch)
{
    for (uint32_t i = 0; i < watch->files.count; ++i) {
        free(watch->files.items[i].path);
    }
    free(watch->files.items);
}
