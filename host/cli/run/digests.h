/* Telling a run's own outputs from another's. A checkpoint's note lists a digest of each output as
 * it was then, and a resumed run continues only files that still give one of those. Paths play no
 * part, so a run's files may be moved. */
#pragma once

#include <jansson.h>

#include "cli/run/recorder.h"

/* Adds to a JSON array those of the outputs up to `frame`, which must have been synced. */
BaizeStatus digests_add(json_t *digests, Recorder *recorder, uint32_t frame, BaizeError *error);

/* For a recorder that resumes, before it begins. Fails if an output has frames before the
 * checkpoint's, and is not one of those in `digests`. The others keep the checkpoint's frame as it
 * is: another back end or release might round it differently, and spoil the digest. */
BaizeStatus digests_check(const json_t *digests, Recorder *recorder, BaizeError *error);
