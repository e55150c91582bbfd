/* The exact damped spring, against the three formulas of the textbooks. */
#include "support/worlds.h"

/* m A'' + c A' + k (A - 45) = 0, with m = 162400, c = 5000 and k = 500000 / 45. */
static void it_gives_the_overshoot_table(void **state)
{
    (void)state;
    static const double rows[][3] = {{1, 1.515081, 2.997451},
                                     {5, 31.707823, 10.535784},
                                     {12, 82.390461, 0.080467},
                                     {60, 62.809827, 0.192117},
                                     {300, 45.429505, 0.023717}};
    double rate = sqrt(500000.0 / 45 / 162400);
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        double x = 0;
        double v = 0;
        assert_succeeds(baize_damped_spring(rate / (2 * M_PI), 5000 / (2 * 162400 * rate), 45,
                                            rows[i][0], &x, &v, &error));
        worst = fmax(worst, fmax(fabs(x - rows[i][1]), fabs(v - rows[i][2])));
    }
    assert_below("distance from the table", worst, 1e-6);
}

/* Of x'' = -x - 2 ratio x', from x = 1 and x' = -3. */
static double textbook(double ratio, double t)
{
    double split = sqrt(fabs(1 - ratio * ratio));
    if (ratio > 1) {
        double fast = -ratio - split;
        double slow = 1 / fast;
        return ((-3 - fast) * exp(slow * t) + (slow + 3) * exp(fast * t)) / (slow - fast);
    }
    return exp(-ratio * t) *
           (cos(split * t) + (ratio - 3) * (ratio < 1 ? sin(split * t) / split : t));
}

static double ours(double ratio, double t, double *v)
{
    double x = 1;
    *v = -3;
    assert_succeeds(baize_damped_spring(1 / (2 * M_PI), ratio, 0, t, &x, v, &error));
    return x;
}

static void it_is_exact_at_any_damping_and_time(void **state)
{
    (void)state;
    static const double ratios[] = {0, 0.05, 0.7, 0.999, 1, 1.001, 2, 50, 1e6};
    static const double times[] = {1e-9, 0.01, 1, 7, 300, 1e4};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(ratios) * COUNT_OF(times); ++i) {
        double ratio = ratios[i / COUNT_OF(times)];
        double t = times[i % COUNT_OF(times)];
        double v = 0;
        worst = fmax(worst, fabs(ours(ratio, t, &v) - textbook(ratio, t)));
        if (t > 1e-3) {
            assert_near(v, (textbook(ratio, t + 1e-5) - textbook(ratio, t - 1e-5)) / 2e-5, 2e-6);
        }
    }
    /* docs/validation.md: 4e-12. */
    assert_below("distance from the closed forms", worst, 1e-11);
}

static void it_has_no_seam_at_critical_damping(void **state)
{
    (void)state;
    for (int digits = 3; digits < 16; ++digits) {
        double gap = pow(10, -digits);
        double v = 0;
        assert_near(ours(1 - gap, 2, &v), textbook(1, 2), 2 * gap + 1e-14);
        assert_near(ours(1 + gap, 2, &v), textbook(1, 2), 2 * gap + 1e-14);
    }
}

static void two_calls_make_one_and_no_frequency_is_rigid(void **state)
{
    (void)state;
    double v = 0;
    double x = ours(0.3, 1.5, &v);
    assert_succeeds(baize_damped_spring(1 / (2 * M_PI), 0.3, 0, 2.5, &x, &v, &error));
    assert_near(x, textbook(0.3, 4), 1e-13);
    assert_succeeds(baize_damped_spring(0, 0, 7, 0.1, &x, &v, &error));
    assert_true(x == 7 && v == 0);
    assert_int_equal(baize_damped_spring(-1, 0, 0, 1, &x, &v, &error), BAIZE_INVALID_ARGUMENT);
    assert_int_equal(baize_damped_spring(1, 0, 0, NAN, &x, &v, &error), BAIZE_INVALID_ARGUMENT);
    assert_true(x == 7 && v == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_overshoot_table),
        cmocka_unit_test(it_is_exact_at_any_damping_and_time),
        cmocka_unit_test(it_has_no_seam_at_critical_damping),
        cmocka_unit_test(two_calls_make_one_and_no_frequency_is_rigid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
