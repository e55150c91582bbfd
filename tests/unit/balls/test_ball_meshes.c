/* Balls on mesh colliders: no inner edge deflects one, and none gets through. */
#include "support/worlds.h"

#define RADIUS 0.028575

/* A wall round the y axis, from y = -1 to 1 with a floor and a lid. With 4 sides it is a box. */
static void write_drum(const char *path, int sides, double radius)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "cannot create %s", path);
    for (int v = 0; v < 2 * sides; ++v) {
        double angle = 2 * M_PI * (v % sides) / sides;
        fprintf(file, "v %.17g %d %.17g\n", radius * cos(angle), v < sides ? -1 : 1,
                radius * sin(angle));
    }
    for (int v = 1; v <= sides; ++v) {
        fprintf(file, "f %d %d %d %d\n", v, v + sides, v % sides + 1 + sides, v % sides + 1);
    }
    for (int v = 2; v < sides; ++v) {
        fprintf(file, "f 1 %d %d\nf %d %d %d\n", v, v + 1, sides + 1, sides + v + 1, sides + v);
    }
    assert_int_equal(fclose(file), 0);
}

static void assert_balls_in_drum(const Sim *sim, int sides, double radius)
{
    for (uint32_t b = 0; b < baize_world_info(sim->world)->ball_count; ++b) {
        const double *p = sim->balls[b].position;
        double out = fabs(p[1]) - 1;
        for (int side = 0; side < sides; ++side) {
            double angle = M_PI * (2 * side + 1) / sides;
            out = fmax(out, p[0] * cos(angle) + p[2] * sin(angle) - radius * cos(M_PI / sides));
        }
        require(out < 0, "ball %u is %g m out of %d sides", b, out, sides);
    }
}

/* A level floor bears its weight and does nothing else. The last two are a pair of meshes that
 * abut, and cloth. */
static void a_ball_rolls_straight_over_a_flat_floor(void **state)
{
    (void)state;
    write_square("coarse.obj", 7, 0.3);
    write_square("fine.obj", 61, 0.3);
    const char *const floors[] = {
        "colliders: [{mesh: coarse.obj, restitution: 0.9}]",
        "colliders: [{mesh: fine.obj, restitution: 0.9}]",
        "colliders: [{mesh: coarse.obj, translate: [-0.8, 0, 0], restitution: 0.9},"
        " {mesh: coarse.obj, translate: [0.2, 0, 0.03], restitution: 0.9}]",
        "colliders: [{plane: {point: [0, -0.002, 0]}}]\npreroll: 0.02\n"
        "cloths: [{grid: {particles: [21, 21]}, translate: [0, -0.001, 0], material: cotton}]"};
    const double speeds[] = {3, 17, 45};
    for (size_t i = 0; i < COUNT_OF(floors) * COUNT_OF(speeds); ++i) {
        double speed = speeds[i % COUNT_OF(speeds)];
        Sim sim = sim_start("%s\nballs: [{position: [-0.45, %g, 0], velocity: [%g, 0, 0],"
                            " spin: [0, 0, %.17g]}]",
                            floors[i / COUNT_OF(speeds)], RADIUS, speed, -speed / RADIUS);
        int frames = (int)fmin(0.9 * 60 / speed, 6);
        sim_run(&sim, frames);
        assert_point(sim.balls->position, speed * frames / 60 - 0.45, RADIUS, 0, 2e-5);
        assert_point(sim.balls->velocity, speed, 0, 0, 1e-3);
        sim_end(&sim);
    }
}

/* As from a plane: with no friction, only the speed across it changes. */
static void a_glancing_ball_is_mirrored_by_a_flat_mesh(void **state)
{
    (void)state;
    write_square("fine.obj", 61, 0.3);
    const double velocities[][2] = {{5, 3}, {40, 4}, {60, 60}, {300, 50}};
    for (size_t i = 0; i < COUNT_OF(velocities); ++i) {
        const double *v = velocities[i];
        Sim sim = sim_start("gravity: [0, 0, 0]\ncolliders: [{mesh: fine.obj, restitution: 0.5}]\n"
                            "balls: [{position: [-0.3, 0.05, 0.01], velocity: [%g, %g, 0],"
                            " friction: 0}]",
                            v[0], -v[1]);
        sim_run(&sim, 1);
        assert_point(sim.balls->velocity, v[0], 0.5 * v[1], 0, 0.002 * v[0]);
        sim_end(&sim);
    }
}

static void a_ball_that_just_misses_a_convex_mesh_flies_on(void **state)
{
    (void)state;
    write_drum("drum.obj", 48, 0.2);
    const double speeds[] = {12, 50, 400};
    for (size_t i = 0; i < COUNT_OF(speeds); ++i) {
        Sim sim = sim_start("gravity: [0, 0, 0]\ncolliders: [{mesh: drum.obj}]\n"
                            "balls: [{position: [-0.13, 0, %g], velocity: [%g, 0, 0]}]",
                            0.2 + RADIUS + 1e-4, speeds[i]);
        sim_run(&sim, 1);
        assert_point(sim.balls->velocity, speeds[i], 0, 0, 1e-4);
        sim_end(&sim);
    }
}

/* They cover many radii in a substep, go into corners, and knock each other at the walls. */
static void no_ball_gets_out_of_a_closed_mesh(void **state)
{
    (void)state;
    const int sides[] = {3, 4, 24};
    const double speeds[] = {20, 150};
    for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(speeds); ++i) {
        int count = sides[i / 2];
        double v = speeds[i % 2];
        write_drum("drum.obj", count, 0.3);
        Sim sim = sim_start("colliders: [{mesh: drum.obj, restitution: 0.9, friction: 0}]\n"
                            "balls: [{position: [0, -0.98, 0], radius: 0.01, mass: 0.01},"
                            " {position: [0, -0.5, 0.001], velocity: [0, %g, 0], mass: 2},"
                            " {position: [0, 0.8, 0], velocity: [%g, %g, 0.1], radius: 0.01},"
                            " {position: [0, 0.3, 0], velocity: [%g, 3, %g]}]",
                            -v, v, v * 0.65, v, v / 50);
        for (int frame = 0; frame < 15; ++frame) {
            sim_run(&sim, 1);
            assert_balls_in_drum(&sim, count, 0.3);
        }
        sim_end(&sim);
    }
}

static void balls_rest_in_a_groove_and_on_each_other(void **state)
{
    (void)state;
    write_text("groove.obj", "v -0.2 1 -1\nv -0.2 1 1\nv 0 0 -1\nv 0 0 1\nv 0.2 1 -1\nv 0.2 1 1\n"
                             "f 1 2 4 3\nf 3 4 6 5\n");
    double height = RADIUS * hypot(1, 0.2) / 0.2;
    Sim sim = sim_start("colliders: [{mesh: groove.obj}]\nballs: [{position: [0, %g, 0.1]}]",
                        height + 0.01);
    sim_run(&sim, 40);
    assert_point(sim.balls->position, 0, height, 0.1, 1e-3);
    assert_int_equal(sim.balls->motion, BAIZE_BALL_REST);
    sim_end(&sim);

    write_square("floor.obj", 7, 0.3);
    sim =
        sim_start("colliders: [{mesh: floor.obj}]\nballs: [{position: [0, 0.05, 0], radius: 0.05},"
                  " {position: [0, 0.15, 0], radius: 0.05, mass: 1.7}]");
    sim_run(&sim, 30);
    assert_near(sim.balls[1].position[1], 0.15, 5e-4);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    assert_int_equal(sim.balls[1].motion, BAIZE_BALL_REST);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_ball_rolls_straight_over_a_flat_floor),
        scratch_test(a_glancing_ball_is_mirrored_by_a_flat_mesh),
        scratch_test(a_ball_that_just_misses_a_convex_mesh_flies_on),
        scratch_test(no_ball_gets_out_of_a_closed_mesh),
        scratch_test(balls_rest_in_a_groove_and_on_each_other),
    };
    return run_on_each_backend(tests);
}
