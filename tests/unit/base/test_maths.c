/* The host's own maths, against libm. */
#include "support/io_checks.h"

#include "base/maths.h"

static void sine_and_cosine_match_libm(void **state)
{
    (void)state;
    for (int step = -2000; step <= 2000; ++step) {
        double degrees = step * 0.377;
        long double radians = degrees * (M_PIl / 180);
        double sine = 0;
        double cosine = 0;
        sin_cos_degrees(degrees, &sine, &cosine);
        /* A few roundings of a number near 1; libm's argument too, if long double is double. */
        assert_near(sine, (double)sinl(radians), 2e-15);
        assert_near(cosine, (double)cosl(radians), 2e-15);
    }
}

static void right_angles_are_exact(void **state)
{
    (void)state;
    const double sines[] = {0, 1, 0, -1};
    for (int quarter = -8; quarter <= 8; ++quarter) {
        double sine = 0;
        double cosine = 0;
        sin_cos_degrees(90.0 * quarter, &sine, &cosine);
        assert_near(sine, sines[(quarter + 8) % 4], 0);
        assert_near(cosine, sines[(quarter + 9) % 4], 0);
    }
}

static void decay_matches_libm_at_every_scale(void **state)
{
    (void)state;
    assert_near(one_minus_exp(0), 0, 0);
    for (int step = -400; step <= 60; ++step) {
        double x = pow(10, step / 20.0);
        assert_near(one_minus_exp(x) / -expm1(-x), 1, 1e-15); /* A few roundings. */
    }
}

static void rotation_is_right_handed_and_goes_x_y_z(void **state)
{
    (void)state;
    const double degrees[] = {20, -75, 130};
    double expected[] = {0.3, -1.1, 0.7};
    double turned[] = {0.3, -1.1, 0.7};
    for (int axis = 0; axis < 3; ++axis) {
        double angle = degrees[axis] * M_PI / 180;
        double u = expected[(axis + 1) % 3];
        double v = expected[(axis + 2) % 3];
        expected[(axis + 1) % 3] = cos(angle) * u - sin(angle) * v;
        expected[(axis + 2) % 3] = sin(angle) * u + cos(angle) * v;
    }
    Rotation rotation = rotation_from_degrees(degrees);
    rotation_apply(&rotation, turned, turned);
    for (int axis = 0; axis < 3; ++axis) {
        assert_near(turned[axis], expected[axis], 2e-15);
    }
}

static void lengths_and_areas(void **state)
{
    (void)state;
    /* The sides from the first point are perpendicular, and 7 long. */
    const double points[] = {1, 1, 1, 3, 4, 7, 4, -5, 3};
    assert_near(point_distance(points, points + 3), 7, 0);
    assert_near(polygon_area(points, (uint32_t[]){0, 1, 2}, 3), 24.5, 0);
    assert_near(polygon_area(points, (uint32_t[]){0, 1, 1}, 3), 0, 0);
    /* An arrowhead, listed from a corner whose fan folds over: 4 less a notch of 2. */
    const double arrow[] = {0, 0, 0, 1, 0, 2, 2, 0, 0, 1, 0, 4};
    assert_near(polygon_area(arrow, (uint32_t[]){0, 1, 2, 3}, 4), 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(decay_matches_libm_at_every_scale),
        cmocka_unit_test(rotation_is_right_handed_and_goes_x_y_z),
        cmocka_unit_test(lengths_and_areas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
