/* A preset's inner friction: it ends ripples, and leaves rigid motion alone. */
#include "support/worlds.h"

#define SIDE 13
#define SHEET "grid: {size: [0.3, 0.3], particles: [13, 13]}"

typedef struct Momenta {
    double linear[3];
    double angular[3];
    double energy;
} Momenta;

/* Of a sheet of mass 1. */
static Momenta momenta_of(const Sim *sim)
{
    Momenta sum = {{0}, {0}, 0};
    for (uint32_t v = 0; v < sim->count; ++v) {
        double mass = grid_mass_fraction(v, SIDE, SIDE);
        const double *x = sim->positions[v];
        const float *u = sim->velocities[v];
        for (int k = 0; k < 3; ++k) {
            sum.linear[k] += mass * u[k];
            sum.angular[k] +=
                mass * (x[(k + 1) % 3] * u[(k + 2) % 3] - x[(k + 2) % 3] * u[(k + 1) % 3]);
            sum.energy += mass * u[k] * u[k] / 2;
        }
    }
    return sum;
}

/* Pins shake the sheet by one edge, and let go. */
static double ripples_left(const char *material)
{
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SHEET
                        ", material: %s, pins: [{box: [[-1, -1, -1], [-0.149, 1, 1]],"
                        " end: 0.1, path: {hermite: {end: 0.1, x1: [0, 0.004, 0]}}}]}]",
                        material);
    sim_run(&sim, 9);
    Momenta before = momenta_of(&sim);
    sim_run(&sim, 120);
    Momenta after = momenta_of(&sim);
    assert_point(after.linear, before.linear[0], before.linear[1], before.linear[2], 1e-6);
    assert_point(after.angular, before.angular[0], before.angular[1], before.angular[2], 1e-6);
    sim_end(&sim);
    /* What a rigid square of this side would have. */
    double rigid = 0;
    for (int k = 0; k < 3; ++k) {
        rigid += after.linear[k] * after.linear[k] / 2;
    }
    rigid += after.angular[2] * after.angular[2] / (2 * 0.3 * 0.3 / 12);
    return (after.energy - rigid) / before.energy;
}

static void ripples_die_and_momenta_are_kept(void **state)
{
    (void)state;
    assert_below("with friction", ripples_left("cotton"), 0.01);
    assert_true(ripples_left("{preset: cotton, hysteresis: 0}") > 0.2);
}

static void a_spinning_sheet_is_not_slowed(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SHEET
                        ", material: cotton, pins: [{box: [[-1, -1, -1], [1, 1, 1]],"
                        " end: 0.1, path: {turn: {axis: [0, 1, 0], angle: 60, end: 0.2}}}]}]");
    sim_run(&sim, 20);
    Momenta before = momenta_of(&sim);
    assert_true(before.energy > 0.3);
    sim_run(&sim, 60);
    assert_close("energy", momenta_of(&sim).energy, before.energy, 0.01);
    sim_end(&sim);
}

static void a_sheet_on_a_ball_comes_to_rest(void **state)
{
    (void)state;
    write_square("square.obj", 13, 0.3);
    const char *shapes[] = {"grid: {size: [0.5, 0.5], particles: [13, 13]}",
                            "mesh: square.obj, scale: 0.5"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim sim = sim_start("cloths: [{%s, translate: [0, 0.2, 0], material: wool}]\n"
                            "colliders: [{sphere: {radius: 0.15}}]",
                            shapes[i]);
        /* docs/validation.md: within 10 s. */
        bool has_settled = false;
        for (int frame = 0; frame < 600 && !has_settled; ++frame) {
            sim_run(&sim, 1);
            assert_succeeds(baize_world_has_settled(sim.world, &has_settled, &error));
        }
        assert_true(has_settled);
        assert_true(mean_position(&sim, 1) > 0);
        sim_end(&sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(ripples_die_and_momenta_are_kept),
        scratch_test(a_spinning_sheet_is_not_slowed),
        scratch_test(a_sheet_on_a_ball_comes_to_rest),
    };
    return run_on_each_backend(tests);
}
