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

/* Whether anything but a shot can move a ball that rests. A batch goes on until its last copy has
 * stopped, so copies of such a scene must be played one by one. */
bool copies_can_wake(const BaizeScene *scene);

/* Whether the seed changes anything in `scene`, which is copy 0. Needs `path` and `overrides`. */
BaizeStatus copies_differ(const Copies *copies, const BaizeScene *scene, bool *differ,
                          BaizeError *error);

/* The batch that suits the back end of `world`, which holds one copy. */
uint32_t copies_suggest_batch(const BaizeWorld *world);

/* Adds the copies to the outcomes, whose scene is copy 0, and to the CSV if that is open. A signal
 * drops the batch under way, since those of its copies that stopped first are no fair sample. */
BaizeStatus copies_play(const Copies *copies, Outcomes *outcomes, OutFile *csv, Progress *progress,
                        BaizeError *error);
