/* What identifies the scenes of a world, to its snapshots and its checkpoints. */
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

/* Zeroed, it is of no scene. */
typedef struct Identity {
    uint64_t hash;         /* of one scene, baize_scene_hash */
    uint64_t lasting_hash; /* and baize_scene_lasting_hash */
    /* Of the cloths' welds that the lasting hash leaves out; 0 if there are none. A state does not
     * fit other welds, as it does other values of a default. */
    uint64_t splits_hash;
    uint32_t scene_count;
    uint32_t mark_count;
    Mark marks[MAX_MARKS];
} Identity;

void identity_add(Identity *identity, const BaizeScene *scene);
