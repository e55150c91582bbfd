/* The names of a run's folder and of the files in it. */
#pragma once

#include <limits.h>

#include "baize/base.h"

#define FOLDER_SCENE "scene.yaml"
#define FOLDER_LOG "log.txt"
#define FOLDER_REPORT "report.json"
#define FOLDER_RAW_REPORT "report.part" /* as `baize run` writes it */
#define FOLDER_EVENTS "events.jsonl"
/* These two are there until the run has finished. */
#define FOLDER_CHECKPOINT "run.ckpt"
#define FOLDER_MANIFEST "order.json"

typedef struct FolderPath {
    char text[PATH_MAX];
} FolderPath;

typedef struct Folder {
    const char *sweep; /* the folder that holds it */
    char name[16];
} Folder;

Folder folder_of_run(const char *sweep, uint32_t run);
/* Of a file in it. */
FolderPath folder_path(const Folder *folder, const char *file);

/* Whether a name cannot lead out of the folder. */
bool folder_contains(const char *name);
