/* The hashes by which snapshots and checkpoints recognise a world's scenes. */
#pragma once

#include "baize/scene.h"

#define MAX_MARKS 512
#define NO_NUMBER SIZE_MAX

/* The lasting hash, as it stood after a part of a scene. The first mark that differs between two
 * scenes names the first part that does. Marks serve only for messages. */
typedef struct Mark {
    uint64_t hash;
    const char *part; /* such as "the material of cloth" */
    size_t number;    /* of that cloth, or NO_NUMBER */
    uint32_t scene;
} Mark;

/* Zero it before adding the first scene. */
typedef struct Identity {
    uint64_t hash;         /* for one scene, baize_scene_hash */
    uint64_t lasting_hash; /* for one scene, baize_scene_lasting_hash */
    /* A hash of the default welds, which the lasting hash leaves out; 0 if there are none. A saved
     * state can resume under a retuned default, but not under other welds. */
    uint64_t splits_hash;
    uint32_t scene_count;
    uint32_t mark_count;
    Mark marks[MAX_MARKS];
} Identity;

void identity_add(Identity *identity, const BaizeScene *scene);
