/* The contents of a run's folder. The report is written last and atomically, so a run that has one
 * has ended. */
#pragma once

#include <jansson.h>

#include "cli/sweep/paths.h"

/* A new reference, or NULL if the run has not ended. */
json_t *folder_read_report(const Folder *folder);
bool report_says_finished(const json_t *report);

/* A manifest (order.json) says what a run is to make: its `stamp`, the paths of its `outputs`, and
 * the names of its `cloths`. Returns whether the folder has a checkpoint and outputs for this
 * manifest. */
bool folder_can_resume(const Folder *folder, const json_t *manifest);

/* Makes the folder, and takes away the files of an earlier run. */
BaizeStatus folder_clear(const Folder *folder, BaizeError *error);
/* Deletes the report and the log, and writes the scene and the manifest. Either may be NULL. */
BaizeStatus folder_begin(const Folder *folder, const char *scene_text, const json_t *manifest,
                         BaizeError *error);
/* Writes the final report: the raw one, if any, without timings and other fields that vary between
 * runs. `failure` is NULL for a run that finished. */
BaizeStatus folder_end(const Folder *folder, const char *fingerprint, const char *failure,
                       BaizeError *error);

/* Deletes the checkpoint and log of a finished run. folder_end does so too, unless it is killed
 * first. */
BaizeStatus folder_tidy(const Folder *folder, BaizeError *error);

/* The last error in the run's log. False if there is none. */
bool folder_find_error(const Folder *folder, BaizeError *found);
