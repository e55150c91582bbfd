/* Which values a scene set itself, and which it left to a default or a preset.
 *
 * The lasting hash must not change when a release retunes a default or a preset. So for each
 * tunable key that a scene left unset, it takes the key's first default (Key.first), or the value
 * that the preset had in 0.1.0. Only the kinds of object in Subject can have tunable keys. */
#pragma once

#include "scene/keys.h"

typedef enum Subject {
    SUBJECT_SETTINGS,
    SUBJECT_AIR,
    SUBJECT_CLOTH,
    SUBJECT_MATERIAL,
    SUBJECT_COLLIDER,
    SUBJECT_BALL,
    SUBJECT_TABLE,
    SUBJECT_SHOT,
    SUBJECT_COUNT
} Subject;

extern const KeyTable *const SUBJECT_KEYS[SUBJECT_COUNT];

/* Replaces Key.first for the objects of one preset. */
typedef struct FirstValue {
    const char *key; /* NULL ends a list */
    double values[2];
} FirstValue;

/* Zeroed, it describes an object that left every key to its default. */
typedef struct Origin {
    const FirstValue *firsts; /* may be NULL */
    uint64_t given;           /* Bit k is set if the scene set row k of the subject's table. */
    uint64_t preset;          /* a hash of the preset's name if 0.1.0 lacked it, or else 0 */
} Origin;

/* Each describes an object that set no key itself. `preset` may be NULL. */
Origin origin_of_preset(const char *preset);
Origin origin_of_net(void);
Origin origin_of_no_air(void);

/* For an object from the C API, which does not say what its caller set: a value that equals the
 * present default, or that of the closest preset, counts as unset. */
Origin origin_guess(Subject subject, const void *def);

/* Gives each tunable key that was left unset its first value. */
void origin_revert(Origin origin, Subject subject, void *def);
