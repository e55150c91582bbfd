/* Hash logs: a run's identity, then the hash of its whole state after every frame.
 *
 *     baize-hashes 1            the format's version
 *     version: 0.1.0            "key: value" lines; a reader skips keys that it does not know
 *     ...
 *     scene: 5d1c0e6b7a3f9842
 *     0 9f2c44a1d07be358        frames, counting up from 0 or from a checkpoint's
 */
#pragma once

#include "baize/world.h"

#include "cli/common/output/frame_log.h"

enum {
    HASH_LOG_VALUE_SIZE = 256,
    HASH_LOG_LINE_SIZE = 1024,
};

typedef struct HashLogHeader {
    char version[HASH_LOG_VALUE_SIZE];
    char backend[HASH_LOG_VALUE_SIZE];
    char device[HASH_LOG_VALUE_SIZE];
    char driver[HASH_LOG_VALUE_SIZE];
    char precision[HASH_LOG_VALUE_SIZE];
    char scene[HASH_LOG_VALUE_SIZE];
} HashLogHeader;

extern const FrameLogFormat hash_log_format;

/* As frame_log_plan. The log must be of this scene. */
BaizeStatus hash_log_plan(FrameLog *log, const BaizeScene *scene, uint32_t end, BaizeError *error);
/* As frame_log_open. A log that is continued keeps the header of its first run. */
BaizeStatus hash_log_begin(FrameLog *log, const BaizeScene *scene, const BaizeWorld *world,
                           BaizeError *error);
/* Adds the world's current frame, and flushes it. */
BaizeStatus hash_log_add(OutFile *file, BaizeWorld *world, BaizeError *error);
/* A close estimate of the size of a log of frames 0 to `frames`. */
uint64_t hash_log_bytes(uint32_t frames);

/* Zeroed, it is closed. */
typedef struct HashLogReader {
    HashLogHeader header;
    uint32_t first_frame;
    uint32_t next_frame;
    bool ended; /* there are no more frames */
    bool cut;   /* the file stops in mid-line, as a killed run's may */
    const char *path;
    FILE *stream;
    char line[HASH_LOG_LINE_SIZE]; /* the next one to be used */
    uint64_t line_number;
} HashLogReader;

/* Reads the header. Close the reader after a failure too. */
BaizeStatus hash_log_open(HashLogReader *reader, const char *path, BaizeError *error);
/* Only while the reader has not ended. */
BaizeStatus hash_log_next(HashLogReader *reader, uint64_t *hash, BaizeError *error);
void hash_log_close(HashLogReader *reader);
