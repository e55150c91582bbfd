#include "io/checkpoint/codec.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are kept as they lie in memory");
static_assert(sizeof(Section) == 32, "it has no padding");

bool codec_require(Codec *codec, bool holds, const char *fault)
{
    if (!holds && codec->fault == NULL) {
        codec->fault = fault;
    }
    return codec_is_ok(codec);
}

static bool find_section(Codec *codec, const char *name)
{
    const Directory *directory = &codec->directory;
    const unsigned char *at = directory->first;
    for (size_t s = 0; s < directory->count; ++s) {
        const Section *section = &directory->sections[s];
        if (strncmp(section->name, name, sizeof section->name) == 0) {
            codec->at = at;
            codec->end = at + section->bytes;
            return true;
        }
        at += section->bytes;
    }
    return false;
}

bool codec_enter(Codec *codec, const char *name)
{
    if (codec->is_reading) {
        return codec_is_ok(codec) && find_section(codec, name);
    }
    Directory *directory = &codec->directory;
    assert(directory->count < MAX_SECTIONS && strlen(name) < sizeof directory->sections->name);
    Section *section = &directory->sections[directory->count];
    (void)snprintf(section->name, sizeof section->name, "%s", name);
    codec->section_bytes = 0;
    return true;
}

bool codec_enter_required(Codec *codec, const char *name)
{
    bool is_there = codec_enter(codec, name);
    codec_require(codec, is_there, "a part of the state is missing");
    return is_there;
}

void codec_leave(Codec *codec)
{
    if (codec->is_reading) {
        codec_require(codec, codec->at == codec->end, "it goes on too long");
    } else {
        codec->directory.sections[codec->directory.count++].bytes = codec->section_bytes;
    }
}

void codec_write_directory(Codec *codec)
{
    Directory *directory = &codec->directory;
    code_bytes(codec, directory->sections, directory->count * sizeof(Section));
    code_u64(codec, &directory->count);
}

bool directory_read(Directory *directory, const unsigned char *first, const unsigned char *end)
{
    uint64_t count = 0;
    size_t left = (size_t)(end - first);
    if (left < sizeof count) {
        return false;
    }
    left -= sizeof count;
    memcpy(&count, first + left, sizeof count);
    if (count > MAX_SECTIONS || count * sizeof(Section) > left) {
        return false;
    }
    left -= count * sizeof(Section);
    directory->first = first;
    directory->count = count;
    memcpy(directory->sections, first + left, count * sizeof(Section));
    for (size_t s = 0; s < count; ++s) {
        if (directory->sections[s].bytes > left) {
            return false;
        }
        left -= directory->sections[s].bytes;
    }
    return left == 0;
}

void codec_skip(Codec *codec, uint64_t count, size_t item_bytes)
{
    size_t left = (size_t)(codec->end - codec->at);
    if (codec_require(codec, item_bytes == 0 || count <= left / item_bytes, "it ends too soon")) {
        codec->at += count * item_bytes;
    }
}

void code_bytes(Codec *codec, void *data, size_t size)
{
    if (codec->is_reading) {
        if (codec_require(codec, size <= (size_t)(codec->end - codec->at), "it ends too soon")) {
            memcpy(data, codec->at, size);
            codec->at += size;
        } else {
            memset(data, 0, size);
        }
        return;
    }
    codec->section_bytes += size;
    for (const char *from = data; size > 0;) {
        size_t part =
            CODEC_BUFFER_BYTES - codec->used < size ? CODEC_BUFFER_BYTES - codec->used : size;
        memcpy(codec->buffer + codec->used, from, part);
        codec->used += part;
        from += part;
        size -= part;
        if (codec->used == CODEC_BUFFER_BYTES) {
            codec->flush(codec);
        }
    }
}

void code_u32(Codec *codec, uint32_t *value)
{
    code_bytes(codec, value, sizeof *value);
}

void code_u64(Codec *codec, uint64_t *value)
{
    code_bytes(codec, value, sizeof *value);
}

void code_flag(Codec *codec, bool *value)
{
    uint32_t word = *value;
    code_index(codec, &word, 2);
    *value = word != 0;
}

void code_index(Codec *codec, uint32_t *value, size_t limit)
{
    code_u32(codec, value);
    if (!codec_require(codec, *value < limit, "a number in it is out of range")) {
        *value = 0;
    }
}

void code_same(Codec *codec, uint64_t value, const char *fault)
{
    uint64_t found = value;
    code_u64(codec, &found);
    codec_require(codec, found == value, fault);
}

void code_doubles(Codec *codec, double *values, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        code_bytes(codec, &values[i], sizeof *values);
        codec_require(codec, !isnan(values[i]), "the state is not finite");
    }
}

void code_real(Codec *codec, const Backend *backend, void *data, size_t index)
{
    double value = backend_real(backend, data, index);
    if (codec->real_bytes == sizeof(float)) {
        float narrow = codec->is_reading ? 0 : (float)value;
        code_bytes(codec, &narrow, sizeof narrow);
        value = narrow;
    } else {
        code_bytes(codec, &value, sizeof value);
    }
    if (!codec_require(codec, fabs(value) <= FLT_MAX, "the state is not finite") ||
        !codec->is_reading) {
        return;
    }
    if (codec->real_bytes == sizeof(float) && backend->machine.real_bytes == sizeof(float)) {
        ((float *)data)[index] = (float)value; /* Keeps tiny values and the sign of zero. */
    } else {
        backend_set_real(backend, data, index, value);
    }
}

void code_count(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                size_t minimum)
{
    uint32_t word = (uint32_t)*count;
    code_u32(codec, &word);
    if (codec->is_reading &&
        codec_require(codec, word <= (size_t)(codec->end - codec->at) / minimum,
                      "it ends too soon")) {
        *count = 0;
        codec->status = array_grow(items, count, capacity, word, item_size, NULL);
    }
}
