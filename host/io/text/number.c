#include "io/text/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/c_locale.h"

bool number_parse(const char *text, double *value)
{
    locale_t locale = c_locale();
    if (locale == (locale_t)0) {
        return false;
    }
    char *end = NULL;
    *value = strtod_l(text, &end, locale);
    if (end != text) {
        return *end == '\0';
    }
    const char *word = text + (text[0] == '-' || text[0] == '+');
    if (strcasecmp_l(word, ".inf", locale) == 0) {
        *value = text[0] == '-' ? -HUGE_VAL : HUGE_VAL;
        return true;
    }
    *value = NAN;
    return strcasecmp_l(word, ".nan", locale) == 0;
}

bool number_parse_digits(const char *text, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

const char *number_advice(const char *text)
{
    const char *comma = strchr(text, ',');
    if (comma != NULL && comma != text && isdigit((unsigned char)comma[-1]) &&
        isdigit((unsigned char)comma[1])) {
        return "; write numbers with a decimal point and no commas";
    }
    if (strstr(text, "\xE2\x88\x92") != NULL || strstr(text, "\xE2\x80\x93") != NULL) {
        return "; its minus sign is a typographic one, so type it again as '-'";
    }
    return "";
}

char *number_put_integer(char *out, uint64_t value)
{
    char digits[NUMBER_TEXT_MAX];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return mempcpy(out, digits + first, sizeof digits - first);
}

/* For the exponents of floats, -45 to 38, and their opposites; good to a few double roundings. */
static double power_of_ten(int exponent)
{
    static const double ones[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    static const double tens[] = {1e-60, 1e-50, 1e-40, 1e-30, 1e-20, 1e-10, 1,
                                  1e10,  1e20,  1e30,  1e40,  1e50,  1e60};
    return tens[(exponent + 60) / 10] * ones[(exponent + 60) % 10];
}

typedef struct Decimal {
    uint64_t digits;
    int exponent; /* The value is digits * 10^exponent. */
} Decimal;

/* Tries six significant digits, then more: nine always identify a float. A candidate must round to
 * `value` with a margin, so that rounding here or in a reader cannot give a neighbouring float. */
static Decimal short_decimal(float value)
{
    int magnitude = (int)floor(ilogbf(value) * 0.30102999566398120); /* log10(2) */
    magnitude += value >= power_of_ten(magnitude + 1);
    Decimal decimal = {0};
    for (int count = 6; count <= 9; ++count) {
        decimal.exponent = magnitude + 1 - count;
        decimal.digits = (uint64_t)llrint(value * power_of_ten(-decimal.exponent));
        double back = (double)decimal.digits * power_of_ten(decimal.exponent);
        if ((float)(back * (1 - 1e-14)) == value && (float)(back * (1 + 1e-14)) == value) {
            break;
        }
    }
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) {
        ++decimal.exponent;
    }
    return decimal;
}

static char *put_zeros(char *out, int count)
{
    memset(out, '0', (size_t)count);
    return out + count;
}

char *number_put_float(char *out, float value)
{
    if (isnan(value)) {
        return mempcpy(out, "nan", 3);
    }
    if (signbit(value)) {
        *out++ = '-';
    }
    if (isinf(value)) {
        return mempcpy(out, "inf", 3);
    }
    if (value == 0) {
        return put_zeros(out, 1);
    }
    Decimal decimal = short_decimal(fabsf(value));
    char digits[NUMBER_TEXT_MAX];
    int count = (int)(number_put_integer(digits, decimal.digits) - digits);
    int whole = count + decimal.exponent; /* digits before the point */
    int power = whole < -5 || whole > 9 ? whole - 1 : 0;
    whole -= power;
    if (whole <= 0) {
        out = mempcpy(put_zeros(mempcpy(out, "0.", 2), -whole), digits, (size_t)count);
    } else if (whole >= count) {
        out = put_zeros(mempcpy(out, digits, (size_t)count), whole - count);
    } else {
        out = mempcpy(mempcpy(out, digits, (size_t)whole), ".", 1);
        out = mempcpy(out, digits + whole, (size_t)(count - whole));
    }
    if (power != 0) {
        out = number_put_integer(mempcpy(out, power < 0 ? "e-" : "e+", 2), (uint64_t)abs(power));
    }
    return out;
}
