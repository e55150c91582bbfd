/* Everything that a run writes frame by frame: cloth, the CSVs of balls and forces, and the logs of
 * events and hashes. */
#ifndef BAIZE_CLI_RECORDER_H
#define BAIZE_CLI_RECORDER_H

#include "baize/output.h"
#include "baize/world.h"

#include "options.h"
#include "out_file.h"

/* Start zeroed, and fill the first six fields. */
typedef struct Recorder {
    WordList cloth_paths;
    const char *balls_path;  /* may be NULL */
    const char *forces_path; /* may be NULL */
    const char *events_path; /* may be NULL */
    const char *hashes_path; /* may be NULL */
    uint32_t every;          /* for all but the logs, which have every frame */

    const BaizeScene *scene;
    uint32_t frames;
    BaizeWriter **writers; /* one per cloth path */
    BaizeBallState *balls;
    OutFile balls_file;
    OutFile forces_file;
    OutFile events_file;
    OutFile hashes_file;
} Recorder;

/* Checks the outputs, with `report_path` among them unless it is NULL. Touches no file. */
BaizeStatus recorder_prepare(Recorder *recorder, const BaizeScene *scene, uint32_t frames,
                             const char *report_path, BaizeError *error);

/* Says on standard error what will be written, and how large it will be. */
void recorder_announce(const Recorder *recorder);

/* Replaces the files, and records frame 0. */
BaizeStatus recorder_begin(Recorder *recorder, BaizeWorld *world, BaizeError *error);

/* Records the frame that the world has just finished, reading back only what the files need. */
BaizeStatus recorder_add(Recorder *recorder, BaizeWorld *world, BaizeError *error);

/* Closes and frees everything, from any state. */
BaizeStatus recorder_close(Recorder *recorder, BaizeError *error);

#endif
