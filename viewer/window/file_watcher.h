/* Notices when a scene's files are saved. It polls, which also works where an editor replaces the
 * file, and on network disks. */
#pragma once

#include "baize/scene.h"
#include "base/array.h"

#define WATCHER_PERIOD_MS 200.0

typedef struct WatchedFile {
    char *path;
    uint64_t signature;
} WatchedFile;

/* Zeroed, it watches nothing. */
typedef struct FileWatcher {
    ARRAY(WatchedFile) files;
    double polled_ms;
    bool has_changed;
} FileWatcher;

/* A file that was already watched keeps its signature, so a save during loading is not missed. */
BaizeStatus watcher_scene(FileWatcher *watcher, const BaizeScene *scene, BaizeError *error);
/* True once a change has been followed by a period with none. */
bool watcher_poll(FileWatcher *watcher);
void watcher_free(FileWatcher *watcher);
