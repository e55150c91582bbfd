#include "io/read/ply_header.h"

#include <string.h>
#include <strings.h>

#include "io/text/number.h"

typedef enum Format {
    FORMAT_ASCII,
    FORMAT_LITTLE_ENDIAN,
    FORMAT_BIG_ENDIAN,
    FORMAT_NONE,
} Format;

static bool is_word(const char *word, const char *known)
{
    return strcasecmp(word, known) == 0;
}

static BaizeStatus read_format(PlyStream *stream, Format *format)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const char *word = ply_next_word(stream);
    for (*format = FORMAT_ASCII; *format < FORMAT_NONE; ++*format) {
        if (is_word(word, names[*format])) {
            return BAIZE_OK;
        }
    }
    return FAIL_PLY(stream, "the format is '%.40s'; PLY has %s, %s and %s", word, names[0],
                    names[1], names[2]);
}

static BaizeStatus parse_type(const PlyStream *stream, const char *word, PlyType *type)
{
    static const struct {
        const char *name;
        const char *sized_name;
        PlyType type;
    } types[] = {
        {"char", "int8", {PLY_SIGNED, 1}},    {"uchar", "uint8", {PLY_UNSIGNED, 1}},
        {"short", "int16", {PLY_SIGNED, 2}},  {"ushort", "uint16", {PLY_UNSIGNED, 2}},
        {"int", "int32", {PLY_SIGNED, 4}},    {"uint", "uint32", {PLY_UNSIGNED, 4}},
        {"int64", "int64", {PLY_SIGNED, 8}},  {"uint64", "uint64", {PLY_UNSIGNED, 8}},
        {"float", "float32", {PLY_FLOAT, 4}}, {"double", "float64", {PLY_FLOAT, 8}},
    };
    for (size_t i = 0; i < COUNT_OF(types); ++i) {
        if (is_word(word, types[i].name) || is_word(word, types[i].sized_name)) {
            *type = types[i].type;
            return BAIZE_OK;
        }
    }
    return FAIL_PLY(stream, "'%.40s' is not a type of PLY, such as uchar, int or float", word);
}

static BaizeStatus read_element(PlyStream *stream, PlyHeader *header)
{
    PlyElement element = {.name = ply_next_word(stream),
                          .first_property = header->properties.count};
    const char *count = ply_next_word(stream);
    if (!number_parse_digits(count, &element.count)) {
        return FAIL_PLY(stream, "element '%.40s' needs a count, but has '%.40s'", element.name,
                        count);
    }
    return ARRAY_PUSH(header->elements, element, stream->error);
}

static BaizeStatus read_property(PlyStream *stream, PlyHeader *header)
{
    if (header->elements.count == 0) {
        return FAIL_PLY(stream, "a property comes before any element");
    }
    PlyProperty property = {0};
    const char *word = ply_next_word(stream);
    property.is_list = is_word(word, "list");
    if (property.is_list) {
        TRY(parse_type(stream, ply_next_word(stream), &property.length_type));
        word = ply_next_word(stream);
    }
    TRY(parse_type(stream, word, &property.type));
    property.name = ply_next_word(stream);
    if (*property.name == '\0') {
        return FAIL_PLY(stream, "a property needs a name after its type");
    }
    ++ARRAY_LAST(header->elements).property_count;
    return ARRAY_PUSH(header->properties, property, stream->error);
}

BaizeStatus ply_read_header(PlyStream *stream, PlyHeader *header)
{
    Format format = FORMAT_NONE;
    /* Other lines are "ply", comments, and notes that exporters write without "comment". */
    while (ply_next_line(stream)) {
        const char *keyword = ply_next_word(stream);
        if (is_word(keyword, "format")) {
            TRY(read_format(stream, &format));
        } else if (is_word(keyword, "element")) {
            TRY(read_element(stream, header));
        } else if (is_word(keyword, "property")) {
            TRY(read_property(stream, header));
        } else if (is_word(keyword, "end_header")) {
            stream->binary = format == FORMAT_LITTLE_ENDIAN || format == FORMAT_BIG_ENDIAN;
            stream->big_endian = format == FORMAT_BIG_ENDIAN;
            return format != FORMAT_NONE ? BAIZE_OK
                                         : FAIL_PLY(stream, "the header has no 'format' line");
        }
    }
    return FAIL(stream->error, BAIZE_BAD_FILE, "%s: the header has no 'end_header' line",
                stream->path);
}
