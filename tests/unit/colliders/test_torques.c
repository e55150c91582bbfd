/* The torques on colliders, against statics and the balance of angular momentum. */
#include "support/touching.h"

static int measure(void **state)
{
    backend_under_test.forces = true;
    return scratch_enter(state);
}

#define measuring_test(test) cmocka_unit_test_setup_teardown(test, measure, scratch_leave)

typedef struct Wrench {
    double force[3];
    double torque[3];
} Wrench;

static Wrench wrench_on(const Sim *sim, uint32_t collider)
{
    Wrench wrench;
    assert_succeeds(baize_world_read_collider_force(sim->world, collider, wrench.force, &error));
    assert_succeeds(baize_world_read_collider_torque(sim->world, collider, wrench.torque, &error));
    return wrench;
}

/* A sheet of 8 g, with its centre at x = 0.1 and z = -0.05. */
#define SHEET "grid: {size: [0.2, 0.2], particles: [5, 5]}, translate: [0.1, 0.001, -0.05]"
#define SHEET_WEIGHT (0.008 * GRAVITY)

static void a_load_at_rest_turns_a_collider_by_weight_times_arm(void **state)
{
    (void)state;
    write_cube(true);
    const struct {
        const char *collider;
        double x; /* of its middle */
    } cases[] = {{"box: {center: [0.2, -0.5, 0], size: [1, 1, 1]}", 0.2},
                 {"mesh: cube.obj, translate: [0.2, -0.5, 0]", 0.2},
                 {"plane: {point: [-100, 0, 0]}", -100}};
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        /* One ball lies on the cloth, and one beside it. */
        Sim sim =
            sim_start("drag: 20\ncloths: [{" SHEET "}]\ncolliders: [{%s}]\nballs: [{position: "
                      "[0.11, 0.0306, -0.04], mass: 0.01}, {position: [0.4, 0.028575, 0.3], "
                      "mass: 0.02}]",
                      cases[c].collider);
        sim_run(&sim, 20);
        Wrench wrench = wrench_on(&sim, 0);
        double about_x = GRAVITY * (0.008 * -0.05 + 0.01 * -0.04 + 0.02 * 0.3);
        double about_z = -GRAVITY * (0.008 * 0.1 + 0.01 * 0.11 + 0.02 * 0.4 - 0.038 * cases[c].x);
        assert_close(cases[c].collider, wrench.torque[0], about_x, 1e-4);
        assert_close(cases[c].collider, wrench.torque[2], about_z, 1e-4);
        sim_end(&sim);
    }
}

static void a_pin_that_follows_passes_its_torque_on(void **state)
{
    (void)state;
    Sim sim =
        sim_start("drag: 25\ncloths: [{" SHEET ", rotate: [90, 0, 0], pins: [{vertices: [0, 1, "
                  "2, 3, 4], follow: 0}]}]\ncolliders: [{sphere: {center: [-1, 1, 0.2], radius: "
                  "0.3}}]");
    sim_run(&sim, 30);
    Wrench wrench = wrench_on(&sim, 0);
    assert_close("about x", wrench.torque[0], SHEET_WEIGHT * -0.25, 3e-4);
    assert_close("about z", wrench.torque[2], SHEET_WEIGHT * -1.1, 3e-4);
    sim_end(&sim);
}

/* The roller is thinner than the cells, so only its proxy touches the cloth. Each normal force
 * points at its axis, so the torque is the friction times the radius. */
static void friction_acts_at_the_surface_of_a_round_proxy(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "drag: 25\ncloths: [{grid: {size: [0.3, 0.1], particles: [4, 3]}, material: {stretch: 5, "
        "friction: 0.4}, pins: [{vertices: [0, 4, 8, 3, 7, 11]}]}]\ncolliders: [{capsule: {a: [0, "
        "-0.012, -1], b: [0, -0.012, 1], radius: 0.01}, friction: 0.4, path: {turn: {axis: [0, "
        "0, "
        "1], angle: 600, end: 1}}}]");
    sim_run(&sim, 30);
    Wrench wrench = wrench_on(&sim, 0);
    double load = hypot(wrench.force[0], wrench.force[1]);
    assert_true(load > 1e-3);
    assert_close("torque", wrench.torque[2], -0.01 * load * 0.4 / hypot(1, 0.4), 1e-4);
    sim_end(&sim);
}

static void squeezed_cloth_turns_both_jaws(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SHEET "}]\ncolliders: [{plane: {}}, {box: "
                        "{center: [0.3, 0.503, 0.1], size: [1, 1, 1]}, path: {keys: [{time: 0, "
                        "position: [0, 0, 0]}, {time: 0.05, position: [0, -0.002, 0]}]}}]");
    sim_run(&sim, 6);
    Wrench floor = wrench_on(&sim, 0);
    Wrench press = wrench_on(&sim, 1);
    assert_true(press.force[1] > 1);
    assert_close("floor", floor.torque[2], 0.1 * floor.force[1], 1e-4);
    assert_close("press", press.torque[2], -0.2 * press.force[1], 1e-4);
    assert_close("press", press.torque[0], 0.15 * press.force[1], 1e-4);
    sim_end(&sim);
}

/* About the origin, for a ball of 0.2 kg and 30 mm. */
static double angular_momentum(const BaizeBallState *ball, int axis)
{
    int a = (axis + 1) % 3;
    int b = (axis + 2) % 3;
    return 0.2 * (ball->position[a] * ball->velocity[b] - ball->position[b] * ball->velocity[a] +
                  0.4 * 0.03 * 0.03 * ball->spin[axis]);
}

/* It bounces, slides, rolls and spins down. Gravity has no torque about the vertical. */
static void a_collider_takes_the_angular_momentum_that_a_ball_loses(void **state)
{
    (void)state;
    write_cube(true);
    const char *colliders[] = {"plane: {}", "mesh: cube.obj, translate: [0, -0.5, 0]"};
    for (size_t c = 0; c < COUNT_OF(colliders); ++c) {
        Sim sim = sim_start("colliders: [{%s, rolling_friction: 0.05, spin_decay: 100}]\nballs: "
                            "[{position: [-0.1, 0.04, 0.05], velocity: [0.5, 0, 0], spin: [0, 60, "
                            "0], mass: 0.2, radius: 0.03}]",
                            colliders[c]);
        double before = angular_momentum(sim.balls, 1);
        double taken = 0;
        for (int frame = 0; frame < 30; ++frame) {
            sim_run(&sim, 1);
            taken += wrench_on(&sim, 0).torque[1] / 60;
        }
        assert_close(colliders[c], taken, before - angular_momentum(sim.balls, 1), 3e-4);
        sim_end(&sim);
    }
}

static void torques_need_forces(void **state)
{
    (void)state;
    backend_under_test.forces = false;
    Sim sim = sim_start("cloths: [{" SHEET "}]\ncolliders: [{plane: {}}]");
    double torque[3];
    assert_refused(baize_world_read_collider_torque(sim.world, 0, torque, &error),
                   BAIZE_INVALID_ARGUMENT, "forces");
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        measuring_test(a_load_at_rest_turns_a_collider_by_weight_times_arm),
        measuring_test(a_pin_that_follows_passes_its_torque_on),
        measuring_test(friction_acts_at_the_surface_of_a_round_proxy),
        measuring_test(squeezed_cloth_turns_both_jaws),
        measuring_test(a_collider_takes_the_angular_momentum_that_a_ball_loses),
        measuring_test(torques_need_forces),
    };
    return run_on_each_backend(tests);
}
