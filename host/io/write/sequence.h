/* Sinks that write a file for each sample. A format gives only what is in a file. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "io/write/sink.h"

/* The count of vertices in a file of the format; -1 if it is of no such format. */
typedef int64_t VertexCounter(FILE *in);

typedef void FramePrinter(const Sink *sink, const Sample *sample, FILE *out);

/* A file that is there and has a name of the sequence, but is not one to keep. */
typedef struct StaleFile {
    uint32_t frame;
    bool is_partial; /* Its name ends in PARTIAL_SUFFIX. */
    bool is_foreign; /* baize did not write it, nor will this run. So it is never deleted. */
} StaleFile;

/* The first member of a sequence sink's state. */
typedef struct Sequence {
    uint32_t end_synced;
    uint32_t end_written;
    ARRAY(StaleFile) stale; /* in the order of their frames; for the format's `close` to free */
} Sequence;

/* For a format's `create`, once it has set `state`. The earlier files must have no gap, and reach
 * first_sample. They need not start at 0, and there may be none. `signature` is an fnmatch pattern
 * for how the format's files start, as baize writes them. */
BaizeStatus sequence_begin(Sink *sink, VertexCounter *count_vertices, const char *signature,
                           bool can_tear, BaizeError *error);

/* Deletes the stale files. */
BaizeStatus sequence_trim(Sink *sink, BaizeError *error);

/* Writes the file atomically. The stale files are deleted once the first new one is complete. */
BaizeStatus sequence_write(Sink *sink, const Sample *sample, FramePrinter *print,
                           BaizeError *error);

BaizeStatus sequence_sync(Sink *sink, BaizeError *error);
