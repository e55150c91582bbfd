/* Balls on cloth: contact adds no energy, lets none through, and costs little for many. */
#include <time.h>

#include "support/worlds.h"

#define RADIUS 0.028575
#define RIM                                                                                        \
    "pins: [{box: [[-1, -1, -1], [-0.249, 1, 1]]}, {box: [[0.249, -1, -1], [1, 1, 1]]},"           \
    " {box: [[-1, -1, -1], [1, 1, -0.249]]}, {box: [[-1, -1, 0.249], [1, 1, 1]]}]"

/* For each kilogram. */
static double ball_energy(const BaizeBallState *ball, double radius, double gravity)
{
    return length_squared(ball->velocity) / 2 + radius * radius * length_squared(ball->spin) / 5 +
           gravity * (ball->position[1] - radius);
}

/* The cloth starts at rest, so it has no energy to give. */
static void a_ball_gains_no_energy_at_the_rim_of_cloth_on_a_floor(void **state)
{
    (void)state;
    write_square("square.obj", 7, 0.3);
    const struct {
        double speed, mass, thickness, friction;
    } cases[] = {{0.1, 0.17, 0.002, 0.5}, {0.05, 5, 0.005, 0.5}, {0.1, 0.005, 0.0003, 0.5},
                 {0.3, 5, 0.005, 0.5},    {0.2, 1, 0.005, 0.2},  {0.2, 5, 0.002, 0},
                 {2, 5, 0.002, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        double speed = cases[i].speed;
        Sim sim = sim_start(
            "colliders: [{plane: {}, friction: %g}]\ncloths: [{%s, translate: [0.07, %g, 0],"
            " material: {preset: cotton, thickness: %g}}]\nballs: [{position: [-0.02, %g, 0.003],"
            " velocity: [%g, 0, 0], spin: [0, 0, %.17g], mass: %g}]",
            cases[i].friction,
            i % 2 ? "mesh: square.obj, scale: 0.14"
                  : "grid: {size: [0.14, 0.14], particles: [8, 8]}",
            cases[i].thickness / 2, cases[i].thickness, RADIUS, speed, -speed / RADIUS,
            cases[i].mass);
        double start = ball_energy(sim.balls, RADIUS, GRAVITY);
        for (int frame = 0; frame < 20; ++frame) {
            sim_run(&sim, 1);
            double ratio = ball_energy(sim.balls, RADIUS, GRAVITY) / start;
            require(ratio < 1.002, "case %zu has %g times its energy in frame %d", i, ratio, frame);
        }
        require(ball_energy(sim.balls, RADIUS, GRAVITY) < 0.9999 * start, "case %zu met nothing",
                i);
        sim_end(&sim);
    }
}

/* The cloth is 0.3 m square, with 13 x 13 particles and 0.2 kg a square metre. */
static void a_ball_and_free_cloth_keep_momentum_and_gain_no_energy(void **state)
{
    (void)state;
    const struct {
        double mass, radius, speed, thickness, friction;
    } cases[] = {{0.002, 0.005, 10, 0.0003, 0.2},
                 {0.02, 0.03, 3, 0.005, 0},
                 {0.17, 0.03, 10, 0.002, 1},
                 {5, 0.06, 10, 0.002, 0.2}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const double mass = cases[i].mass;
        const double velocity[3] = {0.6 * cases[i].speed, -0.8 * cases[i].speed, 0};
        Sim sim = sim_start(
            "gravity: [0, 0, 0]\ncloths: [{grid: {size: [0.3, 0.3], particles: [13, 13]}, material:"
            " {preset: cotton, density: 0.2, thickness: %g}}]\nballs: [{position: [-0.05, 0.07, "
            "0.01], velocity: [%.17g, %.17g, 0], mass: %g, radius: %g, friction: %g}]",
            cases[i].thickness, velocity[0], velocity[1], mass, cases[i].radius, cases[i].friction);
        for (int frame = 0; frame < 8; ++frame) {
            sim_run(&sim, 1);
            double energy = mass * ball_energy(sim.balls, cases[i].radius, 0);
            double gained[3];
            for (int axis = 0; axis < 3; ++axis) {
                gained[axis] = mass * (sim.balls->velocity[axis] - velocity[axis]);
                for (int v = 0; v < 13 * 13; ++v) {
                    double momentum =
                        grid_mass_fraction(v, 13, 13) * 0.2 * 0.3 * 0.3 * sim.velocities[v][axis];
                    gained[axis] += momentum;
                    energy += momentum * sim.velocities[v][axis] / 2;
                }
            }
            require(energy < (1 + 1e-6) * mass * length_squared(velocity) / 2,
                    "case %zu gains energy", i);
            require(sqrt(length_squared(gained)) < 1e-3 * mass * cases[i].speed,
                    "case %zu gains momentum", i);
        }
        assert_true(mean_position(&sim, 1) < -0.005);
        sim_end(&sim);
    }
}

static void an_overlap_is_undone_without_speed(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {particles: [4, 4]}, pins: [{sphere: "
                        "{radius: 9}}]}]\nballs: [{position: [0.05, 0.01, -0.1]}]");
    sim_run(&sim, 10);
    assert_point(sim.balls->position, 0.05, RADIUS + 0.001, -0.1, 1e-5);
    assert_point(sim.balls->velocity, 0, 0, 0, 1e-6);
    sim_end(&sim);
}

/* The sheet is held all round and cannot tear, so some of it stays below the ball's centre. */
static void a_heavy_ball_does_not_get_through(void **state)
{
    (void)state;
    const struct {
        const char *fabric;
        int particles;
        double radius, friction;
        const char *substeps;
    } cases[] = {{"knit", 17, 0.05, 0.2, "auto"},  {"knit", 9, 0.02, 0, "auto"},
                 {"denim", 13, 0.06, 0.2, "auto"}, {"cotton", 17, 0.02, 0.2, "400"},
                 {"denim", 9, 0.015, 0, "400"},    {"cotton", 9, 0.005, 0.2, "400"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        int n = cases[i].particles;
        Sim sim =
            sim_start("solver: {substeps: %s}\ncloths: [{grid: {size: [0.5, 0.5], particles:"
                      " [%d, %d]}, material: %s, " RIM "}]\nballs: [{position: [0.01, 0.06,"
                      " 0.02], velocity: [0, -10, 0], mass: 5, radius: %g, friction: %g}]",
                      cases[i].substeps, n, n, cases[i].fabric, cases[i].radius, cases[i].friction);
        for (int frame = 0; frame < 12; ++frame) {
            sim_run(&sim, 1);
            double lowest = 0;
            for (uint32_t v = 0; v < sim.count; ++v) {
                lowest = fmin(lowest, sim.positions[v][1]);
            }
            require(lowest < sim.balls->position[1], "case %zu is through in frame %d", i, frame);
        }
        sim_end(&sim);
    }
}

/* Marbles of three sizes, n x n of them 4 cm apart, falling on a sheet with 2 cm cells. */
static BaizeWorld *marbles_over_cloth(int n, double height, BaizeWorldDef def)
{
    char yaml[256];
    snprintf(yaml, sizeof yaml,
             "colliders: [{plane: {}}]\ncloths: [{grid: {size: [%g, %g], particles: [%d, %d]},"
             " translate: [0, 0.001, 0], material: cotton}]",
             0.04 * n, 0.04 * n, 2 * n + 1, 2 * n + 1);
    BaizeScene *scene = scene_from(yaml);
    for (int k = 0; k < n * n; ++k) {
        BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
        int row = k / n;
        ball.radius = 0.004 * (1 << k % 3);
        ball.mass = 0.003;
        ball.position[0] = 0.04 * (k % n - 0.5 * (n - 1)) + 1e-3 * (k % 7);
        ball.position[1] = height + ball.radius;
        ball.position[2] = 0.04 * (row - 0.5 * (n - 1)) + 1e-3 * (k % 5);
        assert_succeeds(baize_scene_add_ball(scene, &ball, &error));
    }
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(scene, &def, &world, &error));
    baize_scene_destroy(scene);
    return world;
}

/* In seconds of the processor. */
static double time_frames(BaizeWorld *world, int frames)
{
    clock_t start = clock();
    for (int frame = 0; frame < frames; ++frame) {
        assert_succeeds(baize_world_step(world, &error));
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void each_of_many_balls_lands_on_the_cloth(void **state)
{
    (void)state;
    BaizeWorld *worlds[] = {marbles_over_cloth(8, 0.03, backend_under_test),
                            marbles_over_cloth(8, 0.03, on_cpu(2, NULL))};
    time_frames(worlds[0], 8);
    time_frames(worlds[1], 8);
    BaizeBallState balls[64];
    assert_succeeds(baize_world_read_balls(worlds[0], balls, 64, &error));
    for (int k = 0; k < 64; ++k) {
        assert_near(balls[k].position[1], 0.002 + 0.004 * (1 << k % 3), 1e-5);
    }
    require(backend_under_test.backend == BAIZE_BACKEND_REFERENCE ||
                hash_of(worlds[0]) == hash_of(worlds[1]),
            "it ends with other bits than on two threads");
    world_end(worlds[0]);
    baize_world_destroy(worlds[1]);
}

/* With 25 times the particles and the balls, going through all pairs would cost 625 times as much.
 */
static void the_cost_of_balls_on_cloth_is_linear(void **state)
{
    (void)state;
    if (backend_under_test.backend != BAIZE_BACKEND_CPU) {
        skip();
    }
    double seconds[2];
    for (int i = 0; i < 2; ++i) {
        BaizeWorld *world = marbles_over_cloth(i == 0 ? 8 : 40, 0.002, backend_under_test);
        seconds[i] = time_frames(world, i == 0 ? 25 : 1);
        baize_world_destroy(world);
    }
    assert_below("cost of a ball among 1,600, against one among 64", seconds[1] / seconds[0], 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_ball_gains_no_energy_at_the_rim_of_cloth_on_a_floor),
        scratch_test(a_ball_and_free_cloth_keep_momentum_and_gain_no_energy),
        scratch_test(an_overlap_is_undone_without_speed),
        scratch_test(a_heavy_ball_does_not_get_through),
        scratch_test(each_of_many_balls_lands_on_the_cloth),
        scratch_test(the_cost_of_balls_on_cloth_is_linear),
    };
    return run_on_each_backend(tests);
}
