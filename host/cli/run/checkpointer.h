/* A run's checkpoints: when to save them, and going on from one. Their note keeps what the report
 * sums over all frames, and the digests of the outputs. */
#pragma once

#include "baize/checkpoint.h"
#include "cli/common/run_stats.h"
#include "cli/run/crossing_stats.h"
#include "cli/run/recorder.h"

/* Start with only the first group of fields set. */
typedef struct Saver {
    Recorder *recorder;
    Tally *tally;
    CrossingTally *crossings;

    const char *path;        /* NULL saves nothing */
    const char *resume_path; /* may be NULL */
    uint32_t every;          /* frames; 0 goes by the clock */
    bool overwrites;         /* a checkpoint at `path` may be lost */

    BaizeCheckpoint *opened;
    json_t *note;
    bool has_saved;
    uint32_t saved_frame;
    double saved_ms;
} Saver;

/* Adds --checkpoint, --checkpoint-every, --resume and --overwrite. */
void saver_add_options(Options *options, Saver *saver);

/* Opens the checkpoint to resume, if any, checks it against the run, and prepares the recorder.
 * Fails if the run would lose the work in a checkpoint that is there. Touches no file. */
BaizeStatus saver_prepare(Saver *saver, BaizeScene *scene, uint32_t frames, const char *report_path,
                          BaizeError *error);
/* Puts the new world and the tallies in that checkpoint's state. */
BaizeStatus saver_resume(Saver *saver, BaizeWorld *world, BaizeError *error);
void saver_announce(const Saver *saver);

/* Call before any output is touched. A checkpoint that is given up must not outlast its outputs. */
BaizeStatus saver_begin(const Saver *saver, BaizeError *error);
/* Call after each frame is recorded. It saves if that is due. */
BaizeStatus saver_add(Saver *saver, BaizeWorld *world, BaizeError *error);
/* Saves, unless this frame has been. */
BaizeStatus saver_save(Saver *saver, BaizeWorld *world, BaizeError *error);

/* From any state. */
void saver_close(Saver *saver);
