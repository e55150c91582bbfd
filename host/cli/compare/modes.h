/* The three things that `baize compare` compares. Each prints its findings on standard output, and
 * sets *different; a difference is not a failure. */
#pragma once

#include "baize/world.h"
#include "cli/compare/distances.h"

/* Steps two worlds of one scene side by side, from the frame they stand at up to `frames`. */
BaizeStatus compare_worlds(BaizeWorld *const worlds[2], uint32_t frames, Distances *distances,
                           bool *different, BaizeError *error);

/* Two .npy files. */
BaizeStatus compare_frames(const char *const paths[2], Distances *distances, bool *different,
                           BaizeError *error);

/* Two hash logs. */
BaizeStatus compare_logs(const char *const paths[2], bool *different, BaizeError *error);
