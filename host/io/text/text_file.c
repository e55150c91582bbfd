#include "io/text/text_file.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

/* The encoding that a byte order mark declares, or NULL for UTF-8. Nothing is guessed. */
static const char *declared_encoding(const char *data, size_t size)
{
    if (size >= 4 &&
        (memcmp(data, "\xFF\xFE\0\0", 4) == 0 || memcmp(data, "\0\0\xFE\xFF", 4) == 0)) {
        return "UTF-32";
    }
    return strncmp(data, "\xFF\xFE", 2) == 0 || strncmp(data, "\xFE\xFF", 2) == 0 ? "UTF-16" : NULL;
}

static BaizeStatus convert_to_utf8(const char *path, const char *encoding, char **data,
                                   size_t *size, BaizeError *error)
{
    size_t capacity = *size / 2 * 3; /* Two bytes of UTF-16 make at most three. */
    char *converted = calloc(capacity + 1, 1);
    if (converted == NULL) {
        return FAIL_MEMORY(error);
    }
    char *in = *data;
    char *out = converted;
    size_t left = *size;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1) {
        (void)iconv(converter, &in, &left, &out, &capacity);
        (void)iconv_close(converter);
    }
    free(*data);
    *data = converted;
    *size = (size_t)(out - converted);
    if (left > 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s:%u: cannot read this as %s; save the file as UTF-8",
                    path, text_file_line_at(converted, *size), encoding);
    }
    return BAIZE_OK;
}

/* Drops UTF-8's byte order mark, and turns CRLF and CR into LF. Returns the new size. */
static size_t normalize(char *text, size_t size)
{
    size_t from = 0;
    while (strncmp(text + from, "\xEF\xBB\xBF", 3) == 0) {
        from += 3;
    }
    if (size > from && text[size - 1] == '\x1A') { /* The end-of-file mark of DOS programs. */
        --size;
    }
    size_t to = 0;
    for (; from < size; ++from) {
        if (text[from] != '\r') {
            text[to++] = text[from];
        } else if (text[from + 1] != '\n') {
            text[to++] = '\n';
        }
    }
    text[to] = '\0';
    return to;
}

BaizeStatus text_file_decode(const char *path, const char *kind, char **text, size_t *size,
                             BaizeError *error)
{
    const char *encoding = declared_encoding(*text, *size);
    if (encoding != NULL) {
        TRY(convert_to_utf8(path, encoding, text, size, error));
    }
    *size = normalize(*text, *size);
    size_t length = strlen(*text);
    if (length < *size) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s:%u: found a zero byte, so the file is damaged, is not %s, or is UTF-16 "
                    "with no byte order mark; save it as UTF-8",
                    path, text_file_line_at(*text, length), kind);
    }
    return BAIZE_OK;
}

BaizeStatus text_file_read(const char *path, const char *kind, size_t mebibytes, char **text,
                           BaizeError *error)
{
    size_t size = 0;
    TRY(file_read_under(path, mebibytes, text, &size, error));
    BaizeStatus status = text_file_decode(path, kind, text, &size, error);
    if (status != BAIZE_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

uint32_t text_file_line_at(const char *text, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset && text[i] != '\0'; ++i) {
        line += text[i] == '\n';
    }
    return line;
}
