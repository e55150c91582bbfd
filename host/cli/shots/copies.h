/* Plays copies of a scene file that differ only in their seed, a batch at a time. */
#pragma once

#include "baize/world.h"

#include "cli/common/options/options.h"
#include "cli/common/output/out_file.h"
#include "cli/common/progress.h"
#include "cli/shots/outcomes.h"

typedef struct Copies {
    const char *path;
    WordList overrides;
    BaizeWorldDef backend;
    uint32_t count;
    uint32_t batch;  /* how many share a world */
    uint32_t frames; /* the most that one is played for */
} Copies;

/* Whether the seed changes anything in `scene`, which is copy 0. Needs `path` and `overrides`. */
BaizeStatus copies_differ(const Copies *copies, const BaizeScene *scene, bool *differ,
                          BaizeError *error);

/* How many copies of `scene` to play at once on that many CPU threads, or on OpenCL if it is 0. It
 * keeps to copies->batch, if that has been set and the scene allows. */
uint32_t copies_batch(const Copies *copies, const BaizeScene *scene, uint32_t threads);

/* Adds the copies to the outcomes, whose scene is copy 0, and to the CSV if that is open. A signal
 * drops the batch under way, since those of its copies that stopped first are no fair sample. */
BaizeStatus copies_play(const Copies *copies, Outcomes *outcomes, OutFile *csv, Progress *progress,
                        BaizeError *error);
