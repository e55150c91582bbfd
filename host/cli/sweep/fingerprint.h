/* A hash of all that decides a run's files, by which a second sweep knows to skip it. */
#pragma once

#include <jansson.h>

#include "baize/scene.h"

/* Of the version, the resolved scene, the options in `words`, which NULL ends, and the precision.
 */
uint64_t fingerprint_run(const BaizeScene *scene, const char *text, const char *const *words,
                         bool is_double);

/* `seen` starts as an empty object, and keeps a hash of each file. These fail if one is no longer
 * as it was, since the runs would then be of two scenes. The first adds the bytes of the files that
 * the scene names. */
BaizeStatus fingerprint_add_inputs(uint64_t *fingerprint, const BaizeScene *scene, json_t *seen,
                                   BaizeError *error);
BaizeStatus fingerprint_check_scene(const char *path, json_t *seen, BaizeError *error);
