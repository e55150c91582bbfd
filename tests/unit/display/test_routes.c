/* The viewer's choice between its routes to OpenGL, from made-up times. */
#include "support/io_checks.h"

#include "gl/routes.h"

static void the_fastest_route_wins_wherever_it_stands(void **state)
{
    (void)state;
    for (int fastest = 0; fastest < ROUTE_COUNT; ++fastest) {
        for (int step = 1; step <= 2; ++step) {
            RouteTrial trials[ROUTE_COUNT];
            for (int place = 0; place < ROUTE_COUNT; ++place) {
                trials[(fastest + step * place) % ROUTE_COUNT] = (RouteTrial){.ms = 1 + place};
            }
            assert_int_equal(routes_fastest(trials), fastest);
        }
    }
}

static void a_route_that_failed_never_wins(void **state)
{
    (void)state;
    const RouteTrial trials[] = {[BAIZE_SHARING_COPY] = {.ms = 2.5},
                                 [BAIZE_SHARING_MAPPED] = {.ms = 0.75},
                                 [BAIZE_SHARING_GL] = {.ms = 0, .refusal = "it is broken"}};
    assert_int_equal(routes_fastest(trials), BAIZE_SHARING_MAPPED);
    RoutesText described = routes_describe(trials);
    assert_string_equal(described.text,
                        "; timed mapped 0.750 ms, copy 2.500 ms; not gl, because it is broken");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fastest_route_wins_wherever_it_stands),
                                       cmocka_unit_test(a_route_that_failed_never_wins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
