/* A scene's own springs, and soft pins. */
#include "support/worlds.h"

#define ON_A_POINT "springs: [{a: {point: [0, 0, 0]}, b: {ball: 0}, "

static BaizeSpringState spring_state(const Sim *sim, uint32_t spring)
{
    BaizeSpringState state = BAIZE_SPRING_STATE_INIT;
    assert_succeeds(baize_world_read_spring(sim->world, spring, &state, &error));
    return state;
}

/* w = 3, f = 5, ratio 0.3, h = 1/60, C = 0.1 and Jv = -0.5; k = (2 pi f)^2 / w. */
static void one_step_gives_cattos_impulse(void **state)
{
    (void)state;
    const char *forms[] = {"frequency: 5, damping_ratio: 0.3",
                           "stiffness: 328.986813369645, damping: 6.28318530717959"};
    for (size_t i = 0; i < COUNT_OF(forms); ++i) {
        Sim sim = sim_start("gravity: [0, 0, 0]\nsolver: {substeps: 1}\nballs: [{mass: 1}, {mass: "
                            "0.5, position: [1.1, 0, 0], velocity: [-0.5, 0, 0]}]\n"
                            "springs: [{a: {ball: 0}, b: {ball: 1}, rest_length: 1, %s}]",
                            forms[i]);
        assert_true(has_warning(&sim, "spring 0 is more damped than asked"));
        sim_run(&sim, 1);
        /* docs/validation.md: 4e-7. */
        assert_close("impulse", -sim.balls[0].velocity[0], -0.283482106, 1e-6);
        assert_close("impulse", 0.5 * (sim.balls[1].velocity[0] + 0.5), -0.283482106, 1e-6);
        assert_close("stretch", sim.balls[1].position[0] - sim.balls[0].position[0] - 1,
                     0.0774925614, 1e-5);
        assert_close("tension", spring_state(&sim, 0).tension, 0.283482106 * 60, 1e-5);
        sim_end(&sim);
    }
}

/* A damped swing has x[n + 1] = 2 r cos(w T) x[n] - r^2 x[n - 1], which two such rows solve. */
static void a_ball_swings_as_tuned_whatever_its_mass(void **state)
{
    (void)state;
    const double masses[] = {0.001, 0.17, 1000};
    double rate = 4 * M_PI;
    for (size_t i = 0; i < COUNT_OF(masses); ++i) {
        Sim sim = sim_start("fps: 10\nballs: [{position: [0, -1, 0], mass: %g}]\n" ON_A_POINT
                            "frequency: 2, damping_ratio: 0.1}]",
                            masses[i]);
        assert_null(baize_world_warning(sim.world, 0));
        double x[4];
        for (int n = 0; n < 4; ++n) {
            sim_run(&sim, 1);
            x[n] = sim.balls[0].position[1] + 1 + GRAVITY / (rate * rate);
        }
        double r = sqrt((x[2] * x[2] - x[1] * x[3]) / (x[1] * x[1] - x[0] * x[2]));
        double turn = acos((x[2] + r * r * x[0]) / (2 * r * x[1]));
        /* docs/validation.md: -0.03% and +2.4%. Implicit steps add under 2.5% to the damping ratio.
         */
        assert_close("frequency", 10 * hypot(turn, log(r)) / (2 * M_PI), 2, 4e-4);
        assert_close("decay", -10 * log(r), 0.1 * rate, 0.025);
        sim_end(&sim);
    }
}

/* The heavy door of test_damped_spring.c. Implicit Euler is of first order. */
static void the_stepped_spring_converges_to_the_exact_one(void **state)
{
    (void)state;
    double decay = 5000.0 / (2 * 162400);
    double rate = sqrt(500000.0 / 45 / 162400 - decay * decay);
    const double errors[] = {1.41, 0.72, 0.364}; /* as in docs/validation.md */
    for (int level = 0; level < 3; ++level) {
        Sim sim = sim_start("fps: 1\ngravity: [0, 0, 0]\nsolver: {substeps: %d}\nballs: "
                            "[{position: [1, 0, 0], mass: 162400}]\n" ON_A_POINT
                            "rest_length: 46, stiffness: %.17g, damping: 5000}]",
                            25 << level, 500000.0 / 45);
        double worst = 0;
        for (int t = 1; t <= 75; ++t) {
            sim_run(&sim, 1);
            double exact =
                45 * (1 - exp(-decay * t) * (cos(rate * t) + decay / rate * sin(rate * t)));
            worst = fmax(worst, fabs(sim.balls[0].position[0] - 1 - exact));
        }
        assert_close("worst error", worst, errors[level], 0.005);
        sim_end(&sim);
    }
}

/* From level, a pendulum is at the bottom after K(1/2) sqrt(L / g), pulling with 3 m g. */
static void a_rigid_spring_is_a_pendulum(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: %.17g\nballs: [{position: [1, 0, 0], mass: 2}]\n" ON_A_POINT
                        "frequency: 0}]",
                        sqrt(GRAVITY) / 1.8540746773);
    sim_run(&sim, 1);
    assert_point(sim.balls[0].position, 0, -1, 0, 0.005);
    assert_close("speed", -sim.balls[0].velocity[0], sqrt(2 * GRAVITY), 0.003);
    assert_close("tension", spring_state(&sim, 0).tension, 6 * GRAVITY, 0.01);
    sim_end(&sim);
}

static void a_rope_is_slack_until_taut_and_never_flings(void **state)
{
    (void)state;
    Sim sim =
        sim_start("balls: [{position: [0, -0.5, 0]}]\n" ON_A_POINT "rope: true, rest_length: 1}]");
    sim_run(&sim, 15);
    assert_close("fall", sim.balls[0].velocity[1], -GRAVITY / 4, 1e-4);
    sim_run(&sim, 15);
    assert_point(sim.balls[0].position, 0, -1, 0, 1e-5);
    assert_close("tension", spring_state(&sim, 0).tension, 0.17 * GRAVITY, 0.001);
    sim_end(&sim);

    sim = sim_start("gravity: [0, 0, 0]\nballs: [{position: [0, -1.05, 0]}]\n" ON_A_POINT
                    "rope: true, rest_length: 1}]");
    sim_run(&sim, 20);
    assert_true(sim.balls[0].position[1] > -1 && fabs(sim.balls[0].velocity[1]) < 0.27);
    sim_end(&sim);
}

/* Dropped from its rest length, a ball pulls with twice its weight at the most. */
static void a_spring_breaks_at_its_limit(void **state)
{
    (void)state;
    for (int breaks = 0; breaks < 2; ++breaks) {
        Sim sim = sim_start("balls: [{position: [0, -1, 0], mass: 1}]\n" ON_A_POINT
                            "stiffness: 100, break_force: %g}]",
                            (breaks ? 1.95 : 2.01) * GRAVITY);
        sim_run(&sim, 40);
        assert_int_equal(spring_state(&sim, 0).is_broken, breaks);
        assert_int_equal(sim.balls[0].position[1] < -1.5, breaks);
        sim_end(&sim);
    }
}

static void each_link_of_a_chain_bears_what_hangs_below(void **state)
{
    (void)state;
    Sim sim = sim_start("balls: [{position: [0, -1, 0], mass: 1}, {position: [0, -2, 0], mass: 2}, "
                        "{position: [0, -3, 0], mass: 3}, {position: [5, -1, 0], mass: 1}]\n"
                        "springs: [{a: {ball: 1}, b: {ball: 2}, stiffness: 3000, damping: 200}, "
                        "{a: {ball: 3}, b: {point: [5, 0, 0]}},"
                        " {a: {ball: 0}, b: {point: [0, 0, 0]}}, {a: {ball: 0}, b: {ball: 1}}]");
    sim_run(&sim, 30);
    const double masses[] = {3, 1, 6, 5};
    /* Rounding a rigid link's length to float moves its tension by 0.6% from substep to substep. */
    double means[COUNT_OF(masses)] = {0};
    for (int frame = 0; frame < 30; ++frame) {
        sim_run(&sim, 1);
        for (uint32_t s = 0; s < COUNT_OF(masses); ++s) {
            means[s] += spring_state(&sim, s).tension / 30;
        }
    }
    for (uint32_t s = 0; s < COUNT_OF(masses); ++s) {
        assert_close("tension", means[s], masses[s] * GRAVITY, 0.002);
    }
    assert_near(sim.balls[2].position[1], -3 - GRAVITY / 1000, 1e-5);
    sim_end(&sim);
}

/* Each of two ropes 20 degrees from upright bears 5.22 N, though the first alone would get 9.2. */
static void ropes_share_a_load_before_any_breaks(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "balls: [{mass: 1}]\nsprings: [{a: {ball: 0}, b: {point: [-0.34202, 0.939693, 0]}, rope: "
        "true, break_force: 7},"
        " {a: {ball: 0}, b: {point: [0.34202, 0.939693, 0]}, rope: true, break_force: 7}]");
    sim_run(&sim, 5);
    assert_close("tension", spring_state(&sim, 0).tension, 5.2198, 0.001);
    sim_end(&sim);
}

static void a_light_chain_swings_a_heavy_ball(void **state)
{
    (void)state;
    char balls[800] = "";
    char springs[800] = "{a: {point: [0, 0, 0]}, b: {ball: 0}}";
    for (int k = 1; k <= 10; ++k) {
        snprintf(balls + strlen(balls), sizeof balls - strlen(balls),
                 "{position: [%g, 0, 0], radius: 0.01, mass: %g},", 0.1 * k, k < 10 ? 0.01 : 10);
        if (k < 10) {
            snprintf(springs + strlen(springs), sizeof springs - strlen(springs),
                     ", {a: {ball: %d}, b: {ball: %d}}", k - 1, k);
        }
    }
    Sim sim = sim_start("fps: %.17g\nballs: [%s]\nsprings: [%s]", sqrt(GRAVITY) / 1.8540746773,
                        balls, springs);
    sim_run(&sim, 1);
    assert_point(sim.balls[9].position, 0, -1, 0, 0.01);
    sim_end(&sim);
}

static void a_spring_stands_on_what_its_end_rests_on(void **state)
{
    (void)state;
    const char *grounds[] = {"colliders: [{plane: {}, restitution: 0.9}]", "table: 9ft"};
    for (int i = 0; i < 4; ++i) {
        Sim sim = sim_start("%s\nballs: [{position: [0, 0.028575, 0]}, {position: [0, 0.528575, "
                            "0], mass: 20}]\nsprings: [{a: {ball: 0}, b: {ball: 1}%s}]",
                            grounds[i / 2], i % 2 ? ", stiffness: 20000, damping: 1000" : "");
        sim_run(&sim, 30);
        assert_near(sim.balls[1].position[1], 0.528575 - i % 2 * GRAVITY / 1000, 2e-5);
        assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
        sim_end(&sim);
    }
}

static void rigid_cloth_gets_the_substeps_that_its_springs_ask(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "drag: 20\ngravity: [0, 0, 0]\ncloths: [{grid: {particles: [7, 7]}, material: {springs: "
        "{structural: rigid, shear: rigid, bend: 0}},"
        " pins: [{box: [[-1, -1, -1], [-0.49, 1, 1]]}]}]\n"
        "springs: [{a: {vertex: 27}, b: {point: [1.5, 0, 0]}, stiffness: 300, rest_length: 0.1}]");
    sim_run(&sim, 10);
    assert_below("mean stretch", stretch_of(&sim).mean, 0.02);
    sim_end(&sim);
}

static void a_plucked_soft_pin_springs_back(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {particles: [2, 2]}, material: "
                        "{springs: {structural: 0, shear: 0, bend: 0}}, pins: ["
                        "{vertices: [0], frequency: 5, damping_ratio: 1}, {vertices: [0], begin: "
                        "0.02, end: 0.1, path: {hermite: {end: 0.1, x1: [0, 0.2, 0]}}}]}]");
    sim_run(&sim, 6);
    assert_near(sim.positions[0][1], 0.2, 1e-6);
    sim_run(&sim, 24);
    assert_near(sim.positions[0][1], 0, 1e-4);
    sim_end(&sim);
}

#define HANGING                                                                                    \
    "drag: 12\ncloths: [{grid: {size: [0.5, 0.5], particles: [5, 5]}, rotate: [90, 0, 0], "        \
    "material: {stretch: 20, shear: 5, bend: 0.02}"

/* The cloth weighs 0.05 kg, and is too stiff for its corners to buckle. */
static void cloth_hangs_on_springs_and_on_soft_pins(void **state)
{
    (void)state;
    Sim sim = sim_start(HANGING ", pins: [{vertices: [2], stiffness: 10}]}]");
    double top = sim.positions[2][1];
    sim_run(&sim, 90);
    assert_close("sag on a soft pin", top - sim.positions[2][1], 0.05 * GRAVITY / 10, 3e-4);
    sim_end(&sim);

    sim = sim_start(HANGING "}]\nballs: [{position: [0, -0.6, 0], mass: 0.02}]\n"
                            "springs: [{a: {vertex: 2}, b: {point: [0, 1, 0]}, stiffness: 10, "
                            "damping: 0.5}, {a: {vertex: 22}, b: {ball: 0}, rope: true}]");
    sim_run(&sim, 90);
    assert_close("sag on a spring", top - sim.positions[2][1], 0.07 * GRAVITY / 10, 3e-4);
    sim_end(&sim);
}

static void a_soft_pin_trails_its_path_as_tuned(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {particles: [2, 2]}, material: "
                        "{springs: {structural: 0, shear: 0, bend: 0}},"
                        " pins: [{vertices: [3], frequency: 2, damping_ratio: 1, path: {keys: "
                        "[{time: 0, position: [0, 1, 0]}]}}]}]");
    assert_near(sim.positions[3][1], 0, 0);
    sim_run(&sim, 15);
    assert_close("distance", sim.positions[3][1], 1 - (1 + M_PI) * exp(-M_PI), 0.005);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(one_step_gives_cattos_impulse),
        scratch_test(a_ball_swings_as_tuned_whatever_its_mass),
        scratch_test(the_stepped_spring_converges_to_the_exact_one),
        scratch_test(a_rigid_spring_is_a_pendulum),
        scratch_test(a_rope_is_slack_until_taut_and_never_flings),
        scratch_test(a_spring_breaks_at_its_limit),
        scratch_test(each_link_of_a_chain_bears_what_hangs_below),
        scratch_test(ropes_share_a_load_before_any_breaks),
        scratch_test(a_light_chain_swings_a_heavy_ball),
        scratch_test(a_spring_stands_on_what_its_end_rests_on),
        scratch_test(rigid_cloth_gets_the_substeps_that_its_springs_ask),
        scratch_test(a_plucked_soft_pin_springs_back),
        scratch_test(cloth_hangs_on_springs_and_on_soft_pins),
        scratch_test(a_soft_pin_trails_its_path_as_tuned),
    };
    return run_on_each_backend(tests);
}
