/* Reads or writes a checkpoint's values, so that one function describes a part of the file both
 * ways. The first fault sticks, and what is read after it is zero. */
#ifndef BAIZE_IO_CODEC_H
#define BAIZE_IO_CODEC_H

#include "backend/backend.h"
#include "base/array.h"

#define CODEC_BUFFER_BYTES 65536

typedef struct Codec {
    bool is_reading;
    uint32_t format;
    uint32_t real_bytes; /* in the file */
    const char *fault;   /* what is wrong with the file */
    BaizeStatus status;  /* or with the machine */
    /* Reading: what is left of the file. */
    const unsigned char *at;
    const unsigned char *end;
    /* Writing: `flush` is handed the buffer whenever that is full. */
    unsigned char *buffer;
    size_t used;
    void (*flush)(struct Codec *codec);
} Codec;

static inline bool codec_is_sound(const Codec *codec)
{
    return codec->fault == NULL && codec->status == BAIZE_OK;
}

/* Returns codec_is_sound. */
bool codec_require(Codec *codec, bool holds, const char *fault);

void code_bytes(Codec *codec, void *data, size_t size);
void code_u32(Codec *codec, uint32_t *value);
void code_flag(Codec *codec, bool *value);
/* It must be under `limit`. */
void code_index(Codec *codec, uint32_t *value, size_t limit);
/* A number that the world has already, and the file must have too. */
void code_same(Codec *codec, uint64_t value, const char *fault);
/* They may be infinite, but not NaN. */
void code_doubles(Codec *codec, double *values, size_t count);
/* Number `index` of a back end's buffer. It must be finite. */
void code_real(Codec *codec, const Backend *backend, void *data, size_t index);

/* The count of an array, which a reader then has, zeroed. Each item takes `least` bytes or more. */
#define CODE_COUNT(codec, array, least)                                                            \
    code_count(codec, &(array).items, &(array).count, &(array).capacity, sizeof *(array).items,    \
               least)
void code_count(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                size_t least);

#endif
