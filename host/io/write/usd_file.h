/* A .usda file that can be appended to, and is valid at every moment.
 *
 * USD needs all the time samples of an attribute together, so each attribute's samples are followed
 * by blank padding. A sample is written there as a comment, and committed by overwriting its '#'.
 * When the padding runs out, the file is copied with more. The final copy has none. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "io/write/sink.h"

/* How the first and last lines of timeSamples end, and how the endTimeCode line starts. */
#define SAMPLES_OPENING ".timeSamples = {\n"
#define SAMPLES_CLOSING "} # end of samples\n"
#define END_TIME "    endTimeCode = "
#define TIME_WIDTH 10

typedef struct Padding {
    uint64_t at; /* where the next sample goes */
    uint64_t end;
} Padding;

/* Start it with only the path set. */
typedef struct UsdFile {
    PathText path;
    bool is_open;
    int descriptor;
    uint64_t end_time_at;
    ARRAY(Padding) attributes;
} UsdFile;

/* Whether a line of timeSamples is a committed sample. */
static inline bool usd_is_sample(const char *line)
{
    return line[0] == ' ' && line[1] >= '0' && line[1] <= '9';
}

/* Replaces the file with a copy of `source`, which may be the file itself, and closes `source`.
 * Drops the samples from frame `end` on, and sets endTimeCode to `last`. Attribute i gets padding
 * for `samples` samples of sizes[i] bytes; 0 samples gives the final file. */
BaizeStatus usd_file_copy(UsdFile *file, FILE *source, uint32_t end, uint32_t last,
                          const size_t *sizes, size_t attribute_count, uint32_t samples,
                          BaizeError *error);

/* Each returns 0 or an errno value. `line` starts with '#', ends with a line's end, and fits. */
int usd_file_add(UsdFile *file, size_t attribute, const char *line, size_t size);
int usd_file_set_last(const UsdFile *file, uint32_t last);
int usd_file_close(UsdFile *file);
