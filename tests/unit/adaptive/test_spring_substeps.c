/* Adaptive substeps of rigid springs, which follow their strain. */
#include "support/worlds.h"

/* So long and fine that it needs far more than the fewest substeps to hang. Self-collision is off
 * because its own minimum, 59, would hide the range under test. */
#define STRIP                                                                                      \
    "cloths: [{grid: {size: [0.012, 1], particles: [4, 251]}, %s"                                  \
    " self_collision: false, material: {springs: {structural: rigid, shear: %s, bend: "            \
    "rigid}}}]\n%s"
#define FEWEST 20

static const BaizeWorldInfo *info_of(const Sim *sim)
{
    return baize_world_info(sim->world);
}

static void unloaded_cloth_takes_the_fewest_substeps_and_falls_freely(void **state)
{
    (void)state;
    Sim sim = sim_start(STRIP, "", "rigid", "");
    assert_true(info_of(&sim)->substeps > 2 * FEWEST);
    sim_run(&sim, 60);
    assert_int_equal(info_of(&sim)->frame_substeps, FEWEST);
    assert_close("fall", mean_position(&sim, 1), -GRAVITY / 2, 1e-3);
    assert_velocity(&sim, 0, 0, -GRAVITY, 0, 1e-3);
    sim_end(&sim);
}

/* It lies on a shelf until that is pulled away, and then swings down from its pins. */
static void no_frame_with_fewer_is_stretched_too_far(void **state)
{
    (void)state;
    Sim sim = sim_start(
        STRIP, "translate: [0, 0.001, 0], pins: [{vertices: [0, 1, 2, 3]}],", "rigid",
        "colliders: [{plane: {}, path: {hermite: {begin: 0.5, end: 0.55, x1: [0, -5, 0]}}}]");
    uint32_t maximum = info_of(&sim)->substeps;
    int fewer = 0;
    int all = 0;
    for (int frame = 0; frame < 90; ++frame) {
        sim_run(&sim, 1);
        bool has_fewer = info_of(&sim)->frame_substeps < maximum;
        fewer += has_fewer;
        all += !has_fewer && frame > 40;
        assert_true(!has_fewer || stretch_of(&sim).mean < 0.0102);
        assert_true(frame < 30 || frame > 32 || !has_fewer);
        assert_point(sim.positions[0], -0.006, 0.001, -0.5, 1e-9);
    }
    assert_true(fewer > 10 && all > 5);
    sim_end(&sim);
}

static void a_path_is_followed_on_time_after_frames_of_fewer(void **state)
{
    (void)state;
    Sim sim = sim_start(STRIP,
                        "pins: [{vertices: [0, 1, 2, 3],"
                        " path: {hermite: {begin: 0.5, end: 1.5, x1: [0, 0.1, 0]}}}],",
                        "rigid", "gravity: [0, 0, 0]");
    sim_run(&sim, 25);
    assert_int_equal(info_of(&sim)->frame_substeps, FEWEST);
    sim_run(&sim, 35);
    assert_near(sim.positions[0][1], 0.05, 1e-8);
    sim_end(&sim);
}

static void an_impulse_gives_the_same_speed_at_any_substeps(void **state)
{
    (void)state;
    Sim sim = sim_start(STRIP, "velocity: [1, 0, 0],", "rigid", "gravity: [0, 0, 0]");
    sim_run(&sim, 20);
    assert_int_equal(info_of(&sim)->frame_substeps, FEWEST);
    uint32_t all[4 * 251];
    for (uint32_t v = 0; v < COUNT_OF(all); ++v) {
        all[v] = v;
    }
    assert_succeeds(baize_world_push_vertices(sim.world, all, COUNT_OF(all),
                                              (const double[]){0, 0.2 * 0.012, 0}, &error));
    sim_read(&sim);
    assert_velocity(&sim, 500, 1, 1, 0, 1e-3);
    sim_end(&sim);
}

static void elastic_springs_and_a_number_keep_theirs(void **state)
{
    (void)state;
    Sim sims[] = {sim_start(STRIP, "", "0.1", ""),
                  sim_start(STRIP, "", "rigid", "solver: {substeps: 50}")};
    for (size_t i = 0; i < COUNT_OF(sims); ++i) {
        sim_run(&sims[i], 20);
        assert_true(info_of(&sims[i])->substeps > FEWEST);
        assert_int_equal(info_of(&sims[i])->frame_substeps, info_of(&sims[i])->substeps);
        sim_end(&sims[i]);
    }
}

static void snapshots_and_batches_keep_the_substeps(void **state)
{
    (void)state;
    char yamls[2][512];
    snprintf(yamls[0], sizeof *yamls, STRIP, "translate: [0, 1, 0],", "rigid",
             "colliders: [{sphere: {radius: 0.1}}]");
    snprintf(yamls[1], sizeof *yamls, STRIP, "", "rigid", "fps: 30");
    Sim batch = batch_on(backend_under_test, (const char *[]){yamls[0], yamls[1]}, 2);
    sim_run(&batch, 20);
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(batch.world, &snapshot, &error));
    sim_run(&batch, 15);
    assert_succeeds(baize_world_restore(batch.world, snapshot, &error));
    sim_run(&batch, 20);
    for (size_t s = 0; s < COUNT_OF(yamls); ++s) {
        Sim alone = sim_start("%s", yamls[s]);
        sim_run(&alone, 40);
        assert_memory_equal(batch.positions + s * alone.count, alone.positions,
                            alone.count * sizeof *alone.positions);
        sim_end(&alone);
    }
    baize_snapshot_destroy(snapshot);
    sim_end(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(unloaded_cloth_takes_the_fewest_substeps_and_falls_freely),
        scratch_test(no_frame_with_fewer_is_stretched_too_far),
        scratch_test(a_path_is_followed_on_time_after_frames_of_fewer),
        scratch_test(an_impulse_gives_the_same_speed_at_any_substeps),
        scratch_test(elastic_springs_and_a_number_keep_theirs),
        scratch_test(snapshots_and_batches_keep_the_substeps),
    };
    return run_on_each_backend(tests);
}
