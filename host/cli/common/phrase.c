#include "cli/common/phrase.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/common/status.h"

Phrase phrase_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.95 && unit + 1 < COUNT_OF(units); ++unit) {
        amount /= 1000;
    }
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", unit ? 1 : 0, amount, units[unit]);
    return phrase;
}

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

/* The length of the character at `bytes`, or 0 if it is malformed, overlong or a surrogate. */
static int character_length(const unsigned char *bytes)
{
    static const uint32_t minimum[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF7) {
        return 0;
    }
    int length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (int i = 1; i < length; ++i) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= minimum[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void phrase_mend_utf8(char *text)
{
    while (*text) {
        int length = character_length((const unsigned char *)text);
        if (length == 0) {
            *text = '?';
        }
        text += length;
    }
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
