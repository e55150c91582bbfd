/* The forces on pins and colliders, against weight and momentum. */
#include "support/worlds.h"

static int measure(void **state)
{
    backend_under_test.forces = true;
    return scratch_enter(state);
}

#define measuring_test(test) cmocka_unit_test_setup_teardown(test, measure, scratch_leave)

/* On all the pins and colliders. */
static void total_force(const Sim *sim, double total[3])
{
    const BaizeWorldInfo *info = baize_world_info(sim->world);
    memset(total, 0, 3 * sizeof *total);
    for (uint32_t i = 0; i < info->pin_count + info->collider_count; ++i) {
        double force[3];
        assert_succeeds(
            i < info->pin_count
                ? baize_world_read_pin_force(sim->world, i, force, &error)
                : baize_world_read_collider_force(sim->world, i - info->pin_count, force, &error));
        for (int axis = 0; axis < 3; ++axis) {
            total[axis] += force[axis];
        }
    }
}

#define GRID "grid: {particles: [9, 9]}, "
#define MESH "mesh: square.obj, "

static void a_hanging_cloths_pins_bear_its_weight(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.2);
    const char *cloths[][2] = {
        {GRID "material: {stretch: 100}", ""},
        {MESH "material: {stretch: 100}", ""},
        {GRID "material: {springs: {structural: 100}}", ""},
        {MESH "material: {springs: {structural: 100}}", ""},
        {GRID "material: {springs: {structural: rigid}}", ""},
        {MESH "material: {springs: {structural: rigid}}", ""},
        {GRID "tethers: true, material: {stretch: 5, shear: 5}", ""},
        {GRID "material: {stretch: 100}", ", stiffness: 100"},
    };
    for (size_t c = 0; c < COUNT_OF(cloths); ++c) {
        Sim sim = sim_start("drag: 25\ncloths: [{%s, rotate: [90, 0, 0], pins: [{vertices: [0, "
                            "1]%s}, {vertices: [7, 8]%s}]}]",
                            cloths[c][0], cloths[c][1], cloths[c][1]);
        sim_run(&sim, 60);
        double force[3];
        total_force(&sim, force);
        /* docs/validation.md: 0.08%. The cloth still moves a little against its drag. */
        assert_close(cloths[c][0], -force[1], 0.2 * GRAVITY, 0.001);
        assert_succeeds(baize_world_read_pin_force(sim.world, 0, force, &error));
        assert_true(force[0] > 0); /* The cloth pulls its pins together. */
        assert_near(-force[1], 0.1 * GRAVITY, 0.03);
        sim_end(&sim);
    }
}

static void a_pin_feels_the_inertia_of_what_it_lifts(void **state)
{
    (void)state;
    /* y = t^2 */
    Sim sim = sim_start(
        "cloths: [{" GRID "rotate: [90, 0, 0], material: {stretch: 200, damping: 0.005}, pins: "
        "[{box: [[-1, 0.49, -1], [1, 1, 1]],"
        " path: {hermite: {end: 1, x1: [0, 1, 0], dx1: [0, 2, 0], sx0: [0, 1], sx1: [0, 1]}}}]}]");
    sim_run(&sim, 50);
    double force[3];
    total_force(&sim, force);
    assert_close("force", -force[1], 0.2 * (GRAVITY + 2), 0.01);
    sim_end(&sim);
}

static void a_slope_bears_cloth_and_the_balls_on_it(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [2, -9, 0]\ncloths: [{" GRID
                        "translate: [0, 0.001, 0]}]\ncolliders: [{sphere: {center: [9, 9, 9], "
                        "radius: 1}}, {plane: {}}]\n"
                        "balls: [{position: [0.01, 0.030575, 0], mass: 1, friction: 0}, {position: "
                        "[3, 0.028575, 0], mass: 0.7}]");
    sim_run(&sim, 10);
    double force[3];
    assert_succeeds(baize_world_read_collider_force(sim.world, 1, force, &error));
    /* A rolling ball keeps 5/7 of its pull downhill. */
    assert_point(force, 2 * (0.2 + 0.2), -9 * 1.9, 0, 0.02);
    assert_succeeds(baize_world_read_collider_force(sim.world, 0, force, &error));
    assert_point(force, 0, 0, 0, 0);
    sim_end(&sim);
}

static void pins_take_the_momentum_of_a_ball_and_the_pull_of_a_rope(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{" GRID "pins: [{box: [[-1, -1, -1], [1, 1, 1]]}]}]\n"
                        "balls: [{position: [0.02, 0.05, 0.01], velocity: [0, -3, 0], mass: 2}, "
                        "{position: [0, -1, 0], mass: 1}]\n"
                        "springs: [{a: {vertex: 40}, b: {ball: 1}, rope: true}]");
    sim_run(&sim, 1);
    double force[3];
    total_force(&sim, force);
    /* Once it has landed, the ball's velocity is that of half a substep before the frame's end. */
    double weight = (3.2 - 2 * 0.5 / baize_world_info(sim.world)->frame_substeps) * GRAVITY;
    assert_close("force", -force[1], weight + 2 * 60 * (3 + sim.balls[0].velocity[1]), 1e-4);
    assert_true(sim.balls[0].velocity[1] > -0.1);
    sim_end(&sim);
}

static void measuring_changes_no_bit(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int measuring = 0; measuring < 2; ++measuring) {
        backend_under_test.forces = measuring;
        Sim sim = sim_start(
            "cloths: [{" GRID
            "tethers: true, material: {springs: {structural: rigid}}, pins: [{vertices: [0]},"
            " {vertices: [8], path: {spring: {target: [0, 1, 0]}}}]}]\ncolliders: [{sphere: "
            "{center: [0, -0.2, 0], radius: 0.19}}]\n"
            "balls: [{position: [0, 0.04, 0]}]");
        sim_run(&sim, 10);
        hashes[measuring] = hash_of(sim.world);
        double force[3];
        assert_int_equal(baize_world_read_pin_force(sim.world, 1, force, &error),
                         measuring ? BAIZE_OK : BAIZE_INVALID_ARGUMENT);
        sim_end(&sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        measuring_test(a_hanging_cloths_pins_bear_its_weight),
        measuring_test(a_pin_feels_the_inertia_of_what_it_lifts),
        measuring_test(a_slope_bears_cloth_and_the_balls_on_it),
        measuring_test(pins_take_the_momentum_of_a_ball_and_the_pull_of_a_rope),
        measuring_test(measuring_changes_no_bit),
    };
    return run_on_each_backend(tests);
}
