/* For tests of contact between triangles. */
#pragma once

#include "support/worlds.h"

/* A cube with sides of 1, wound outward or inward. */
static inline void write_cube(bool outward)
{
    char text[512] = "";
    for (int v = 0; v < 8; ++v) {
        snprintf(text + strlen(text), 64, "v %g %g %g\n", (v & 1) - 0.5, (v >> 1 & 1) - 0.5,
                 (v >> 2) - 0.5);
    }
    const int faces[6][4] = {{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5},
                             {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}};
    for (int f = 0; f < 6; ++f) {
        snprintf(text + strlen(text), 64, "f %d %d %d %d\n", faces[f][0], faces[f][outward ? 1 : 3],
                 faces[f][2], faces[f][outward ? 3 : 1]);
    }
    write_text("cube.obj", text);
}

static inline uint64_t crossings_of(const Sim *sim)
{
    uint64_t count = 0;
    assert_succeeds(baize_world_count_crossings(sim->world, NULL, 0, &count, &error));
    return count;
}

/* As sim_run, but no frame may have more crossings than there were at the start. */
static inline void run_uncrossed(Sim *sim, int frames)
{
    const BaizeWorldInfo *info = baize_world_info(sim->world);
    for (int frame = 0; frame < frames; ++frame) {
        sim_run(sim, 1);
        uint64_t count = crossings_of(sim);
        require(count <= info->start_crossings, "frame %u has %d crossings", info->frame,
                (int)count);
    }
}

/* Of the vertices from `first` to just before `end`. */
static inline double mean_of(const Sim *sim, uint32_t first, uint32_t end, int axis)
{
    double sum = 0;
    for (uint32_t v = first; v < end; ++v) {
        sum += sim->positions[v][axis];
    }
    return sum / (end - first);
}

/* The whole of the mean force on collider 0, or on pin 0, that a scene has after some frames. */
static inline double borne_weight(const char *yaml, bool by_pin, int frames)
{
    BaizeWorldDef def = backend_under_test;
    def.forces = true;
    Sim sim = sim_on(def, yaml);
    sim_run(&sim, frames);
    double force[3];
    assert_succeeds((by_pin ? baize_world_read_pin_force
                            : baize_world_read_collider_force)(sim.world, 0, force, &error));
    sim_end(&sim);
    return -force[1];
}

/* Sample `index` of the (samples + 1)^2 on a cell of a grid that is `n` wide. `v` is the cell's
 * first vertex. */
static inline void sample_cell(const Sim *sim, uint32_t n, uint32_t v, int samples, int index,
                               double p[3])
{
    int row = index / (samples + 1);
    double across = (double)(index % (samples + 1)) / samples;
    double down = (double)row / samples;
    const double *side = sim->positions[across > down ? v + 1 : v + n];
    for (int k = 0; k < 3; ++k) {
        p[k] = (1 - fmax(across, down)) * sim->positions[v][k] + fabs(across - down) * side[k] +
               fmin(across, down) * sim->positions[v + n + 1][k];
    }
}
