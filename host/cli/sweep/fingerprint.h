/* A hash of everything that determines a run's files, so that a repeated sweep can skip the run.
 * Reports call it `stamp`. */
#pragma once

#include <jansson.h>

#include "baize/scene.h"

/* Hashes the version, the resolved scene, the NULL-terminated options in `words`, and the
 * precision. */
uint64_t fingerprint_run(const BaizeScene *scene, const char *text, const char *const *words,
                         bool is_double);

/* `seen` starts as an empty object, and keeps a hash of each file. Both functions fail if a file
 * has changed, since the runs would then mix two scenes. The first also adds the contents of the
 * scene's input files to the fingerprint. */
BaizeStatus fingerprint_add_inputs(uint64_t *fingerprint, const BaizeScene *scene, json_t *seen,
                                   BaizeError *error);
BaizeStatus fingerprint_check_scene(const char *path, json_t *seen, BaizeError *error);
