/* Pins and paths that attach and detach, at the scene's times and through the C API. */
#include "support/worlds.h"

/* 0.008 kg */
#define SMALL "grid: {size: [0.2, 0.2], particles: [5, 5]}, material: {stretch: 10, shear: 2}"

static BaizePinState pin_state(const Sim *sim, uint32_t pin)
{
    BaizePinState state = BAIZE_PIN_STATE_INIT;
    assert_succeeds(baize_world_read_pin(sim->world, pin, &state, &error));
    return state;
}

static uint32_t add_pin(const Sim *sim, uint32_t vertex, const BaizePathDef *path)
{
    BaizePinDef def = BAIZE_PIN_DEF_INIT;
    def.vertices = &vertex;
    def.vertex_count = 1;
    def.path = path;
    uint32_t pin = 0;
    assert_succeeds(baize_world_add_pin(sim->world, &def, &pin, &error));
    return pin;
}

static void a_grasp_takes_what_is_there_then_without_a_jump(void **state)
{
    (void)state;
    /* At 0.255 s, which is a substep boundary, the column at x = 0.355 is the last. The path is
     * under way by then. */
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\nsolver: {substeps: 20}\ncloths: [{" SMALL
        ", velocity: [1, 0, 0], pins: [{box: [[0.34, -1, -1], [1, 1, 1]], begin: 0.255, end: 0.5,"
        " path: {hermite: {begin: 0, end: 1, x1: [0, 1, 0], dx0: [0, 1, 0], dx1: [0, 1, 0], sx0: "
        "[0, 1], sx1: [0, 1]}}},"
        " {name: late, sphere: {radius: 0.05}, begin: 0.3}]}]");
    sim_run(&sim, 15);
    assert_false(pin_state(&sim, 0).is_holding);
    assert_null(baize_world_warning(sim.world, 0));
    sim_run(&sim, 1);
    uint32_t held[5];
    assert_succeeds(baize_world_read_pin_vertices(sim.world, 0, held, 5, &error));
    assert_true(held[0] == 4 && held[4] == 24);
    assert_point(sim.positions[4], 0.355, 16 / 60.0 - 0.255, -0.1, 1e-6);
    sim_run(&sim, 14);
    assert_point(sim.positions[4], 0.355, 0.245, -0.1, 1e-6);
    assert_false(pin_state(&sim, 0).is_holding);
    assert_true(has_warning(&sim, "pin 'late' grasped nothing: at 0.3 s"));
    sim_run(&sim, 5);
    assert_true(fabs(sim.positions[4][0] - 0.355) > 1e-3);
    sim_end(&sim);
}

static void a_vertex_passes_between_pins_without_a_jump(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{" SMALL ", pins: [{vertices: [0], begin: 0.1, end: 0.2, path: "
                        "{keys: [{time: 0.1, position: [0, 0, 0]},"
                        " {time: 0.2, position: [0, 0.05, 0]}]}}, {vertices: [0, 4]}]}]");
    sim_run(&sim, 20);
    assert_point(sim.positions[0], -0.1, 0.05, -0.1, 1e-7);
    assert_point(sim.positions[4], 0.1, 0, -0.1, 1e-9);
    sim_end(&sim);
}

/* Where it was clamped it must bend as it does elsewhere, and no tether may keep it up. */
static void a_released_cloth_is_one_that_was_never_pinned(void **state)
{
    (void)state;
    write_square("square.obj", 7, 0.2);
    Sim sims[2];
    for (int pinned = 0; pinned < 2; ++pinned) {
        sims[pinned] = sim_start("solver: {substeps: 40}\ncloths: [{mesh: square.obj, tethers: "
                                 "true, material: {stretch: 50, bend: 0.01}, pins: [%s]}]\n"
                                 "colliders: [{sphere: {center: [0, -0.3, -0.35], radius: 0.29}}]",
                                 pinned ? "{box: [[-1, -1, -1], [1, 1, -0.1]]}" : "");
        if (pinned) {
            assert_succeeds(baize_world_release_pin(sims[pinned].world, 0, &error));
        }
        sim_run(&sims[pinned], 12);
    }
    assert_memory_equal(sims[0].positions, sims[1].positions, 49 * sizeof *sims->positions);
    assert_true(mean_position(&sims[1], 1) < -0.05);
    sim_end(&sims[0]);
    sim_end(&sims[1]);
}

static void a_caller_adds_moves_and_releases_a_pin(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SMALL "}]");
    sim_run(&sim, 2);
    uint32_t pin = add_pin(&sim, 12, NULL);
    for (int frame = 1; frame <= 10; ++frame) {
        assert_succeeds(
            baize_world_move_pin(sim.world, pin, (const double[]){0, 0.01 * frame, 0}, &error));
        sim_run(&sim, 1);
        assert_point(sim.positions[12], 0, 0.01 * frame, 0, 1e-9);
        assert_point(pin_state(&sim, pin).pivot.velocity, 0, 0.6, 0, 1e-6);
    }
    assert_succeeds(baize_world_release_pin(sim.world, pin, &error));
    sim_read(&sim);
    assert_velocity(&sim, 12, 0, 0.6, 0, 1e-6);
    assert_int_equal(baize_world_move_pin(sim.world, pin, (const double[]){0, 0, 0}, &error),
                     BAIZE_INVALID_ARGUMENT);
    assert_int_equal(baize_world_set_path(sim.world, BAIZE_DRIVEN_PIN, pin, NULL, &error),
                     BAIZE_INVALID_ARGUMENT);
    assert_int_equal(baize_world_release_pin(sim.world, 1, &error), BAIZE_INVALID_ARGUMENT);
    assert_succeeds(baize_world_substep(sim.world, &error));
    assert_int_equal(baize_world_set_gravity(sim.world, 0, (const double[]){0, 0, 0}, &error),
                     BAIZE_INVALID_ARGUMENT);
    sim_end(&sim);
}

/* Critically damped, an offset x and a velocity v become (x + (v + w x) t) exp(-w t). */
static void a_spring_is_retargeted_in_flight(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {substeps: 2}\nballs: [{position: [0, 5, 0]}]\ncolliders: "
                        "[{sphere: {radius: 1, center: [3, 0, 0]}}]\ngravity: [0, 0, 0]");
    BaizePathSpringDef spring = BAIZE_PATH_SPRING_DEF_INIT;
    BaizePathDef path = BAIZE_PATH_DEF_INIT;
    path.spring = &spring;
    double x = 0;
    double v = 0;
    for (int leg = 0; leg < 3; ++leg) {
        spring.target[0] = leg == 1 ? -2 : 1;
        assert_succeeds(baize_world_set_path(sim.world, BAIZE_DRIVEN_BALL, 0, &path, &error));
        assert_succeeds(baize_world_set_path(sim.world, BAIZE_DRIVEN_COLLIDER, 0, &path, &error));
        sim_run(&sim, 12);
        double offset = x - spring.target[0];
        double slope = v + 2 * M_PI * offset;
        x = spring.target[0] + (offset + slope * 0.2) * exp(-0.4 * M_PI);
        v = (v - 0.4 * M_PI * slope) * exp(-0.4 * M_PI);
        assert_point(sim.balls[0].position, x, 5, 0, 1e-9);
        BaizePose pose;
        assert_succeeds(baize_world_read_collider(sim.world, 0, &pose, &error));
        assert_point(pose.position, 3 + x, 0, 0, 1e-9);
        assert_point(pose.velocity, v, 0, 0, 1e-9);
    }
    assert_succeeds(baize_world_set_path(sim.world, BAIZE_DRIVEN_BALL, 0, NULL, &error));
    sim_run(&sim, 6);
    assert_point(sim.balls[0].position, x + v / 10, 5, 0, 1e-6);
    sim_end(&sim);
}

static void impulses_gravity_and_wind_act_at_once(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" SMALL
                        "}]\nballs: [{position: [5, 0, 0], radius: 0.1, mass: 2}]");
    uint32_t all[26] = {0};
    for (uint32_t v = 0; v < 25; ++v) {
        all[v] = v;
    }
    assert_succeeds(
        baize_world_push_vertices(sim.world, all, 26, (const double[]){0.008, 0, 0}, &error));
    assert_succeeds(baize_world_push_ball(sim.world, 0, (const double[]){2, 0, 0},
                                          (const double[]){0, 0.04, 0}, &error));
    assert_succeeds(baize_world_set_gravity(sim.world, 0, (const double[]){0, 0, 3}, &error));
    sim_run(&sim, 10);
    assert_velocity(&sim, 0, 1, 0, 0.5, 1e-4);
    assert_point(sim.balls[0].velocity, 1, 0, 0.5, 1e-4);
    assert_point(sim.balls[0].spin, 0, 0, -10, 1e-4);
    assert_int_equal(baize_world_set_wind(sim.world, 0, (const double[]){0, 3, 0}, &error),
                     BAIZE_INVALID_ARGUMENT);
    sim_end(&sim);

    /* The flow past a flat sheet falls as u / (1 + k u t), with k = rho C / 2 sigma. */
    sim = sim_start("gravity: [0, 0, 0]\nair: {}\ncloths: [{" SMALL "}]");
    assert_succeeds(baize_world_set_wind(sim.world, 0, (const double[]){0, 1, 0}, &error));
    sim_run(&sim, 15);
    assert_close("speed", sim.velocities[12][1], 1 - 1 / (1 + 1.225 * 1.17 / 0.4 / 4), 0.005);
    sim_end(&sim);
}

#define BUSY                                                                                       \
    "cloths: [{grid: {size: [0.2, 0.2], particles: [6, 6]}, material: {stretch: 10, shear: 2, "    \
    "tear: %g},"                                                                                   \
    " pins: [{vertices: [0, 5, 6, 7, 1], end: 0.11}, {sphere: {center: [0.1, 0, 0.1], radius: "    \
    "0.06}, begin: 0.071,"                                                                         \
    " path: {spring: {target: [0.3, 0, 0], frequency: 4}}}]}]\n"                                   \
    "colliders: [{capsule: {a: [0, -0.06, -1], b: [0, -0.06, 1], radius: 0.04}, path: {turn: "     \
    "{angle: 90, end: 1}}}]\n"                                                                     \
    "balls: [{position: [0, 0.04, 0], mass: 0.01}]\nsprings: [{a: {ball: 0}, b: {point: [0, 1, "   \
    "0]}, stiffness: 1, break_force: 0.02}]\n"

static void a_snapshot_keeps_what_holds_and_what_a_caller_changed(void **state)
{
    (void)state;
    for (int tears = 0; tears < 2; ++tears) {
        Sim sim = sim_start(BUSY, 0.3 * tears);
        BaizeSnapshot *snapshots[2] = {NULL, NULL};
        assert_succeeds(baize_world_snapshot(sim.world, &snapshots[0], &error));
        sim_run(&sim, 12);
        uint64_t plain = hash_of(sim.world);
        add_pin(&sim, 30, NULL);
        assert_succeeds(baize_world_set_gravity(sim.world, 0, (const double[]){1, 0, 0}, &error));
        assert_succeeds(baize_world_set_path(sim.world, BAIZE_DRIVEN_COLLIDER, 0, NULL, &error));
        assert_succeeds(baize_world_substep(sim.world, &error));
        assert_succeeds(baize_world_snapshot(sim.world, &snapshots[1], &error));
        sim_run(&sim, 3);
        uint64_t changed = hash_of(sim.world);
        for (int i = 0; i < 2; ++i) {
            assert_succeeds(baize_world_restore(sim.world, snapshots[i], &error));
            assert_int_equal(baize_world_info(sim.world)->pin_count, 2 + i);
            sim_run(&sim, i == 0 ? 12 : 3);
            assert_int_equal(hash_of(sim.world), i == 0 ? plain : changed);
            baize_snapshot_destroy(snapshots[i]);
        }
        sim_end(&sim);
    }
}

static void a_batch_changes_no_bit(void **state)
{
    (void)state;
    Sim alone[2];
    char yamls[2][2048];
    for (int s = 0; s < 2; ++s) {
        snprintf(yamls[s], sizeof *yamls, BUSY "solver: {substeps: %d}", 0.0, 31 + 12 * s);
        alone[s] = sim_on(backend_under_test, yamls[s]);
    }
    Sim both = batch_on(backend_under_test, (const char *[]){yamls[0], yamls[1]}, 2);
    sim_run(&both, 12);
    for (int s = 0; s < 2; ++s) {
        sim_run(&alone[s], 12);
        assert_memory_equal(both.positions + 36 * s, alone[s].positions,
                            36 * sizeof *both.positions);
        assert_memory_equal(both.balls[s].position, alone[s].balls[0].position,
                            sizeof both.balls->position);
        sim_end(&alone[s]);
    }
    sim_end(&both);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_grasp_takes_what_is_there_then_without_a_jump),
        scratch_test(a_vertex_passes_between_pins_without_a_jump),
        scratch_test(a_released_cloth_is_one_that_was_never_pinned),
        scratch_test(a_caller_adds_moves_and_releases_a_pin),
        scratch_test(a_spring_is_retargeted_in_flight),
        scratch_test(impulses_gravity_and_wind_act_at_once),
        scratch_test(a_snapshot_keeps_what_holds_and_what_a_caller_changed),
        scratch_test(a_batch_changes_no_bit),
    };
    return run_on_each_backend(tests);
}
