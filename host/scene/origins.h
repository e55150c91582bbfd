/* Which of a scene's values it chose itself, and which it left to a default or a preset.
 *
 * The lasting hash must not change when a release retunes those. So it takes every value that was
 * left open as baize 0.1.0 filled it in, which is what that release's files hold a hash of. */
#pragma once

#include "baize/scene.h"
#include "base/array.h"

/* The kinds of thing that have tunable keys, each with the struct that a scene keeps it in. */
typedef enum Subject {
    SUBJECT_SETTINGS, /* BaizeSceneDef */
    SUBJECT_AIR,      /* BaizeAirDef */
    SUBJECT_CLOTH,    /* SceneCloth */
    SUBJECT_COLLIDER, /* BaizeColliderDef */
    SUBJECT_BALL,     /* BaizeBallDef */
    SUBJECT_TABLE,    /* BaizeTableDef */
    SUBJECT_SHOT,     /* BaizeShotDef */
    SUBJECT_COUNT
} Subject;

/* A key whose default a release may change. */
typedef struct Tunable {
    const char *key; /* its path under the thing, in a scene file; NULL ends a list */
    size_t offset;
    size_t size;
} Tunable;

extern const Tunable *const TUNABLES[SUBJECT_COUNT];

typedef struct Origin {
    const void *first; /* the subject's struct, with 0.1.0's values for the keys left open */
    uint64_t given;    /* bit k is set if the scene chose the subject's k-th tunable key */
    uint64_t preset;   /* a hash of its name if 0.1.0 did not have it, or else 0 */
} Origin;

/* Each is of a thing that chose no value. `preset` may be NULL. */
Origin origin_of_defaults(Subject subject);
Origin origin_of_preset(const char *preset);
Origin origin_of_net(void);
Origin origin_of_no_air(void);

/* Turns `copy`, of thing `index`, into what the lasting hash takes, and returns Origin.preset. */
uint64_t origin_revert(const BaizeScene *scene, Subject subject, size_t index, void *copy);
