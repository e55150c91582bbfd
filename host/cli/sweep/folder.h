/* A run's folder. Its report comes last and whole, so a run that has one has ended. */
#pragma once

#include <jansson.h>

#include "cli/sweep/paths.h"

/* A new reference, or NULL if the run has not ended. */
json_t *folder_read_report(const Folder *folder);
bool report_says_finished(const json_t *report);

/* An order is a JSON object that says what a run is to make: its `fingerprint`, the paths of its
 * `outputs`, and the names of its `cloths`. This is whether the folder has a checkpoint of that
 * order, with its outputs. */
bool folder_can_resume(const Folder *folder, const json_t *manifest);

/* Makes the folder, and takes away the files of an earlier run. */
BaizeStatus folder_clear(const Folder *folder, BaizeError *error);
/* Takes away the report and the log, and writes the scene and the order, which may each be NULL. */
BaizeStatus folder_begin(const Folder *folder, const char *scene_text, const json_t *manifest,
                         BaizeError *error);
/* Writes the report: the raw one, if there is any, without what depends on the moment. `failure`
 * is NULL for a run that finished. */
BaizeStatus folder_end(const Folder *folder, const char *fingerprint, const char *failure,
                       BaizeError *error);

/* Takes away what a finished run no longer needs. folder_end does too, unless it is killed. */
BaizeStatus folder_tidy(const Folder *folder, BaizeError *error);

/* The last error in the run's log. False if there is none. */
bool folder_find_error(const Folder *folder, BaizeError *found);
