/* The filter's polynomial, against its closed form in cosines. */
#include "model/filter/chebyshev.h"
#include "support/worlds.h"

#define MAX_ROUNDS 128

typedef struct Filtered {
    double result;
    double reaction;
} Filtered;

/* What the rounds make of a = 1 at a mass on a spring to a pin, with A = z. */
static Filtered filtered_at(const ChebyshevRound *rounds, int count, double z)
{
    double current = 1;
    double previous = 1;
    double reaction = 0;
    for (const ChebyshevRound *round = rounds; round < rounds + count; ++round) {
        double next = round->current * current + round->previous * previous + round->source -
                      round->stiffness * z * current;
        reaction += round->reaction * z * current;
        previous = current;
        current = next;
    }
    return (Filtered){current, reaction};
}

static double closed_form(int degree, double peak, double z)
{
    double angle = acosh(2) / degree;
    double level = peak / 1.5;
    double x = cosh(angle) - z * 2 * sinh(angle) / (level * degree * sqrt(3));
    return level * (1 - (x > 1 ? cosh(degree * acosh(x)) : cos(degree * acos(fmax(x, -1)))) / 2) /
           z;
}

static void it_keeps_every_wave_within_the_step(void **state)
{
    (void)state;
    const double reaches[] = {1, 20, 300, 9000};
    for (size_t i = 0; i < COUNT_OF(reaches); ++i) {
        Chebyshev polynomial = chebyshev_fit(2.5, reaches[i]);
        ChebyshevRound rounds[MAX_ROUNDS];
        assert_in_range(polynomial.rounds, 1, 1 + sqrt(reaches[i] / 2));
        assert_true(polynomial.reach >= reaches[i]);
        chebyshev_list_rounds(polynomial, rounds);
        assert_near(filtered_at(rounds, polynomial.rounds, 0).result, 1, 1e-10);
        for (int k = 1; k <= 1000; ++k) {
            double z = polynomial.reach * k * k / 1e6;
            Filtered filtered = filtered_at(rounds, polynomial.rounds, z);
            assert_near(z * filtered.result, z * closed_form(polynomial.rounds + 1, 2.5, z), 1e-6);
            assert_true(filtered.result > 0 && z * filtered.result <= 2.5 + 1e-9);
            /* The pin gets the momentum that the mass does not. */
            assert_near(filtered.result + filtered.reaction, 1, 1e-9);
        }
    }
}

static void its_peak_leaves_a_margin_for_bending(void **state)
{
    (void)state;
    assert_near(chebyshev_peak(3, 0), 3, 1e-3);
    for (int degree = 2; degree < 60; degree += 3) {
        double peak = chebyshev_peak(3, 2.1);
        double highest = 0;
        for (int k = 1; k <= 1000; ++k) {
            double z = peak * 3.4 * k / 1000;
            highest = fmax(highest, (z + 2.1) * closed_form(degree, peak, z));
        }
        assert_true(highest > 2.7 && highest < 3.001);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_every_wave_within_the_step),
        cmocka_unit_test(its_peak_leaves_a_margin_for_bending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
