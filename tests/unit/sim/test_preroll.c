/* The frames before frame 0, in which only cloth moves. */
#include "baize/display.h"
#include "support/caches.h"
#include "support/worlds.h"

#define SHEET "{grid: {size: [0.2, 0.2], particles: [5, 5]}, material: {stretch: 20, shear: 2}"

/* Something of every kind that has a clock. */
#define BUSY                                                                                       \
    "air: {wind: [1, 0, 0], gusts: 1}\n"                                                           \
    "cloths: [" SHEET ", pins: [{vertices: [0], follow: 0}, {vertices: [4], path: {spring: "       \
    "{target: [0, 0.1, 0]}}}, {vertices: [24], begin: 0.02}]}]\n"                                  \
    "colliders: [{mesh: floor.obj, translate: [0, -0.3, 0], cache: {file: rising.pc2, fps: 1}}]\n" \
    "balls: [{position: [0, -0.035, 0], velocity: [0, 0.5, 0], spin: [9, 0, 0]}]\n"

static void cloth_falls_before_frame_0(void **state)
{
    (void)state;
    Sim sim = sim_start("preroll: 0.24\ncloths: [" SHEET "}]");
    assert_int_equal(baize_world_info(sim.world)->frame, 0);
    assert_close("fall in 15 frames", -mean_position(&sim, 1), GRAVITY * 0.25 * 0.25 / 2, 0.005);
    sim_run(&sim, 15);
    assert_close("and in 15 more", -mean_position(&sim, 1), GRAVITY * 0.5 * 0.5 / 2, 0.005);
    sim_end(&sim);
}

static void all_else_stands_as_at_time_0(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start(
        "preroll: 0.25\ncloths: [" SHEET
        ", translate: [0, 2, 0], pins: [{vertices: [0], follow: 0}, {vertices: [20], end: 0.01},"
        " {vertices: [4], path: {hermite: {end: 1, x1: [0, 1, 0], dx0: [0, 1, 0], dx1: [0, 1, 0], "
        "sx0: [0, 1], sx1: [0, 1]}}}]}]\n"
        "colliders: [{mesh: floor.obj, cache: {file: rising.pc2, fps: 1, start: -0.5}}]\n"
        "balls: [{position: [3, 0, 0], velocity: [1, 0, 0], spin: [0, 2, 0]}]");
    assert_point(sim.positions[0], -0.1, 2, -0.1, 1e-6);
    assert_point(sim.positions[4], 0.1, 2, -0.1, 1e-6);
    assert_point(sim.positions[20], -0.1, 2, 0.1, 1e-6);
    assert_true(sim.positions[24][1] < 1.95);
    assert_point(sim.balls->position, 3, 0, 0, 0);
    assert_point(sim.balls->spin, 0, 2, 0, 1e-6);
    sim_run(&sim, 6);
    assert_point(sim.positions[0], -0.1, 2.1, -0.1, 1e-6);
    assert_point(sim.positions[4], 0.1, 2.1, -0.1, 1e-6);
    assert_true(sim.positions[20][1] < 2);
    assert_point(sim.balls->position, 3.1, -GRAVITY * 0.1 * 0.1 / 2, 0, 1e-3);
    sim_end(&sim);
}

static void cloth_settles_on_a_ball_that_has_yet_to_move(void **state)
{
    (void)state;
    Sim sim = sim_start("preroll: 0.5\ndrag: 10\ncloths: [" SHEET
                        "}]\nballs: [{position: [0, -0.21, 0], radius: 0.2, mass: 0.001, friction: "
                        "1, velocity: [0, 5, 0], spin: [50, 0, 0]}]");
    assert_point(sim.balls->position, 0, -0.21, 0, 1e-9);
    assert_point(sim.positions[12], 0, -0.006, 0, 0.004);
    sim_end(&sim);
}

static void seams_count_from_its_start(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "preroll: 0.25\ngravity: [0, 0, 0]\ncloths: [" SHEET "}, " SHEET
        ", translate: [0, 0, 0.3]}]\n"
        "seams: {a: {cloth: 0, from: 20, to: 24}, b: {cloth: 1, from: 0, to: 4}, end: 0.5}");
    double widest = 0;
    assert_succeeds(baize_world_measure_seams(sim.world, &widest, &error));
    assert_close("gap at half time", widest, 0.05, 0.002);
    sim_end(&sim);
}

static BaizeWorld *deferred_world(const char *yaml)
{
    BaizeWorldDef def = backend_under_test;
    def.defers_preroll = def.events = def.forces = true;
    BaizeScene *scene = scene_from(yaml);
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(scene, &def, &world, &error));
    baize_scene_destroy(scene);
    return world;
}

static void a_caller_may_step_it_rewind_it_or_skip_it(void **state)
{
    (void)state;
    write_floor();
    Sim whole = sim_start("preroll: 0.1\n" BUSY);
    Sim stepped = sim_of(deferred_world("preroll: 0.1\n" BUSY));
    Sim heir = sim_of(deferred_world("preroll: 0.1\n" BUSY));
    assert_int_equal(baize_world_info(stepped.world)->preroll_frames, 6);
    assert_refused(baize_world_release_pin(stepped.world, 0, &error), BAIZE_INVALID_ARGUMENT,
                   "in its preroll");
    sim_run(&stepped, 2);
    assert_succeeds(baize_world_substep(stepped.world, &error));
    BaizeSnapshot *early = NULL;
    assert_succeeds(baize_world_snapshot(stepped.world, &early, &error));
    sim_run(&stepped, 6);
    assert_succeeds(baize_world_restore(stepped.world, early, &error));
    sim_run(&stepped, 4);
    assert_int_equal(hash_of(stepped.world), hash_of(whole.world));
    double force[3];
    assert_succeeds(baize_world_read_pin_force(stepped.world, 0, force, &error));
    assert_point(force, 0, 0, 0, 0);

    assert_succeeds(baize_world_take_over(heir.world, whole.world, &error));
    Sim *sims[] = {&stepped, &heir, &whole};
    for (size_t i = 0; i < COUNT_OF(sims); ++i) {
        sim_run(sims[i], 3);
    }
    for (size_t i = 0; i < COUNT_OF(sims); ++i) {
        assert_int_equal(hash_of(sims[i]->world), hash_of(whole.world));
        sim_end(sims[i]);
    }
    baize_snapshot_destroy(early);
}

static void each_scene_of_a_batch_has_its_own(void **state)
{
    (void)state;
    write_floor();
    const char *const texts[] = {"preroll: 0.05\nfps: 40\n" BUSY, BUSY, "preroll: 0.1\n" BUSY};
    Sim batch = batch_on(backend_under_test, texts, COUNT_OF(texts));
    sim_run(&batch, 4);
    for (size_t s = 0; s < COUNT_OF(texts); ++s) {
        Sim alone = sim_start("%s", texts[s]);
        sim_run(&alone, 4);
        assert_memory_equal(alone.positions, batch.positions + s * alone.count,
                            alone.count * sizeof *alone.positions);
        assert_memory_equal(alone.balls->position, batch.balls[s].position,
                            sizeof alone.balls->position);
        sim_end(&alone);
    }
    sim_end(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(cloth_falls_before_frame_0),
        scratch_test(all_else_stands_as_at_time_0),
        scratch_test(cloth_settles_on_a_ball_that_has_yet_to_move),
        scratch_test(seams_count_from_its_start),
        scratch_test(a_caller_may_step_it_rewind_it_or_skip_it),
        scratch_test(each_scene_of_a_batch_has_its_own),
    };
    return run_on_each_backend(tests);
}
