/* A run's folder. Its report comes last and whole, so a run that has one has ended. */
#ifndef BAIZE_CLI_SWEEP_FOLDER_H
#define BAIZE_CLI_SWEEP_FOLDER_H

#include <jansson.h>
#include <limits.h>

#include "baize/base.h"

#define FOLDER_SCENE "scene.yaml"
#define FOLDER_LOG "log.txt"
#define FOLDER_REPORT "report.json"
#define FOLDER_RAW_REPORT "report.part" /* as `baize run` writes it */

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

/* Whether it is one of the four above. */
bool folder_is_own_file(const char *name);
/* Whether a name cannot lead out of the folder. */
bool folder_contains(const char *name);

/* A new reference, or NULL if the run has not ended. */
json_t *folder_read_report(const Folder *folder);
bool report_says_finished(const json_t *report);

/* Makes the folder, takes away the report and the files of an earlier run, and writes the scene,
 * which may be NULL. */
BaizeStatus folder_begin(const Folder *folder, const char *scene_text, BaizeError *error);
/* Writes the report: the raw one, if there is any, without what depends on the moment. `failure`
 * is NULL for a run that finished. */
BaizeStatus folder_end(const Folder *folder, const char *stamp, const char *failure,
                       BaizeError *error);

/* The last error in the run's log. False if there is none. */
bool folder_find_error(const Folder *folder, BaizeError *found);

#endif
