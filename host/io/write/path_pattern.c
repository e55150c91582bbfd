#include "io/write/path_pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "baize/output.h"

/* The length of the %d or %0Nd at `text`, or 0. */
static size_t frame_field(const char *text, int *width)
{
    if (text[0] != '%') {
        return 0;
    }
    size_t digits = text[1] == '0' ? strspn(text + 1, "0123456789") : 0;
    if (text[1 + digits] != 'd') {
        return 0;
    }
    *width = 0;
    for (size_t i = 1; i <= digits && *width < (int)sizeof(PathText); ++i) {
        *width = 10 * *width + (text[i] - '0');
    }
    return digits + 2;
}

size_t path_pattern_frame_offset(const char *pattern)
{
    size_t at = 0;
    for (int width = 0; pattern[at] != '\0' && frame_field(pattern + at, &width) == 0;) {
        ++at;
    }
    return at;
}

PatternUse path_pattern_use(const char *pattern)
{
    return (PatternUse){.frame = pattern[path_pattern_frame_offset(pattern)] != '\0',
                        .cloth = strstr(pattern, CLOTH_FIELD) != NULL};
}

BaizeStatus path_pattern_expand(const char *pattern, uint32_t frame, const char *cloth,
                                PathText *path, BaizeError *error)
{
    size_t used = 0;
    for (const char *at = pattern; *at != '\0';) {
        char *out = path->text + used;
        size_t capacity = sizeof path->text - used;
        int width = 0;
        size_t length = frame_field(at, &width);
        if (length > 0) {
            used += (size_t)snprintf(out, capacity, "%0*u", width, frame);
            at += length;
        } else if (strncmp(at, CLOTH_FIELD, strlen(CLOTH_FIELD)) == 0) {
            used += (size_t)snprintf(out, capacity, "%s", cloth);
            at += strlen(CLOTH_FIELD);
        } else {
            path->text[used++] = *at++;
        }
        if (used >= sizeof path->text) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "%.200s: the path is longer than %zu bytes",
                        pattern, sizeof path->text - 1);
        }
    }
    path->text[used] = '\0';
    return BAIZE_OK;
}

BaizeStatus baize_frame_path(const char *pattern, uint32_t frame, char *path, size_t capacity,
                             BaizeError *error)
{
    if (pattern == NULL || path == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_frame_path: an argument is NULL");
    }
    PathText whole;
    TRY(path_pattern_expand(pattern, frame, CLOTH_FIELD, &whole, error));
    if ((size_t)snprintf(path, capacity, "%s", whole.text) >= capacity) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "%.200s: the path does not fit %zu bytes",
                    pattern, capacity);
    }
    return BAIZE_OK;
}

char *path_safe_name(const char *name)
{
    char *safe = strdup(name);
    for (char *at = safe; at != NULL && *at != '\0'; ++at) {
        unsigned char c = (unsigned char)*at;
        bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                     c == '-' || c >= 0x80 || (c == '.' && at != safe);
        if (!plain) {
            *at = '_';
        }
    }
    return safe;
}
