/* One run of a sweep, as a `baize run` of its own in its folder, so that not even a crash in a
 * driver stops the others. */
#pragma once

#include <sys/types.h>

#include "baize/world.h"

#include "cli/common/output/format.h"
#include "cli/sweep/folder.h"
#include "cli/sweep/plan.h"

/* What all of a sweep's runs share. */
typedef struct JobSettings {
    const Plan *plan;
    const char *out;
    char program[PATH_MAX];
    WordList cloth_files; /* within each folder; none means cloth.npy */
    uint32_t every;
    uint32_t checkpoint_every; /* frames; 0 saves every ten minutes */
    bool writes_forces;
    bool counts_crossings;
    bool is_double;
    json_t *seen; /* see fingerprint.h */
} JobSettings;

typedef enum JobState {
    JOB_NONE,
    JOB_RUNNING,
    JOB_SKIPPED, /* its folder has the result already */
    JOB_FINISHED,
    JOB_FAILED,
    JOB_STOPPED,  /* with the sweep */
    JOB_OUTDATED, /* it could not resume; its folder is cleared, for it to be started again */
} JobState;

typedef struct Job {
    JobState state;
    uint32_t run;
    Folder folder;
    ShortText fingerprint; /* of all that decides its files */
    bool resumes;
    bool is_stopping;
    pid_t process;
    double start_ms;
    BaizeError failure;
} Job;

/* Skips the run, starts or resumes it on the back end that `backend` names, or finds that it fails.
 * The call itself fails only if the folder cannot be written or no process can be made. */
BaizeStatus job_start(Job *job, const JobSettings *settings, uint32_t run, const char *backend,
                      BaizeError *error);
/* If a running job has ended, completes its folder. It does not wait. It passes on a signal that
 * was caught, so that the run saves its checkpoint. */
BaizeStatus job_poll(Job *job, BaizeError *error);
