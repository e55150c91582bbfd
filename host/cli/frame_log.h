/* A text file that grows by whole lines, each of which names its frame, so that a resumed run can
 * cut it back and go on. */
#ifndef BAIZE_CLI_FRAME_LOG_H
#define BAIZE_CLI_FRAME_LOG_H

#include <sys/types.h>

#include "out_file.h"

typedef struct FrameLogFormat {
    const char *kind;   /* "a log of forces", for messages */
    const char *start;  /* what the first line starts with */
    const char *marker; /* what comes before the frame in a line; "" if that starts the line */
    bool skips_frames;  /* a frame may have no line */
} FrameLogFormat;

/* Start with only `path` set, or zeroed for a log that is not wanted. */
typedef struct FrameLog {
    const char *path;
    off_t kept_bytes; /* of the file that is there; 0 for a new one */
    OutFile file;
} FrameLog;

/* Finds how much of the file holds the frames before `end`, which are every `every`th. Fails if it
 * is of another kind, or stops too early. Touches no file. */
BaizeStatus frame_log_plan(FrameLog *log, const FrameLogFormat *format, uint32_t end,
                           uint32_t every, BaizeError *error);

/* Cuts the file back as planned. If nothing is kept, it starts with `heading`. */
BaizeStatus frame_log_open(FrameLog *log, const char *heading, BaizeError *error);

#endif
