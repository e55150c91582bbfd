/* Telling a run's own outputs from another's. A checkpoint's note lists a digest of each output as
 * it was then, and a resumed run continues only files that still give one of those. Paths play no
 * part, so a run's files may be moved. */
#pragma once

#include <jansson.h>

#include "cli/run/recorder.h"

/* Adds the digest of each output up to `frame` to a JSON array. The outputs must have been synced.
 */
BaizeStatus digests_add(json_t *digests, Recorder *recorder, uint32_t frame, BaizeError *error);

/* Call before a resumed recorder begins. Fails if an output has frames from before the checkpoint
 * but its digest is not listed. A listed output keeps its copy of the checkpoint's frame, since
 * another back end or release might round it differently and change the digest. */
BaizeStatus digests_check(const json_t *digests, Recorder *recorder, BaizeError *error);
