#include "window/watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common/status.h"
#include "cli/common/tally.h"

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
    for (uint32_t i = 0; i < watch->count; ++i) {
        if (strcmp(watch->files[i].path, path) == 0) {
            return watch->files[i].stamp;
        }
    }
    return stamp_of(path);
}

BaizeStatus watch_scene(Watch *watch, const BaizeScene *scene, BaizeError *error)
{
    uint32_t count = 0;
    while (baize_scene_input(scene, count)) {
        ++count;
    }
    Watch next = {.files = calloc((size_t)count + 1, sizeof *next.files),
                  .has_changed = watch->has_changed};
    for (; next.files && next.count < count; ++next.count) {
        const char *path = baize_scene_input(scene, next.count);
        next.files[next.count] = (WatchedFile){strdup(path), known_stamp(watch, path)};
        if (!next.files[next.count].path) {
            break;
        }
    }
    watch_free(watch);
    *watch = next;
    return next.count == count ? BAIZE_OK : FAIL_MEMORY(error);
}

bool watch_poll(Watch *watch)
{
    if (tally_now_ms() - watch->polled_ms < WATCH_PERIOD_MS) {
        return false;
    }
    watch->polled_ms = tally_now_ms();
    bool is_changing = false;
    for (uint32_t i = 0; i < watch->count; ++i) {
        uint64_t stamp = stamp_of(watch->files[i].path);
        is_changing = is_changing || stamp != watch->files[i].stamp;
        watch->files[i].stamp = stamp;
    }
    bool has_settled = watch->has_changed && !is_changing;
    watch->has_changed = is_changing;
    return has_settled;
}

void watch_free(Watch *watch)
{
    for (uint32_t i = 0; i < watch->count; ++i) {
        free(watch->files[i].path);
    }
    free(watch->files);
}
