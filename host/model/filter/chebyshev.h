/* The polynomial of the Chebyshev filter: see kernels/cloth/chebyshev.h. */
#pragma once

#include "backend/buffers.h"

/* P has P(0) = 1, and 0 < z P(z) <= `peak` for 0 < z <= `reach`. It takes `rounds` rounds. */
typedef struct Chebyshev {
    int rounds;
    double peak;
    double reach;
    double shift;
} Chebyshev;

/* The highest peak for which (z + rest) P(z) <= capacity. `rest` bounds the stiffness that the
 * filter's springs leave out. */
double chebyshev_peak(double capacity, double rest);
/* The polynomial with the fewest rounds that has this peak and at least this reach. */
Chebyshev chebyshev_fit(double peak, double reach);
/* Writes the recurrence's coefficients, one record per round. */
void chebyshev_list_rounds(Chebyshev polynomial, ChebyshevRound *rounds);
