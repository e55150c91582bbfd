#include "io/read/ply_stream.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "io/text/number.h"

/* The last is the end-of-file mark of DOS programs. */
#define BLANKS " \t\f\v\x1A"

void ply_report(const PlyStream *stream, const char *format, ...)
{
    char line[16] = "";
    char record[96] = "";
    char problem[400];
    if (!stream->binary) {
        (void)snprintf(line, sizeof line, ":%u", stream->line);
    }
    if (stream->element != NULL) {
        (void)snprintf(record, sizeof record, "%.40s %" PRIu64 " ", stream->element,
                       stream->record);
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(stream->error, BAIZE_BAD_FILE, "", "%s%s: %s%s", stream->path, line, record, problem);
}

bool ply_next_line(PlyStream *stream)
{
    while (stream->at < stream->end) {
        char *start = stream->at;
        char *stop = start;
        for (; stop < stream->end && *stop != '\n' && *stop != '\r'; ++stop) {
            if (*stop == '\0') { /* It must not hide the rest of the line. */
                *stop = '?';
            } else if (stop[0] == '\xC2' && stop[1] == '\xA0') { /* a no-break space */
                stop[0] = stop[1] = ' ';
            }
        }
        /* Where lines end in CR alone, a byte 10 after the header belongs to the body. */
        bool is_crlf = stop[0] == '\r' && stop[1] == '\n' && !stream->lone_cr;
        if (stream->line++ == 0) {
            stream->lone_cr = stop[0] == '\r' && !is_crlf;
        }
        stream->at = stop + (stop < stream->end) + is_crlf;
        *stop = '\0';
        stream->words = start + strspn(start, BLANKS);
        if (*stream->words != '\0') {
            return true;
        }
    }
    return false;
}

const char *ply_next_word(PlyStream *stream)
{
    char *word = stream->words;
    char *stop = word + strcspn(word, BLANKS);
    stream->words = stop + strspn(stop, BLANKS);
    *stop = '\0';
    return word;
}

static BaizeStatus fail_cut_short(const PlyStream *stream)
{
    return FAIL_PLY(stream,
                    "is cut off: the header promises %" PRIu64 ", so it is wrong or the file is "
                    "incomplete",
                    stream->record_count);
}

BaizeStatus ply_begin_record(PlyStream *stream)
{
    return stream->binary || ply_next_line(stream) ? BAIZE_OK : fail_cut_short(stream);
}

static double value_of_bits(PlyType type, uint64_t bits)
{
    if (type.kind != PLY_FLOAT) {
        uint64_t all_ones = UINT64_MAX >> (64 - 8 * type.bytes);
        bool negative = type.kind == PLY_SIGNED && bits > all_ones / 2;
        return negative ? -(double)(all_ones - bits + 1) : (double)bits;
    }
    if (type.bytes == sizeof(float)) {
        uint32_t low_bits = (uint32_t)bits;
        float single = 0;
        memcpy(&single, &low_bits, sizeof single);
        return single;
    }
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

BaizeStatus ply_next_value(PlyStream *stream, PlyType type, double *value)
{
    if (!stream->binary) {
        const char *word = ply_next_word(stream);
        if (*word == '\0') {
            return FAIL_PLY(stream, "has fewer numbers on its line than the header calls for");
        }
        return number_parse(word, value) ? BAIZE_OK
                                         : FAIL_PLY(stream, "has '%.40s', which is not a number%s",
                                                    word, number_advice(word));
    }
    if ((size_t)(stream->end - stream->at) < type.bytes) {
        return fail_cut_short(stream);
    }
    uint64_t bits = 0;
    for (uint32_t i = 0; i < type.bytes; ++i) {
        bits = bits << 8 | (unsigned char)stream->at[stream->big_endian ? i : type.bytes - 1 - i];
    }
    stream->at += type.bytes;
    *value = value_of_bits(type, bits);
    return BAIZE_OK;
}

BaizeStatus ply_end_record(PlyStream *stream)
{
    if (stream->binary || *stream->words == '\0') {
        return BAIZE_OK;
    }
    return FAIL_PLY(stream, "has more on its line than the header calls for: '%.40s'%s",
                    stream->words, number_advice(stream->words));
}

bool ply_is_at_line_end(const PlyStream *stream)
{
    return !stream->binary && *stream->words == '\0';
}

BaizeStatus ply_end_body(PlyStream *stream)
{
    stream->element = NULL;
    const char *rest = stream->at;
    while (rest < stream->end && (*rest == '\0' || strchr(BLANKS "\r\n", *rest) != NULL)) {
        ++rest;
    }
    if (rest == stream->end) {
        return BAIZE_OK;
    }
    if (!stream->binary) {
        (void)ply_next_line(stream);
    }
    return FAIL_PLY(stream, "the file goes on after all that its header lists; check the counts "
                            "and properties there");
}
