/* Numbers to text and back. */
#include "support/io_checks.h"

#include <float.h>
#include <locale.h>

#include "io/text/number.h"

typedef struct FloatText {
    char text[NUMBER_TEXT_MAX + 1];
} FloatText;

static FloatText print(float value)
{
    FloatText out;
    *number_put_float(out.text, value) = '\0';
    return out;
}

static void floats_are_printed_short(void **state)
{
    (void)state;
    const char *const texts[] = {
        "0",    "-0",         "1",       "0.1",       "-0.35",         "1200", "0.00001", "1.5e-7",
        "1e+9", "0.33333334", "123.456", "1.0000001", "3.4028235e+38", "nan",  "-inf"};
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        assert_string_equal(print(strtof(texts[i], NULL)).text, texts[i]);
    }
}

static void assert_round_trip(float value)
{
    FloatText out = print(value);
    require(strtof(out.text, NULL) == value && (float)strtod(out.text, NULL) == value,
            "%a was printed as %s", value, out.text);
}

static void floats_of_every_size_read_back(void **state)
{
    (void)state;
    for (uint32_t bits = 1; bits < 0x7F800000; bits += 9973) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        assert_round_trip(bits % 2 == 0 ? value : -value);
    }
    /* Where the count of digits, or the spacing of floats, changes. */
    for (int power = -149; power <= 127; ++power) {
        const float edges[] = {ldexpf(1, power), (float)pow(10, round(power * 0.3))};
        for (size_t i = 0; i < COUNT_OF(edges); ++i) {
            assert_round_trip(nextafterf(edges[i], 0));
            assert_round_trip(edges[i]);
            assert_round_trip(nextafterf(edges[i], FLT_MAX));
        }
    }
    /* Seven digits identify this float, but not by way of a double. */
    assert_round_trip(7.038531e-26F);
}

static void only_whole_texts_parse(void **state)
{
    (void)state;
    double value = 0;
    assert_true(number_parse("1e-5", &value) && value == 1e-5);
    assert_true(number_parse("+.5", &value) && value == 0.5);
    assert_true(number_parse("-.inf", &value) && value == -HUGE_VAL);
    assert_true(number_parse(".NaN", &value) && isnan(value));
    const char *const bad[] = {"", "-", "1,5", "1.5m", "1e", "1_000"};
    for (size_t i = 0; i < COUNT_OF(bad); ++i) {
        assert_false(number_parse(bad[i], &value));
    }
    uint64_t whole = 0;
    assert_true(number_parse_digits("18446744073709551615", &whole) && whole == UINT64_MAX);
    assert_false(number_parse_digits("18446744073709551616", &whole));
}

static void a_decimal_comma_locale_changes_nothing(void **state)
{
    (void)state;
    if (setlocale(LC_NUMERIC, "de_DE.UTF-8") == NULL) {
        print_message("the locale de_DE.UTF-8 is not installed\n");
        skip();
    }
    double value = 0;
    bool takes_comma = number_parse("0,25", &value);
    bool takes_point = number_parse("0.25", &value);
    FloatText out = print(0.25F);
    (void)setlocale(LC_NUMERIC, "C");
    assert_true(takes_point && value == 0.25 && !takes_comma);
    assert_string_equal(out.text, "0.25");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_printed_short),
        cmocka_unit_test(floats_of_every_size_read_back),
        cmocka_unit_test(only_whole_texts_parse),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
