/* Errors and warnings for a path. Each function takes the copy that path_adopt makes. */
#pragma once

#include "baize/path.h"
#include "base/text.h"

BaizeStatus path_check(const BaizePathDef *path, bool is_collider, BaizeError *error);

/* Whether any part of a path runs for some time between `begin` and `end`. */
bool path_runs_within(const BaizePathDef *path, double begin, double end);

/* What a path drives. */
typedef struct PathOwner {
    const char *kind; /* "pin", "collider" or "ball" */
    size_t index;
    const char *name; /* may be NULL */
    bool is_many;     /* It may be more than one particle. */
} PathOwner;

/* `path` may be NULL. */
BaizeStatus path_warn(const BaizePathDef *path, PathOwner owner, TextList *warnings,
                      BaizeError *error);
