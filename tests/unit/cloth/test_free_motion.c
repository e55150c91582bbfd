/* Cloth in free flight, against closed forms. */
#include "support/worlds.h"

#define PATCH "grid: {size: [0.2, 0.2], particles: [6, 5]}"

/* 60,000 substeps in a second, so it is spared a search for contacts that it cannot have. */
#define TINY_STEPS                                                                                 \
    "solver: {substeps: 1000}\ncloths: [{" PATCH ", self_collision: false, translate: [%g, %g, "   \
    "%g]"

static const double PLACES[] = {0, 100};

static void falls_half_g_t_squared_in_tiny_steps(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(PLACES); ++i) {
        double at = PLACES[i];
        Sim sim = sim_start(TINY_STEPS "}]", at, at, at);
        sim_run(&sim, 60);
        /* docs/validation.md: +0.03%. */
        assert_close("fall in 1 s, m", at - mean_position(&sim, 1), GRAVITY / 2, 4e-4);
        sim_end(&sim);
    }
}

static void drifts_a_millimetre_far_from_the_origin(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(PLACES); ++i) {
        double at = PLACES[i];
        Sim sim = sim_start("gravity: [0, 0, 0]\n" TINY_STEPS
                            ", rotate: [20, 30, 40], velocity: [0.001, 0, 0]}]",
                            at, at, at);
        sim_run(&sim, 60);
        /* docs/validation.md: under 0.001%. */
        assert_close("drift in 1 s, m", mean_position(&sim, 0) - at, 0.001, 1e-5);
        sim_end(&sim);
    }
}

static void drag_gives_exponential_decay_and_a_terminal_speed(void **state)
{
    (void)state;
    Sim sim = sim_start("drag: 3\ncloths: [{" PATCH ", velocity: [2, 0, 0]}]");
    sim_run(&sim, 60);
    assert_close("sideways speed", sim.velocities[7][0], 2 * exp(-3), 2e-4);
    /* Gravity joins after the substep's drag, an error of drag * h / 2. */
    assert_close("falling speed", -sim.velocities[7][1], GRAVITY / 3 * (1 - exp(-3)), 0.002);
    sim_end(&sim);
}

static void damping_does_not_slow_a_fall(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{" PATCH ", rotate: [60, 0, 0],"
                        " material: {springs: {damping: 0.2}}}]");
    sim_run(&sim, 30);
    assert_close("falling speed", -sim.velocities[7][1], GRAVITY / 2, 1e-4);
    sim_end(&sim);
}

static void pins_do_not_move(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{" PATCH ", velocity: [1, 0, 0], pins: [{vertices: [0, 5]}]}]\n"
                        "colliders: [{plane: {point: [0, 0.01, 0]}}]");
    double start[3];
    memcpy(start, sim.positions[5], sizeof start);
    sim_run(&sim, 10);
    assert_vector(sim.positions[5], start[0], start[1], start[2]);
    assert_true(sim.positions[29][1] > 0.01);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(falls_half_g_t_squared_in_tiny_steps),
        scratch_test(drifts_a_millimetre_far_from_the_origin),
        scratch_test(drag_gives_exponential_decay_and_a_terminal_speed),
        scratch_test(damping_does_not_slow_a_fall),
        scratch_test(pins_do_not_move),
    };
    return run_on_each_backend(tests);
}
