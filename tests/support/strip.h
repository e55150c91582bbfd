/* A 1 m strip that hangs from its first row, with structural springs alone. */
#pragma once

#include "support/worlds.h"

#define STRIP_DENSITY 0.2
#define STRIP_STIFFNESS 100.0

/* `shape` is the cloth's grid or mesh key, and any others. */
static inline Sim strip_start(const char *shape, double drag, double damping)
{
    return sim_start("drag: %g\ncloths: [{%s, rotate: [90, 0, 0],"
                     " pins: [{box: [[-1, 0.5, -1], [1, 0.5, 1]]}], material: {density: %g,"
                     " springs: {structural: %g, shear: 0, bend: 0, damping: %g}}}]",
                     drag, shape, STRIP_DENSITY, STRIP_STIFFNESS, damping);
}

static inline double strip_extension(const Sim *sim)
{
    return -0.5 - sim->positions[sim->count - 1][1];
}

/* The strain at a depth s is sigma g (L - s) / K. Drag of 70 damps the slowest mode critically. */
static inline void assert_strip_hangs_right(const char *shape, int n)
{
    Sim sim = strip_start(shape, 70, 0);
    sim_run(&sim, 24);
    assert_null(baize_world_warning(sim.world, 0));
    double top_strain = STRIP_DENSITY * GRAVITY / STRIP_STIFFNESS;
    /* docs/validation.md: 0.001%, and 0.03% for the worst row. */
    assert_close("extension, m", strip_extension(&sim), top_strain / 2, 2e-5);
    double worst = 0;
    for (int v = 0; v < n * (n - 1); ++v) {
        int row = v / n;
        double strain = (sim.positions[v][1] - sim.positions[v + n][1]) * (n - 1) - 1;
        worst = fmax(worst, fabs(strain - top_strain * (1 - (row + 0.5) / (n - 1))));
    }
    assert_below("worst strain error, relative to the top row's", worst / top_strain, 4e-4);
    sim_end(&sim);
}
