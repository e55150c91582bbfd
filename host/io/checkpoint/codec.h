/* A symmetric serialiser: each code_ function reads or writes, so one routine describes a section
 * in both directions. The first fault is sticky, and all reads after it give zero. */
#pragma once

#include "backend/backend.h"
#include "base/array.h"

#define CODEC_BUFFER_BYTES 65536

#define MAX_SECTIONS 256

/* A named range of the file's bytes. */
typedef struct Section {
    char name[24]; /* padded with zeros */
    uint64_t bytes;
} Section;

/* The sections of a file, which follow one another from `first`. */
typedef struct Directory {
    const unsigned char *first;
    uint64_t count;
    Section sections[MAX_SECTIONS];
} Directory;

typedef struct Codec {
    bool is_reading;
    uint32_t real_bytes; /* in the file */
    const char *fault;   /* what is wrong with the file */
    BaizeStatus status;  /* BAIZE_OUT_OF_MEMORY if an allocation failed */
    Directory directory;
    /* Reading: what is left of the section. */
    const unsigned char *at;
    const unsigned char *end;
    /* Writing: `flush` is called whenever the buffer is full. */
    unsigned char *buffer;
    size_t used;
    uint64_t section_bytes;
    void (*flush)(struct Codec *codec);
} Codec;

static inline bool codec_is_ok(const Codec *codec)
{
    return codec->fault == NULL && codec->status == BAIZE_OK;
}

/* Records `fault` unless `holds`. Returns codec_is_ok. */
bool codec_require(Codec *codec, bool holds, const char *fault);

/* Begins a section, which codec_leave must end. Returns false if a reader lacks it or has a fault.
 * A reader may take sections in any order, and ignores those that it does not ask for. */
bool codec_enter(Codec *codec, const char *name);
/* Like codec_enter, but a missing section is a fault. */
bool codec_enter_required(Codec *codec, const char *name);
void codec_leave(Codec *codec);
/* Writes the directory, after the last section. */
void codec_write_directory(Codec *codec);
/* Reads the directory at the end of [first, end). False unless its sections fill the rest. */
bool directory_read(Directory *directory, const unsigned char *first, const unsigned char *end);

/* Skips `count` items. Only for reading. */
void codec_skip(Codec *codec, uint64_t count, size_t item_bytes);
void code_bytes(Codec *codec, void *data, size_t size);
void code_u32(Codec *codec, uint32_t *value);
void code_u64(Codec *codec, uint64_t *value);
void code_flag(Codec *codec, bool *value);
/* A value of `limit` or more is a fault, and becomes 0. */
void code_index(Codec *codec, uint32_t *value, size_t limit);
/* Writes a value, or checks that the file has the same one. */
void code_same(Codec *codec, uint64_t value, const char *fault);
/* Infinities are allowed, but NaN is a fault. */
void code_doubles(Codec *codec, double *values, size_t count);
/* Real `index` of a buffer at the back end's precision. It must be finite. */
void code_real(Codec *codec, const Backend *backend, void *data, size_t index);

/* An array's count. A reader gets that many zeroed items. Each item takes at least `minimum` bytes
 * in the file, which bounds the allocation. */
#define CODE_COUNT(codec, array, minimum)                                                          \
    code_count(codec, &(array).items, &(array).count, &(array).capacity, sizeof *(array).items,    \
               minimum)
void code_count(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                size_t minimum);
