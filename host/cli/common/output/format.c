#include "cli/common/output/format.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

ShortText format_duration(double seconds)
{
    long long whole = llround(seconds);
    ShortText result;
    if (whole < 3600) {
        snprintf(result.text, sizeof result.text, "%lld:%02lld", whole / 60, whole % 60);
    } else {
        snprintf(result.text, sizeof result.text, "%lld:%02lld:%02lld", whole / 3600,
                 whole / 60 % 60, whole % 60);
    }
    return result;
}

ShortText format_count_irregular(uint64_t count, const char *one, const char *many)
{
    char digits[24];
    int digit_count = snprintf(digits, sizeof digits, "%" PRIu64, count);
    ShortText result;
    size_t length = 0;
    for (int i = 0; i < digit_count; ++i) {
        if (i > 0 && (digit_count - i) % 3 == 0) {
            result.text[length++] = ',';
        }
        result.text[length++] = digits[i];
    }
    snprintf(result.text + length, sizeof result.text - length, " %s", count == 1 ? one : many);
    return result;
}

ShortText format_count(uint64_t count, const char *noun)
{
    ShortText many;
    snprintf(many.text, sizeof many.text, "%ss", noun);
    return format_count_irregular(count, noun, many.text);
}

ShortText format_range(uint32_t minimum, uint32_t maximum)
{
    ShortText result;
    if (minimum < maximum) {
        snprintf(result.text, sizeof result.text, "%u to %u", minimum, maximum);
    } else {
        snprintf(result.text, sizeof result.text, "%u", maximum);
    }
    return result;
}

ShortText format_hash(uint64_t hash)
{
    ShortText result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}

/* iconv stops at each invalid byte. Its output is not needed. */
void utf8_sanitize(char *text)
{
    iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
    if ((intptr_t)converter == -1) {
        return;
    }
    for (size_t left = strlen(text); left > 0;) {
        char unused[256];
        if (iconv(converter, &text, &left, &(char *){unused}, &(size_t){sizeof unused}) ==
                (size_t)-1 &&
            errno != E2BIG) {
            *text = '?';
        }
    }
    iconv_close(converter);
}

int control_char_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xC2) {
        return bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
    }
    return (bytes[0] > 0 && bytes[0] < ' ') || bytes[0] == 0x7F;
}

void print_sanitized(FILE *stream, const char *text, const char *kept)
{
    while (*text) {
        int control = strchr(kept, *text) ? 0 : control_char_length(text);
        fputc(control > 0 ? '?' : *text, stream);
        text += control > 0 ? control : 1;
    }
}
