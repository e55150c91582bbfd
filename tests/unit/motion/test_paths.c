/* Pins, colliders and balls on paths. */
#include "support/worlds.h"

#define SMALL "grid: {size: [0.2, 0.2], particles: [5, 5]}, material: {stretch: 10, shear: 2}"
/* Vertex 0 starts at the origin, and nothing holds it to the others. */
#define LOOSE                                                                                      \
    "grid: {particles: [2, 2]}, translate: [0.5, 0, 0.5], material: {springs: {structural: 0, "    \
    "shear: 0, bend: 0}}"

static void sofas_example_is_followed_and_left_at_speed(void **state)
{
    (void)state;
    static const double rows[][5] = {{0, 0, 0, 0, 0},
                                     {1, 0.02336, 0.36096, 0.09216, 0.64576},
                                     {2.5, 0.78125, 1.171875, 1.125, 0.0625},
                                     {4, 3.52256, 0.09216, 2.21184, -1.14176},
                                     {5, 5, 0, 0, 2}};
    const char *path = "{hermite: {begin: 0, end: 5, dx0: [0, 10, 0], x1: [5, 0, 0], dx1: [0, 5, "
                       "0], sx0: [1, 0], sx1: [0, 2]}, mode: absolute, outside: free}";
    Sim sim = sim_start("fps: 2\nsolver: {substeps: 100}\ncloths: [{" LOOSE
                        ", pins: [{vertices: [1, 2], path: %s}]}]\n"
                        "balls: [{position: [3, 3, 3], radius: 0.001, path: %s}]",
                        path, path);
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        sim_run(&sim, (int)(2 * rows[i][0]) - (int)baize_world_info(sim.world)->frame);
        for (int axis = 0; axis < 2; ++axis) {
            const double misses[] = {sim.positions[1][axis] - rows[i][1 + axis],
                                     sim.positions[2][axis] - rows[i][1 + axis],
                                     sim.balls[0].position[axis] - rows[i][1 + axis],
                                     sim.velocities[1][axis] - rows[i][3 + axis],
                                     sim.balls[0].velocity[axis] - rows[i][3 + axis]};
            for (size_t k = 0; k < COUNT_OF(misses); ++k) {
                worst = fmax(worst, fabs(misses[k]));
            }
        }
    }
    /* docs/validation.md: 1e-6, a few roundings of a float. */
    assert_below("distance from SOFA's table", worst, 2e-6);
    sim_end(&sim);

    sim = sim_start("fps: 2\ncloths: [{" LOOSE
                    ", pins: [{vertices: [0], path: {hermite: {begin: 0.5, end: 1, x1: [1, 0, 0], "
                    "dx1: [2, 1, 0], sx1: [0, 1]}, mode: absolute, outside: free}}]}]");
    assert_succeeds(baize_world_substep(sim.world, &error));
    sim_read(&sim);
    assert_true(sim.positions[0][1] < 0); /* It is free before its time too. */
    sim_run(&sim, 3);
    /* A first substep falls as far as a whole one, which is g h t / 2 in all. */
    assert_point(sim.positions[0], 3, 1 - GRAVITY / 8, 0, 1e-4 + GRAVITY / 1200 / 4);
    assert_velocity(&sim, 0, 4, 2 - GRAVITY / 2, 0, 1e-3);
    sim_end(&sim);
}

static void a_pin_is_on_its_path_in_every_frame_at_ten_metres_a_second(void **state)
{
    (void)state;
    write_square("square.obj", 5, 0.2);
    const char *cloths[] = {
        SMALL, "mesh: square.obj, scale: 0.2, material: {stretch: 10, shear: 2}",
        "grid: {size: [0.2, 0.2], particles: [5, 5]}, tethers: true, material: {springs: "
        "{structural: rigid}}",
        "mesh: square.obj, scale: 0.2, material: {stretch: 10, shear: 2, max_stretch: 0.02}"};
    double worst = 0;
    for (size_t c = 0; c < COUNT_OF(cloths); ++c) {
        Sim sim = sim_start("drag: 1\ncloths: [{%s, translate: [100.1, 0, 0.1], pins: [{vertices: "
                            "[0, 4], path: {hermite: {end: 0.3, x1: [0, 0, -2], sx0: [0, 0], dx0: "
                            "[0, 0, -2], dx1: [0, 0, -2]}}}]}]",
                            cloths[c]);
        for (int frame = 1; frame <= 18; ++frame) {
            sim_run(&sim, 1);
            double u = frame / 18.0;
            worst = fmax(worst, fabs(sim.positions[4][2] + 2 * u * u * (3 - 2 * u)) +
                                    fabs(sim.positions[4][0] - 100.2));
            assert_velocity(&sim, 0, 0, 0, -40 * u * (1 - u), 1e-5);
            assert_true(frame != 9 || sim.positions[22][2] < -0.6); /* The cloth comes along. */
        }
        assert_below("stretch", stretch_of(&sim).mean, c < 2 ? 1 : 0.1);
        sim_end(&sim);
    }
    /* docs/validation.md: 5e-14 m. */
    assert_below("distance from the path", worst, 1e-13);
}

static void segments_follow_one_another_and_hold_between(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: 4\nsolver: {substeps: 7}\ncloths: [{" LOOSE
                        ", pins: [{vertices: [3], path: {hermite: ["
                        "{begin: 0.25, end: 0.75, x0: [0, 1, 0], x1: [1, 1, 0]}, {begin: 1.25, "
                        "end: 1.75, x1: [1, 3, 0]}, {end: 2.25, x1: [0, 0, 0]}]}}]}]");
    static const double offsets[][2] = {{0, 1}, {0, 1}, {0.5, 1},   {1, 1}, {1, 1}, {1, 1},
                                        {1, 2}, {1, 3}, {0.5, 1.5}, {0, 0}, {0, 0}};
    for (size_t frame = 0; frame < COUNT_OF(offsets); ++frame) {
        assert_point(sim.positions[3], 1 + offsets[frame][0], offsets[frame][1], 1, 1e-9);
        sim_run(&sim, 1);
    }
    sim_end(&sim);
}

static void keys_are_met_smoothly_and_never_overshot(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: 50\nsolver: {substeps: 2}\nballs: [{path: {mode: absolute, keys: "
                        "[{time: 0, position: [0, 0, 0]},"
                        " {time: 0.4, position: [0.4, 1, 0]}, {time: 0.5, position: [0.5, 1, 0]}, "
                        "{time: 1, position: [1, 0, 0]},"
                        " {time: 1.2, position: [1, 0, 0], velocity: [0, 0, 1]}]}}]");
    for (int frame = 1; frame <= 50; ++frame) {
        BaizeBallState before = sim.balls[0];
        sim_run(&sim, 1);
        const BaizeBallState *ball = sim.balls;
        assert_true(ball->position[1] > -1e-9 && ball->position[1] < 1 + 1e-9 &&
                    ball->position[0] > before.position[0]);
        for (int axis = 0; axis < 2; ++axis) { /* by the trapezium rule */
            assert_near(ball->position[axis] - before.position[axis],
                        (ball->velocity[axis] + before.velocity[axis]) / 100, 2e-4);
        }
        if (frame >= 20 && frame <= 25) { /* Keys in a line at an even speed make one. */
            assert_point(ball->position, frame / 50.0, 1, 0, 1e-9);
        }
    }
    sim_run(&sim, 10);
    assert_point(sim.balls[0].velocity, 0, 0, 1, 1e-6);
    sim_end(&sim);
}

static void a_group_turns_about_its_pivot_many_times(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: 8\nsolver: {substeps: 3}\ncloths: [{" LOOSE
                        ", pins: [{vertices: [1, 3], path: {pivot: [0, 0, 0], turn: ["
                        "{axis: [0, 0, 2], angle: 3690, end: 2, ease: false}, {axis: [1, 0, 0], "
                        "angle: 90, end: 3}]}}]}]");
    for (int frame = 1; frame < 16; ++frame) {
        sim_run(&sim, 1);
        double rate = 3690 * M_PI / 360;
        double angle = rate * frame / 8;
        assert_point(sim.positions[3], cos(angle), sin(angle), 1, 1e-6);
        assert_velocity(&sim, 3, -rate * sin(angle), rate * cos(angle), 0, 5e-5);
    }
    sim_run(&sim, 10);
    assert_point(sim.positions[1], 0, 0, 1, 1e-6);
    assert_point(sim.positions[3], 0, -1, 1, 1e-6);
    sim_end(&sim);
}

static void keyed_orientations_are_met_with_the_true_velocity(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: 100\nsolver: {substeps: 1}\ncloths: [{" LOOSE
                        ", pins: [{vertices: [1, 2], path: {pivot: [0, 0, 0], keys: ["
                        "{time: 0, rotate: [0, 0, 0]}, {time: 0.5, rotate: [0, 0, 450]}, {time: 1, "
                        "rotate: [90, 0, 180]}, {time: 1.5, rotate: [90, 90, 180]}]}}]}]");
    for (int frame = 1; frame <= 150; ++frame) {
        double before[3];
        float speed[3];
        memcpy(before, sim.positions[2], sizeof before);
        memcpy(speed, sim.velocities[2], sizeof speed);
        sim_run(&sim, 1);
        for (int axis = 0; axis < 3; ++axis) {
            assert_near(sim.positions[2][axis] - before[axis],
                        (sim.velocities[2][axis] + speed[axis]) / 200, 5e-5);
        }
        if (frame == 50 || frame == 100) {
            assert_point(sim.positions[1], frame == 50 ? 0 : -1, frame == 50, 0, 1e-6);
            assert_point(sim.positions[2], 0, frame == 100, frame == 50, 1e-6);
        }
    }
    assert_point(sim.positions[1], 0, 0, -1, 1e-6);
    sim_end(&sim);
}

static void a_spring_path_overshoots_as_the_closed_form_says(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {substeps: 2}\ncloths: [{" LOOSE
                        ", pins: [{vertices: [0], path: {spring: {target: [1, 0, 0], frequency: 2, "
                        "damping_ratio: 0.3}}}]}]");
    double decay = 0.3 * 4 * M_PI;
    double rate = 4 * M_PI * sqrt(1 - 0.09);
    double worst = 0;
    for (int frame = 1; frame <= 90; ++frame) {
        sim_run(&sim, 1);
        double t = frame / 60.0;
        worst = fmax(worst, fabs(sim.positions[0][0] - 1 +
                                 exp(-decay * t) * (cos(rate * t) + decay / rate * sin(rate * t))));
        assert_velocity(&sim, 0, 16 * M_PI * M_PI / rate * exp(-decay * t) * sin(rate * t), 0, 0,
                        1e-5);
    }
    assert_below("distance from the closed form", worst, 1e-11);
    sim_end(&sim);
}

#define ON_A_BOX                                                                                   \
    "cloths: [{" SMALL ", translate: [%g, 0.001, 0]}]\ncolliders: [{box: {center: [0, -0.05, 0], " \
    "size: [4, 0.1, 4]}, path: %s}]"

/* Friction can give the cloth mu g = 4.9 m/s^2. */
static void a_collider_carries_cloth_until_it_slips(void **state)
{
    (void)state;
    Sim sim =
        sim_start(ON_A_BOX, 0.0,
                  "{keys: [{time: 0, position: [0, 0, 0]}, {time: 1, position: [0.5, 0.3, 0]}]}");
    sim_run(&sim, 70);
    assert_below("slip at 3 m/s^2", fabs(mean_position(&sim, 0) - 0.5), 1e-5);
    assert_near(mean_position(&sim, 1), 0.301, 1e-5);
    sim_end(&sim);

    sim = sim_start(ON_A_BOX, 0.0,
                    "{keys: [{time: 0, position: [0, 0, 0], velocity: [2, 0, 0]}, {time: 1, "
                    "position: [2, 0, 0], velocity: [2, 0, 0]}]}");
    sim_run(&sim, 45);
    /* docs/validation.md: -0.07%. */
    assert_close("slip from 2 m/s", 1.5 - mean_position(&sim, 0), 4 / GRAVITY, 0.001);
    sim_end(&sim);

    sim = sim_start(ON_A_BOX, 0.5, "{turn: {angle: 90, end: 1.5}}");
    sim_run(&sim, 95);
    assert_point(sim.positions[0], -0.1, 0.001, -0.4, 1e-4);
    sim_end(&sim);
}

static void a_fast_thin_collider_sweeps_cloth_and_balls_along(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SMALL
                        "}]\nballs: [{position: [0.4, 0, 0], restitution: 1}]\n"
                        "colliders: [{box: {center: [0, -0.1, 0], size: [1, 0.001, 1]}, "
                        "restitution: 0.5, path: {keys: ["
                        "{time: 0, position: [0, 0, 0], velocity: [0, 20, 0]}, {time: 1, position: "
                        "[0, 20, 0], velocity: [0, 20, 0]}]}}]");
    sim_run(&sim, 6);
    assert_near(mean_position(&sim, 1), 1.9015, 1e-4);
    assert_point(sim.balls[0].velocity, 0, 30, 0, 1e-3);
    sim_end(&sim);
}

static void nothing_sinks_into_a_spinning_roller_or_through_a_table_under_a_press(void **state)
{
    (void)state;
    Sim sim =
        sim_start("cloths: [{" SMALL ", translate: [0, 0.251, 0], pins: [{vertices: "
                  "[0]}]}]\nballs: [{position: [0, 0.35, 0.6], radius: 0.1}]\n"
                  "colliders: [{capsule: {a: [0, 0, -1], b: [0, 0, 1], radius: 0.25}, friction: 0, "
                  "path: {turn: {axis: [0, 0, 1], angle: 7200, end: 1, ease: false}}}]");
    sim_run(&sim, 15);
    /* Its edges rest on the roller, so this may be a little higher. */
    assert_near(hypot(sim.positions[12][0], sim.positions[12][1]), 0.253, 2.1e-3);
    assert_near(sim.balls[0].position[1], 0.35, 1e-4);
    sim_end(&sim);

    sim = sim_start("cloths: [{" SMALL ", translate: [0, 0.001, 0]}]\ncolliders: [{box: {size: [1, "
                    "0.01, 1], center: [0, -0.005, 0]}},"
                    " {box: {size: [1, 0.1, 1], center: [0, 0.06, 0]}, path: {hermite: [{end: 0.2, "
                    "x1: [0, -0.018, 0]}, {end: 0.3}]}}]");
    sim_run(&sim, 25);
    assert_near(mean_position(&sim, 1), 0.001, 1e-4);
    sim_end(&sim);
}

static void a_pivot_stays_with_what_is_taken_up_again(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "fps: 4\nsolver: {substeps: 2}\ngravity: [0, 0, 0]\nballs: [{path: {mode: absolute, "
        "outside: free, pivot: [0, 1, 0], hermite: ["
        "{end: 0.5, x0: [0, 1, 0], x1: [1, 1, 0]}, {begin: 1, end: 1.5, x1: [2, 1, 0]}]}}]");
    sim_run(&sim, 7);
    assert_point(sim.balls[0].position, 2, 0, 0, 1e-6);
    sim_end(&sim);
}

/* On a table that turns, a ball rolls round a circle at 2/7 of its rate. */
static void a_ball_circles_on_a_turntable(void **state)
{
    (void)state;
    Sim sim = sim_start("balls: [{position: [0.1, 0.028575, 0], velocity: [0.1, 0, 0], spin: "
                        "[%.17g, 0, %.17g], friction: 1}]\n"
                        "colliders: [{plane: {}, path: {turn: {angle: 630, end: 1, ease: false}}}]",
                        0.1 * 3.5 * M_PI / 0.028575, -0.1 / 0.028575);
    sim_run(&sim, 30);
    assert_point(sim.balls[0].velocity, 0, 0, -0.1, 2e-3);
    sim_end(&sim);
}

static void a_driven_ball_pushes_and_is_not_pushed(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\ncloths: [{" SMALL
        ", translate: [0, 0.3, 0], pins: [{vertices: [0, 4, 20, 24]}]}]\n"
        "balls: [{position: [0, 0.1, 0], radius: 0.04, path: {keys: [{time: 0, position: [0, 0, "
        "0], velocity: [0, 1, 0]},"
        " {time: 0.25, position: [0, 0.25, 0], velocity: [0, 1, 0]}]}},"
        " {position: [0.048, 0.2, 0], radius: 0.04, mass: 100, restitution: 0, friction: 0}]");
    sim_run(&sim, 4);
    assert_point(sim.balls[1].velocity, 0.48, 0.64, 0, 0.01);
    sim_run(&sim, 11);
    assert_point(sim.balls[0].position, 0, 0.35, 0, 1e-9);
    assert_true(sim.positions[12][1] > 0.389);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(sofas_example_is_followed_and_left_at_speed),
        scratch_test(a_pin_is_on_its_path_in_every_frame_at_ten_metres_a_second),
        scratch_test(segments_follow_one_another_and_hold_between),
        scratch_test(keys_are_met_smoothly_and_never_overshot),
        scratch_test(a_group_turns_about_its_pivot_many_times),
        scratch_test(keyed_orientations_are_met_with_the_true_velocity),
        scratch_test(a_spring_path_overshoots_as_the_closed_form_says),
        scratch_test(a_collider_carries_cloth_until_it_slips),
        scratch_test(a_fast_thin_collider_sweeps_cloth_and_balls_along),
        scratch_test(nothing_sinks_into_a_spinning_roller_or_through_a_table_under_a_press),
        scratch_test(a_pivot_stays_with_what_is_taken_up_again),
        scratch_test(a_ball_circles_on_a_turntable),
        scratch_test(a_driven_ball_pushes_and_is_not_pushed),
    };
    return run_on_each_backend(tests);
}
