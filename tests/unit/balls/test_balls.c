/* Balls against cloth, colliders and each other. */
#include "support/worlds.h"

#define RADIUS 0.028575
#define RIM                                                                                        \
    "pins: [{box: [[-1, -1, -1], [-0.5, 1, 1]]}, {box: [[0.5, -1, -1], [1, 1, 1]]},"               \
    " {box: [[-1, -1, -1], [1, 1, -0.5]]}, {box: [[-1, -1, 0.5], [1, 1, 1]]}]"

/* The cloth weighs 0.2 kg. */
static void a_ball_thrown_into_free_cloth_keeps_momentum(void **state)
{
    (void)state;
    const double velocity[] = {1, -3, 0.5};
    const double masses[] = {0.17, 0.002, 5};
    for (size_t i = 0; i < COUNT_OF(masses); ++i) {
        Sim sim =
            sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {particles: [33, 33]}}]\n"
                      "balls: [{position: [0, 0.2, 0], velocity: [1, -3, 0.5], spin: [9, 0, 0],"
                      " radius: 0.08, mass: %g}]",
                      masses[i]);
        sim_run(&sim, 40);
        assert_true(0.2 * grid_velocity(&sim, 33, 1) < -0.002);
        double lost = 0;
        for (int axis = 0; axis < 3; ++axis) {
            lost = hypot(lost, 0.2 * grid_velocity(&sim, 33, axis) +
                                   masses[i] * (sim.balls[0].velocity[axis] - velocity[axis]));
        }
        /* docs/validation.md: under 1e-5. */
        assert_below("fraction of momentum lost", lost / (masses[i] * sqrt(10.25)), 1e-5);
        sim_end(&sim);
    }
}

static void a_ball_smaller_than_a_cell_is_caught(void **state)
{
    (void)state;
    const double speeds[] = {1, 20};
    for (size_t i = 0; i < COUNT_OF(speeds); ++i) {
        Sim sim = sim_start("drag: 5\ncloths: [{grid: {particles: [9, 9]}, " RIM ","
                            " material: {springs: {structural: 2000, shear: 200}}}]\n"
                            "balls: [{position: [0.04, 0.1, 0.07], velocity: [0, %g, 0],"
                            " radius: 0.01, mass: 0.005}]",
                            -speeds[i]);
        for (int frame = 0; frame < 30; ++frame) {
            sim_run(&sim, 1);
            require(sim.balls[0].position[1] > -0.1, "it fell through in frame %d", frame);
        }
        sim_end(&sim);
    }
}

static void a_ball_rests_on_cloth_that_is_all_pinned(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {particles: [4, 4]}, pins: [{sphere: {radius: 9}}]}]\n"
                        "balls: [{position: [0.05, 0.1, -0.1]}]");
    sim_run(&sim, 60);
    assert_near(sim.balls[0].position[1], RADIUS + 0.001, 1e-5);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    sim_end(&sim);
}

/* What the springs from the pinned rim of a 17 x 17 square bear, by Hooke's law. */
static double load_on_rim(const Sim *sim, double stiffness)
{
    double load = 0;
    for (int i = 1; i < 16; ++i) {
        const int ends[4][2] = {{i, 17}, {16 * 17 + i, -17}, {17 * i, 1}, {17 * i + 16, -1}};
        for (int side = 0; side < 4; ++side) {
            const double *a = sim->positions[ends[side][0]];
            const double *b = sim->positions[ends[side][0] + ends[side][1]];
            double length = hypot(hypot(b[0] - a[0], b[2] - a[2]), b[1] - a[1]);
            load += stiffness * (length - 1.0 / 16) * (a[1] - b[1]) / length;
        }
    }
    return load;
}

static void a_sheet_bears_a_balls_weight_and_holds_it_clear(void **state)
{
    (void)state;
    const double masses[] = {0.17, 5};
    for (size_t i = 0; i < COUNT_OF(masses); ++i) {
        /* The run is long and the sheet taut, so it is spared a search for contacts with itself. */
        Sim sim = sim_start("drag: %g\ncloths: [{grid: {particles: [17, 17]}, " RIM
                            ", self_collision: false, material:"
                            " {springs: {structural: 1000, shear: 0, bend: 0}}}]\n"
                            "balls: [{position: [0, 0.101, 0], radius: 0.1, mass: %g}]",
                            200 * masses[i], masses[i]);
        sim_run(&sim, 360);
        assert_close("load, N", load_on_rim(&sim, 1000),
                     (masses[i] + 0.2 * 15 * 15 / 256) * GRAVITY, 0.01);
        double nearest = HUGE_VAL;
        for (uint32_t v = 0; v < sim.count; ++v) {
            const double *p = sim.positions[v];
            const double *center = sim.balls[0].position;
            nearest =
                fmin(nearest, hypot(hypot(p[0] - center[0], p[2] - center[2]), p[1] - center[1]));
        }
        assert_true(nearest > 0.1005);
        sim_end(&sim);
    }
}

static void rigid_springs_hold_a_ball_or_warn_of_fixed_substeps(void **state)
{
    (void)state;
    const char *scene = "drag: 2\ncloths: [{grid: {particles: [65, 65]}, " RIM ","
                        " material: {springs: {structural: rigid, shear: rigid, bend: 0}}}]";
    Sim sim = sim_start("%s\nballs: [{position: [0.01, 0.1, 0.02]}]", scene);
    assert_null(baize_world_warning(sim.world, 0));
    for (int frame = 0; frame < 60; ++frame) {
        sim_run(&sim, 1);
        require(sim.balls[0].position[1] > -0.3, "it fell through in frame %d", frame);
    }
    sim_end(&sim);
    const char *threats[] = {"radius: 0.1, mass: 5", "velocity: [0, -6, 0]"};
    for (size_t i = 0; i < COUNT_OF(threats); ++i) {
        sim = sim_start("%s\nballs: [{position: [0, 0.2, 0], %s}]", scene, threats[i]);
        for (int frame = 0; frame < 15; ++frame) {
            sim_run(&sim, 1);
            assert_true(stretch_of(&sim).max < 0.35 && sim.balls[0].position[1] > -0.3);
        }
        sim_end(&sim);
        sim = sim_start("%s\nballs: [{}, {position: [0, 0.2, 0], %s}]\nsolver: {substeps: 20}",
                        scene, threats[i]);
        assert_non_null(baize_world_warning(sim.world, 0));
        assert_contains(baize_world_warning(sim.world, 0), "softer than asked under ball 1");
        sim_end(&sim);
    }
}

static void a_ball_rests_and_rolls_on_cloth_on_a_floor(void **state)
{
    (void)state;
    const char *scene = "colliders: [{plane: {point: [0, -1, 0]}}, {box: {center: [0, -0.1, 0], "
                        "size: [2, 0.2, 2]}}]\n"
                        "cloths: [{grid: {size: [0.6, 0.2], particles: [19, 7]},"
                        " translate: [0, 0.005, 0], material: {thickness: 0.01}}]";
    Sim sim = sim_start("%s\nballs: [{position: [0.013, 0.1, 0.007]}]", scene);
    sim_run(&sim, 40);
    assert_near(sim.balls[0].position[1], RADIUS + 0.01, 1e-4);
    assert_near(sim.balls[0].position[0], 0.013, 1e-3);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    sim_end(&sim);
    sim = sim_start("%s\nballs: [{position: [-0.25, %.17g, 0.007], velocity: [0.5, 0, 0],"
                    " spin: [0, 0, %.17g]}]",
                    scene, RADIUS + 0.01, -0.5 / RADIUS);
    sim_run(&sim, 60);
    assert_close("speed", sim.balls[0].velocity[0], 0.5, 0.001);
    assert_near(sim.balls[0].position[1], RADIUS + 0.01, 1e-4);
    assert_near(sim.balls[0].position[2], 0.007, 1e-3);
    sim_end(&sim);
}

static void a_trampoline_adds_no_energy(void **state)
{
    (void)state;
    Sim sim =
        sim_start("cloths: [{grid: {particles: [17, 17]}, " RIM ", material: {restitution: 1}}]\n"
                  "balls: [{position: [0, 0.4, 0], radius: 0.05, restitution: 1}]");
    for (int frame = 0; frame < 120; ++frame) {
        sim_run(&sim, 1);
        require(sim.balls[0].position[1] < 0.4, "it is too high in frame %d", frame);
    }
    sim_end(&sim);
}

static void balls_bear_each_other(void **state)
{
    (void)state;
    const char *tops[] = {
        "{position: [0, 0.15, 0], radius: 0.05, mass: 1.7}",
        "{position: [0, 0.15, 0], radius: 0.05}, {position: [0, 0.25, 0], radius: 0.05},"
        " {position: [0, 0.35, 0], radius: 0.05}"};
    for (int i = 0; i < 2; ++i) {
        Sim sim = sim_start(
            "colliders: [{plane: {}}]\nballs: [{position: [0, 0.05, 0], radius: 0.05}, %s]",
            tops[i]);
        sim_run(&sim, 120);
        const BaizeBallState *top = &sim.balls[1 + 2 * i];
        assert_near(top->position[1], 0.15 + 0.2 * i, 1e-5);
        assert_int_equal(top->motion, BAIZE_BALL_REST);
        sim_end(&sim);
    }
}

static void a_bowling_ball_dropped_on_a_pool_ball_stays_on_top(void **state)
{
    (void)state;
    Sim sim = sim_start("colliders: [{plane: {}}]\nballs: [{position: [0, %g, 0]}, {position: [0, "
                        "0.3, 0], radius: 0.108, mass: 7}]",
                        RADIUS);
    sim_run(&sim, 90);
    assert_near(sim.balls[1].position[1], 2 * RADIUS + 0.108, 2e-4);
    sim_end(&sim);
}

/* However it slows, friction leaves a stunned ball with 5/7 of its speed. */
static void a_ball_grips_cloth_that_a_floor_holds(void **state)
{
    (void)state;
    Sim sim = sim_start("colliders: [{plane: {}}]\ncloths: [{grid: {size: [0.4, 0.2], particles: "
                        "[17, 9]}, translate: [0, 0.001, 0]}]\n"
                        "balls: [{position: [-0.1, %g, 0.004], velocity: [1, 0, 0]}]",
                        RADIUS + 0.002);
    sim_run(&sim, 12);
    assert_close("speed", sim.balls[0].velocity[0], 5.0 / 7, 1e-4);
    assert_close("roll", -RADIUS * sim.balls[0].spin[2], 5.0 / 7, 1e-4);
    sim_end(&sim);
}

static void a_dropped_ball_rises_to_e_squared_of_its_height(void **state)
{
    (void)state;
    Sim sim =
        sim_start("fps: 600\nsolver: {substeps: 10}\ncolliders: [{plane: {}, restitution: 0.8}]\n"
                  "balls: [{position: [0, %.17g, 0]}]",
                  1 + RADIUS);
    sim_run(&sim, 300);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_AIRBORNE);
    while (sim.balls[0].velocity[1] > 0) {
        sim_run(&sim, 1);
    }
    /* docs/validation.md: +0.002%. */
    assert_close("height, m", sim.balls[0].position[1] - RADIUS, 0.64, 5e-5);
    sim_run(&sim, 2400);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    sim_end(&sim);
}

/* It slides for 2 v / (7 mu g), over 12 v^2 / (49 mu g), and then rolls at 5 v / 7. */
static void a_sliding_ball_starts_to_roll(void **state)
{
    (void)state;
    Sim sim = sim_start("colliders: [{plane: {}, friction: 0.2}]\n"
                        "balls: [{position: [0, %.17g, 0], velocity: [2, 0, 0]}]",
                        RADIUS);
    sim_run(&sim, 17);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_SLIDING);
    sim_run(&sim, 13);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_ROLLING);
    assert_close("speed", sim.balls[0].velocity[0], 10.0 / 7, 1e-4);
    assert_close("spin", sim.balls[0].spin[2], -10.0 / 7 / RADIUS, 1e-4);
    double rolling = 0.5 - 0.291248;
    assert_close("distance", sim.balls[0].position[0], 0.499282 + rolling * 10 / 7, 0.001);
    double turn = -10.0 / 7 / RADIUS * (0.291248 / 2 + rolling);
    assert_near(sim.balls[0].orientation[2], sin(turn / 2), 0.02);
    assert_near(sim.balls[0].orientation[3], cos(turn / 2), 0.02);
    sim_end(&sim);
}

static void balls_collide_with_restitution_at_the_right_angle(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\nballs: [{velocity: [1, 0, 0], restitution: 0.8},"
                        " {position: [0.1, 0, 0]}]");
    sim_run(&sim, 10);
    assert_near(sim.balls[0].velocity[0], 0.1, 1e-5);
    assert_near(sim.balls[1].velocity[0], 0.9, 1e-5);
    sim_end(&sim);
    /* Half a ball off centre sends the other away at 30 degrees, also at 1 cm a substep. */
    sim = sim_start("gravity: [0, 0, 0]\nballs: [{velocity: [12, 0, 0], friction: 0},"
                    " {position: [0.5, 0, %.17g]}]",
                    RADIUS);
    sim_run(&sim, 10);
    assert_close("cut, degrees",
                 atan2(sim.balls[1].velocity[2], sim.balls[1].velocity[0]) * 180 / M_PI, 30, 1e-5);
    sim_end(&sim);
}

static void a_distant_ball_changes_no_bit_of_the_cloth(void **state)
{
    (void)state;
    /* With self-collision, `auto` gives a scene with a ball other substeps, so they are fixed. */
    const char *cloth =
        "solver: {substeps: 60}\ncloths: [{grid: {particles: [9, 9]}, pins: [{vertices: [0]}]}]";
    Sim alone = sim_start("%s", cloth);
    Sim sim = sim_start("%s\nballs: [{position: [100, 0, 0], velocity: [0, 5, 0]}]", cloth);
    sim_run(&alone, 30);
    sim_run(&sim, 30);
    assert_memory_equal(sim.positions, alone.positions, sim.count * sizeof *sim.positions);
    sim_end(&alone);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_ball_thrown_into_free_cloth_keeps_momentum),
        scratch_test(a_ball_smaller_than_a_cell_is_caught),
        scratch_test(a_ball_rests_on_cloth_that_is_all_pinned),
        scratch_test(a_sheet_bears_a_balls_weight_and_holds_it_clear),
        scratch_test(rigid_springs_hold_a_ball_or_warn_of_fixed_substeps),
        scratch_test(a_ball_rests_and_rolls_on_cloth_on_a_floor),
        scratch_test(a_trampoline_adds_no_energy),
        scratch_test(balls_bear_each_other),
        scratch_test(a_bowling_ball_dropped_on_a_pool_ball_stays_on_top),
        scratch_test(a_ball_grips_cloth_that_a_floor_holds),
        scratch_test(a_dropped_ball_rises_to_e_squared_of_its_height),
        scratch_test(a_sliding_ball_starts_to_roll),
        scratch_test(balls_collide_with_restitution_at_the_right_angle),
        scratch_test(a_distant_ball_changes_no_bit_of_the_cloth),
    };
    return run_on_each_backend(tests);
}
