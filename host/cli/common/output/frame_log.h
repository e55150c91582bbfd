/* An append-only text file in which each line names its frame, so that a resumed run can truncate
 * it and continue. */
#pragma once

#include <sys/types.h>

#include "cli/common/output/out_file.h"

typedef struct FrameLogFormat {
    const char *kind;   /* "a log of forces", for messages */
    const char *start;  /* what the first line starts with */
    const char *marker; /* what comes before the frame in a line; "" if that starts the line */
    bool skips_frames;  /* a frame may have no line */
} FrameLogFormat;

/* A hash of the file's first `bytes` bytes, leaving out the heading. */
typedef struct LogDigest {
    uint64_t hash; /* 0 if it has no frames */
    off_t bytes;
} LogDigest;

/* Start with only `format` set, and `path` if the log is wanted. */
typedef struct FrameLog {
    const FrameLogFormat *format;
    const char *path;
    off_t kept_bytes;       /* of the file that is there; 0 for a new one */
    bool keeps_first_frame; /* the kept bytes include the frame that the run resumes at */
    LogDigest digest;
    OutFile file;
} FrameLog;

/* Finds how much of the file holds the frames before `end`, which are every `every`th. Fails if it
 * is of another kind, or stops too early. Touches no file. */
BaizeStatus frame_log_plan(FrameLog *log, uint32_t end, uint32_t every, BaizeError *error);

/* Reads on, until `digest` covers the file's lines up to those of `frame`. */
BaizeStatus frame_log_digest(FrameLog *log, uint32_t frame, BaizeError *error);
/* Plans to keep the digested lines, which end with the frame that the run resumes at. */
void frame_log_keep_digested(FrameLog *log);

/* Cuts the file back as planned. If nothing is kept, it starts with `heading`. */
BaizeStatus frame_log_open(FrameLog *log, const char *heading, BaizeError *error);
