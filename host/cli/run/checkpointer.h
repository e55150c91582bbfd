/* A run's checkpoints: when to save them, and going on from one. Their note keeps what the report
 * sums over all frames, and the digests of the outputs. */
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
    uint32_t every;          /* frames; 0 goes by the clock */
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
/* Puts the new world and the tallies in that checkpoint's state. */
BaizeStatus checkpointer_resume(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);
void checkpointer_announce(const Checkpointer *checkpointer);

/* Call before any output is touched. A checkpoint that is given up must not outlast its outputs. */
BaizeStatus checkpointer_begin(const Checkpointer *checkpointer, BaizeError *error);
/* Call after each frame is recorded. It saves if that is due. */
BaizeStatus checkpointer_add(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);
/* Saves, unless this frame has been. */
BaizeStatus checkpointer_save(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error);

/* From any state. */
void checkpointer_close(Checkpointer *checkpointer);
