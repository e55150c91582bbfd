#include "cli/common/output/format.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

Phrase phrase_duration(double seconds)
{
    long long whole = llround(seconds);
    Phrase phrase;
    if (whole < 3600) {
        snprintf(phrase.text, sizeof phrase.text, "%lld:%02lld", whole / 60, whole % 60);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%lld:%02lld:%02lld", whole / 3600,
                 whole / 60 % 60, whole % 60);
    }
    return phrase;
}

Phrase phrase_count_irregular(uint64_t count, const char *one, const char *many)
{
    char digits[24];
    int digit_count = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Phrase phrase;
    size_t length = 0;
    for (int i = 0; i < digit_count; ++i) {
        if (i > 0 && (digit_count - i) % 3 == 0) {
            phrase.text[length++] = ',';
        }
        phrase.text[length++] = digits[i];
    }
    snprintf(phrase.text + length, sizeof phrase.text - length, " %s", count == 1 ? one : many);
    return phrase;
}

Phrase phrase_count(uint64_t count, const char *noun)
{
    Phrase many;
    snprintf(many.text, sizeof many.text, "%ss", noun);
    return phrase_count_irregular(count, noun, many.text);
}

Phrase phrase_range(uint32_t minimum, uint32_t maximum)
{
    Phrase phrase;
    if (minimum < maximum) {
        snprintf(phrase.text, sizeof phrase.text, "%u to %u", minimum, maximum);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%u", maximum);
    }
    return phrase;
}

Phrase phrase_hash(uint64_t hash)
{
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%016" PRIx64, hash);
    return phrase;
}

/* iconv stops at each invalid byte. Its output is not needed. */
void phrase_mend_utf8(char *text)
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

int phrase_control_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xC2) {
        return bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
    }
    return (bytes[0] > 0 && bytes[0] < ' ') || bytes[0] == 0x7F;
}

void phrase_print_plain(FILE *stream, const char *text, const char *kept)
{
    while (*text) {
        int control = strchr(kept, *text) ? 0 : phrase_control_length(text);
        fputc(control > 0 ? '?' : *text, stream);
        text += control > 0 ? control : 1;
    }
}
