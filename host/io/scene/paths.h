/* Reading the `path` of a pin, a collider or a ball. */
#pragma once

#include "baize/path.h"
#include "io/yaml/tree.h"

/* What a path's definition points into. Zeroed, it is empty. */
typedef struct PathEntry {
    BaizePathDef def;
    BaizePathSpringDef spring;
    ARRAY(BaizeHermiteDef) segments;
    ARRAY(BaizeKeyDef) keys;
    ARRAY(BaizeTurnDef) turns;
} PathEntry;

/* Points *path into `entry`, or at NULL if `owner` has no path. `begin` is the default for the
 * first segment, the first turn and the spring. Free the entry after a failure too. */
BaizeStatus path_entry_read(const Node *owner, double begin, PathEntry *entry,
                            const BaizePathDef **path, BaizeError *error);
void path_entry_free(PathEntry *entry);

/* The builder blames "path.hermite.0.end". Where the file gives one map in place of the list, this
 * makes that "path.hermite.end", in the key and in the message. */
void path_respell_error(const Node *owner, BaizeError *error);
