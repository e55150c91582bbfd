/* The words, lines and values of a PLY file, which is text throughout or only in its header. */
#pragma once

#include "base/error.h"

typedef enum PlyKind {
    PLY_UNSIGNED,
    PLY_SIGNED,
    PLY_FLOAT,
} PlyKind;

typedef struct PlyType {
    PlyKind kind;
    uint32_t bytes;
} PlyType;

typedef struct PlyStream {
    const char *path;
    BaizeError *error;
    char *at;
    char *end;     /* which holds a NUL */
    char *words;   /* what is left of the line under way */
    uint32_t line; /* its number */
    bool lone_cr;  /* whether the first line ended in CR alone */
    bool binary;   /* from here on */
    bool big_endian;
    /* In the body, the record under way. */
    const char *element;
    uint64_t record;
    uint64_t record_count;
} PlyStream;

/* Reports a fault at the stream's line, or in a binary body at its record. */
void ply_report(const PlyStream *stream, const char *format, ...) PRINTF_LIKE(2, 3);
#define FAIL_PLY(stream, ...) (ply_report(stream, __VA_ARGS__), BAIZE_BAD_FILE)

/* Moves to the next line that is not blank; false if there is none. */
bool ply_next_line(PlyStream *stream);
/* "" after the line's last. It lasts as long as the file's contents. */
const char *ply_next_word(PlyStream *stream);

/* A record of an ASCII body is one line, so that a header that is wrong cannot go unnoticed. */
BaizeStatus ply_begin_record(PlyStream *stream);
BaizeStatus ply_next_value(PlyStream *stream, PlyType type, double *value);
/* Fails if the record's line has more on it. */
BaizeStatus ply_end_record(PlyStream *stream);
/* Whether the record's line has nothing more on it. Never so in a binary body. */
bool ply_is_at_line_end(const PlyStream *stream);
/* Fails if anything but padding is left. */
BaizeStatus ply_end_body(PlyStream *stream);
