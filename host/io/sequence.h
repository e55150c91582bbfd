/* Sinks that write a file for each sample. A format gives only what is in a file. */
#ifndef BAIZE_IO_SEQUENCE_H
#define BAIZE_IO_SEQUENCE_H

#include <stdio.h>

#include "io/sink.h"

/* The count of vertices in a file of the format; -1 if it is of no such format. */
typedef int64_t VertexCounter(FILE *in);

typedef void FramePrinter(const Sink *sink, const Sample *sample, FILE *out);

/* The start of such a sink's state. */
typedef struct Sequence {
    uint32_t end_synced;
    uint32_t end_written;
} Sequence;

/* For a format's `create`, once it has set `state`. The earlier files must have no gap, and reach
 * first_sample. They need not start at 0, and there may be none. */
BaizeStatus sequence_begin(Sink *sink, VertexCounter *count_vertices, bool can_tear,
                           BaizeError *error);

BaizeStatus sequence_trim(Sink *sink, BaizeError *error);

/* The file appears whole or not at all. */
BaizeStatus sequence_write(Sink *sink, const Sample *sample, FramePrinter *print,
                           BaizeError *error);

BaizeStatus sequence_sync(Sink *sink, BaizeError *error);

#endif
