#include "cli/common/output/frame_log.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"

#define FNV_PRIME 0x100000001b3

enum {
    LINE_START_BYTES = 128 /* the frame is within these */
};

typedef struct Line {
    char start[LINE_START_BYTES];
    off_t bytes;
    uint64_t hash;
} Line;

/* False at the end of the file, also for a line that a kill cut short. */
static bool read_line(FILE *stream, Line *line)
{
    *line = (Line){0};
    for (int byte = getc(stream); byte != EOF; byte = getc(stream)) {
        line->hash = (line->hash ^ (uint64_t)byte) * FNV_PRIME;
        if (line->bytes++ < LINE_START_BYTES - 1) {
            line->start[line->bytes - 1] = (char)byte;
        }
        if (byte == '\n') {
            return true;
        }
    }
    return false;
}

/* -1 for a line of the heading. */
static long long frame_of(const Line *line, const char *marker)
{
    const char *found = strstr(line->start, marker);
    if (!found) {
        return -1;
    }
    found += strlen(marker);
    found += strspn(found, " ");
    return isdigit((unsigned char)*found) ? strtoll(found, NULL, 10) : -1;
}

static BaizeStatus fail_to_read(const FrameLog *log, BaizeError *error)
{
    return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read: %s", log->path, strerror(errno));
}

/* *stream is NULL if there is no file to read. */
static BaizeStatus open_to_read(const FrameLog *log, FILE **stream, BaizeError *error)
{
    *stream = NULL;
    if (!log->path || !out_file_can_replace(log->path)) {
        return BAIZE_OK;
    }
    *stream = fopen(log->path, "r");
    return *stream || errno == ENOENT ? BAIZE_OK : fail_to_read(log, error);
}

static BaizeStatus find_kept(FrameLog *log, FILE *stream, uint32_t end, uint32_t every,
                             BaizeError *error)
{
    const FrameLogFormat *format = log->format;
    long long last = -1;
    off_t bytes = 0;
    for (Line line; read_line(stream, &line); bytes += line.bytes) {
        if (bytes == 0 && strncmp(line.start, format->start, strlen(format->start)) != 0) {
            return FAIL(error, BAIZE_BAD_FILE, "%s: cannot be continued: it is not %s", log->path,
                        format->kind);
        }
        long long frame = frame_of(&line, format->marker);
        if (frame >= end) {
            break;
        }
        last = frame >= 0 ? frame : last;
    }
    if (ferror(stream)) {
        return fail_to_read(log, error);
    }
    if (last >= 0 && last + every < end && !format->skips_frames) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: cannot be continued: it stops at frame %lld, before the checkpoint; write "
                    "to a new file",
                    log->path, last);
    }
    log->kept_bytes = last >= 0 ? bytes : 0;
    return BAIZE_OK;
}

BaizeStatus frame_log_plan(FrameLog *log, uint32_t end, uint32_t every, BaizeError *error)
{
    FILE *stream = NULL;
    TRY(open_to_read(log, &stream, error));
    if (!stream) {
        return BAIZE_OK;
    }
    BaizeStatus status = find_kept(log, stream, end, every, error);
    fclose(stream);
    return status;
}

BaizeStatus frame_log_digest(FrameLog *log, uint32_t frame, BaizeError *error)
{
    FILE *stream = NULL;
    TRY(open_to_read(log, &stream, error));
    if (!stream) {
        return BAIZE_OK;
    }
    LogDigest *digest = &log->digest;
    bool has_seeked = fseeko(stream, digest->bytes, SEEK_SET) == 0;
    for (Line line; has_seeked && read_line(stream, &line); digest->bytes += line.bytes) {
        long long own = frame_of(&line, log->format->marker);
        if (own > frame) {
            break;
        }
        if (own >= 0) {
            digest->hash = XXH3_64bits_withSeed(&line.hash, sizeof line.hash, digest->hash);
        }
    }
    BaizeStatus status = has_seeked && !ferror(stream) ? BAIZE_OK : fail_to_read(log, error);
    fclose(stream);
    return status;
}

void frame_log_keep_digested(FrameLog *log)
{
    log->kept_bytes = log->digest.bytes;
    log->keeps_first_frame = true;
}

BaizeStatus frame_log_open(FrameLog *log, const char *heading, BaizeError *error)
{
    if (!log->path) {
        return BAIZE_OK;
    }
    log->digest = (LogDigest){0};
    if (log->kept_bytes > 0) {
        return out_file_continue(&log->file, log->path, log->kept_bytes, error);
    }
    TRY(out_file_open(&log->file, log->path, error));
    fputs(heading, log->file.stream);
    return out_file_flush(&log->file, error);
}
