/* Reads or writes a checkpoint's values, so that one function describes a part of the file both
 * ways. The first fault sticks, and what is read after it is zero. */
#pragma once

#include "backend/backend.h"
#include "base/array.h"

#define CODEC_BUFFER_BYTES 65536

#define MAX_SECTIONS 256

/* A named run of a file's bytes. */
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
    BaizeStatus status;  /* or with the machine */
    Directory directory;
    /* Reading: what is left of the section. */
    const unsigned char *at;
    const unsigned char *end;
    /* Writing: `flush` is handed the buffer whenever that is full. */
    unsigned char *buffer;
    size_t used;
    uint64_t section_bytes;
    void (*flush)(struct Codec *codec);
} Codec;

static inline bool codec_is_ok(const Codec *codec)
{
    return codec->fault == NULL && codec->status == BAIZE_OK;
}

/* Returns codec_is_sound. */
bool codec_require(Codec *codec, bool holds, const char *fault);

/* Returns whether there is a section to read or write, which codec_leave must then end. A reader
 * may enter them in any order, and never sees those that it does not ask for. */
bool codec_enter(Codec *codec, const char *name);
/* The same, but it is a fault if the file lacks it. */
bool codec_enter_required(Codec *codec, const char *name);
void codec_leave(Codec *codec);
/* A writer ends its sections with this. */
void codec_write_directory(Codec *codec);
/* Finds it at the end of the bytes from `first` to `end`. False if it does not fit them. */
bool directory_read(Directory *directory, const unsigned char *first, const unsigned char *end);

/* For a reader: passes over `count` items. */
void codec_skip(Codec *codec, uint64_t count, size_t item_bytes);
void code_bytes(Codec *codec, void *data, size_t size);
void code_u32(Codec *codec, uint32_t *value);
void code_u64(Codec *codec, uint64_t *value);
void code_flag(Codec *codec, bool *value);
/* It must be under `limit`. */
void code_index(Codec *codec, uint32_t *value, size_t limit);
/* A number that the world has already, and the file must have too. */
void code_same(Codec *codec, uint64_t value, const char *fault);
/* They may be infinite, but not NaN. */
void code_doubles(Codec *codec, double *values, size_t count);
/* Number `index` of a back end's buffer. It must be finite. */
void code_real(Codec *codec, const Backend *backend, void *data, size_t index);

/* The count of an array, which a reader then has, zeroed. Each item takes `vmin` bytes or more. */
#define CODE_COUNT(codec, array, minimum)                                                          \
    code_count(codec, &(array).items, &(array).count, &(array).capacity, sizeof *(array).items,    \
               minimum)
void code_count(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                size_t minimum);
