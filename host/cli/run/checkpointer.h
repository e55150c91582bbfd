/* Saves a run's checkpoints and resumes from one. A checkpoint's note is JSON with the run's
 * statistics and the digests of its outputs. */
#pragma once

#include "baize/checkpoint.h"
#include "cli/common/run_stats.h"
#include "cli/run/crossing_stats.h"
#include "cli/run/recorder.h"

/* Start with only the first group of fields set. */
typedef struct Checkpointer {
    Recorder *recorder;
    RunStats *stats;
    CrossingStats *crossings;

    const char *path;        /* NULL saves nothing */
    const char *resume_path; /* may be NULL */
    uint32_t every;          /* frames; 0 saves every ten minutes */
    bool overwrites;         /* a checkpoint at `path` may be lost */

    BaizeCheckpoint *opened;
    json_t *note;
    bool has_saved;
    uint32_t saved_frame;
    double saved_ms;
} Checkpointer;

/* Adds --checkpoint, --checkpoint-every, --resume and --overwrite. */
void checkpointer_add_options(Options *options, Checkpointer *checkpointer);

/* Opens the checkpoint to resume, if any, checks it against the run, and prepares the recorder.
 * Fails if the run would lose the work in a checkpoint that is there. Touches no file. */
BaizeStatus checkpointer_prepare(Checkpointer *checkpointer, BaizeScene *scene, uint32_t frames,
                                 const char *report_path, BaizeError *error);
/* Restores the world and the statistics from the checkpoint, if there is one. */
BaizeStatus checkpointer_resume(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);
void checkpointer_announce(const Checkpointer *checkpointer);

/* Deletes a checkpoint that --overwrite replaces. Call it before any output is touched, so that an
 * old checkpoint is never left beside new outputs. */
BaizeStatus checkpointer_begin(const Checkpointer *checkpointer, BaizeError *error);
/* Call after each frame is recorded. It saves if that is due. */
BaizeStatus checkpointer_add(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);
/* Saves, unless this frame has been. */
BaizeStatus checkpointer_save(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);

/* Safe to call after any failure. */
void checkpointer_close(Checkpointer *checkpointer);
