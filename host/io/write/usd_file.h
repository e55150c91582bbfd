/* A .usda file that can be added to, and read at any moment.
 *
 * USD wants all the samples of an attribute, a track, in one place. So each track ends in blanks.
 * A sample goes there as a comment, and counts once its first byte is changed. When a track is full
 * the file is copied with more room, and at the end with none. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "io/write/sink.h"

/* The ends of a track's first and last lines, and the start of the line with the last frame. */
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

/* Whether a line of a track is a sample that counts. */
static inline bool usd_is_sample(const char *line)
{
    return line[0] == ' ' && line[1] >= '0' && line[1] <= '9';
}

/* Replaces the file with a copy of `source`, which is closed, and may be the file itself. Samples
 * from frame `end` on are left out, and the last frame is said to be `last`. Each track gets room
 * for `samples` of `sizes` bytes; with none, it is finished. */
BaizeStatus usd_file_copy(UsdFile *file, FILE *source, uint32_t end, uint32_t last,
                          const size_t *sizes, size_t attribute_count, uint32_t samples,
                          BaizeError *error);

/* Each returns 0 or an errno value. `line` starts with '#', ends with a line's end, and fits. */
int usd_file_add(UsdFile *file, size_t attribute, const char *line, size_t size);
int usd_file_set_last(const UsdFile *file, uint32_t last);
int usd_file_close(UsdFile *file);
