/* With T the Chebyshev polynomial of degree p = rounds + 1,
 *
 *     z P(z) = level (1 - T(shift - z / width) / T(shift)).
 *
 * `shift` is a little over 1, which keeps z P(z) away from zero: a wave with none would have no
 * stiffness. `width` makes P(0) = 1. The reach is (1 + shift) width, which grows as p^2. */
#include "model/filter/chebyshev.h"

#include <math.h>

/* T(shift). After its first peak, z P(z) oscillates by 1 / this. More would shorten the reach. */
#define DAMPING 2.0
#define SAMPLES 256

typedef struct Value {
    double at;
    double slope;
} Value;

static Value chebyshev_at(int degree, double x)
{
    Value before = {x, 1}; /* of degree -1 */
    Value now = {1, 0};
    for (int j = 0; j < degree; ++j) {
        Value next = {2 * x * now.at - before.at, 2 * (now.at + x * now.slope) - before.slope};
        before = now;
        now = next;
    }
    return now;
}

static double level_of(Chebyshev polynomial)
{
    return polynomial.peak / (1 + 1 / DAMPING);
}

static double width_of(Chebyshev polynomial)
{
    return level_of(polynomial) * chebyshev_at(polynomial.rounds + 1, polynomial.shift).slope /
           DAMPING;
}

Chebyshev chebyshev_fit(double peak, double reach)
{
    Chebyshev polynomial = {0, peak, 0, DAMPING};
    while (polynomial.rounds == 0 || polynomial.reach < reach) {
        ++polynomial.rounds;
        /* T is convex here, so Newton's method descends from the previous degree's shift. */
        for (int step = 0; step < 8; ++step) {
            Value value = chebyshev_at(polynomial.rounds + 1, polynomial.shift);
            polynomial.shift -= (value.at - DAMPING) / value.slope;
        }
        polynomial.reach = (1 + polynomial.shift) * width_of(polynomial);
    }
    return polynomial;
}

/* Up to its first peak, no higher degree has a larger P than the second. */
double chebyshev_peak(double capacity, double rest)
{
    Chebyshev unit = chebyshev_fit(1, 0);
    double peak = capacity;
    for (int i = 1; i <= SAMPLES; ++i) {
        double z = unit.reach * i / SAMPLES;
        double left =
            level_of(unit) * (1 - chebyshev_at(2, unit.shift - z / width_of(unit)).at / DAMPING);
        peak = fmin(peak, (capacity - rest * left / z) / left);
    }
    return peak;
}

void chebyshev_list_rounds(Chebyshev polynomial, ChebyshevRound *rounds)
{
    double shift = polynomial.shift;
    double width = width_of(polynomial);
    for (int r = 0; r < polynomial.rounds; ++r) {
        double next = chebyshev_at(r + 2, shift).at;
        double gain = 2 * chebyshev_at(r + 1, shift).at / next;
        rounds[r] = (ChebyshevRound){.current = gain * shift,
                                     .previous = -chebyshev_at(r, shift).at / next,
                                     .source = gain * level_of(polynomial) / width,
                                     .stiffness = gain / width};
    }
    /* A round's forces reach the result through the recurrence of the next two rounds. */
    for (int r = polynomial.rounds - 1; r >= 0; --r) {
        rounds[r].reaction =
            r + 1 < polynomial.rounds ? rounds[r + 1].reaction * rounds[r + 1].current : 1;
        rounds[r].reaction +=
            r + 2 < polynomial.rounds ? rounds[r + 2].reaction * rounds[r + 2].previous : 0;
    }
    double first = level_of(polynomial) / (shift * width); /* y[1], as a multiple of a */
    for (int r = 0; r < polynomial.rounds; ++r) {
        rounds[r].current *= r == 0 ? first : 1;
        rounds[r].stiffness *= r == 0 ? first : 1;
        rounds[r].previous *= r == 0 ? 0 : r == 1 ? first : 1;
        rounds[r].reaction *= rounds[r].stiffness;
    }
}
