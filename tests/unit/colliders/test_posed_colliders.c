/* Colliders that a caller poses frame by frame, against closed forms and against paths. */
#include "support/resuming.h"
#include "support/touching.h"

#define SHEET "cloths: [{grid: {size: [0.2, 0.2], particles: [5, 5]}, translate: [0, 0.002, 0]}]\n"

static void move_one(const Sim *sim, uint32_t collider, const double *position,
                     const double *orientation)
{
    assert_succeeds(
        baize_world_move_colliders(sim->world, &collider, position, orientation, 1, &error));
}

static BaizePose pose_of_collider(const Sim *sim, uint32_t collider)
{
    BaizePose pose;
    assert_succeeds(baize_world_read_collider(sim->world, collider, &pose, &error));
    return pose;
}

static void it_goes_at_constant_speed_and_spin_and_then_stays(void **state)
{
    (void)state;
    write_cube(true);
    /* Its own path, about another pivot, has turned it by 30 degrees when the caller takes over. */
    Sim sim =
        sim_start("solver: {substeps: 20}\nballs: [{position: [0, 9, 0]}]\ncolliders: [{mesh: "
                  "cube.obj, translate: [1, 0, 0], path: {pivot: [0, 0, 0], keys: [{time: 0, "
                  "rotate: [0, 0, 0]}, {time: 0.01, rotate: [0, 30, 0]}]}}]");
    sim_run(&sim, 1);
    const double from[] = {cos(M_PI / 6), 0, -0.5};
    const double to[] = {1, 0.3, -0.2};
    const double turned[] = {0, -sin(M_PI / 4), 0, -cos(M_PI / 4)}; /* 90 degrees */
    move_one(&sim, 0, to, turned);
    for (int substep = 1; substep <= 40; ++substep) {
        assert_succeeds(baize_world_substep(sim.world, &error));
        double u = fmin(substep / 20.0, 1);
        double angle = M_PI / 6 + u * M_PI / 3;
        double corners[8][3];
        assert_succeeds(baize_world_read_collider_positions(sim.world, 0, *corners, 8, &error));
        assert_point(corners[7], from[0] + u * (to[0] - from[0]) + (cos(angle) + sin(angle)) / 2,
                     u * to[1] + 0.5,
                     from[2] + u * (to[2] - from[2]) + (cos(angle) - sin(angle)) / 2, 3e-7);
        BaizePose pose = pose_of_collider(&sim, 0);
        assert_near(pose.velocity[1], substep <= 20 ? 0.3 * 60 : 0, 1e-9);
        assert_point(pose.spin, 0, substep <= 20 ? M_PI / 3 * 60 : 0, 0, 1e-9);
    }
    BaizePose pose = pose_of_collider(&sim, 0);
    assert_point(pose.position, to[0], to[1], to[2], 1e-14);
    assert_point(pose.orientation, turned[0], turned[1], turned[2], 1e-14);
    sim_end(&sim);
}

static void thousands_of_frames_do_not_drift(void **state)
{
    (void)state;
    Sim sim =
        sim_start("solver: {substeps: 1}\nballs: [{position: [0, 9, 0]}]\ngravity: [0, 0, 0]\n"
                  "colliders: [{box: {size: [1, 1, 1]}}]");
    const double kept[] = {0.1, 0.2, 0.3};
    move_one(&sim, 0, kept, NULL);
    sim_run(&sim, 1);
    for (int frame = 1; frame <= 2000; ++frame) {
        double q[] = {0.6 * sin(0.7 * frame), 0.8 * sin(0.7 * frame), cos(0.7 * frame) * sin(frame),
                      cos(0.7 * frame) * cos(frame)};
        move_one(&sim, 0, NULL, q);
        sim_run(&sim, 1);
        BaizePose pose = pose_of_collider(&sim, 0);
        assert_point(pose.position, kept[0], kept[1], kept[2], 1e-13);
        assert_point(pose.orientation, q[0], q[1], q[2], 1e-13);
        assert_near(pose.orientation[3], q[3], 1e-13);
        if (frame == 30) {
            assert_succeeds(baize_world_save(sim.world, "a.ckpt", NULL, &error));
        }
    }
    assert_succeeds(baize_world_save(sim.world, "b.ckpt", NULL, &error));
    assert_int_equal(size_of_file("a.ckpt"), size_of_file("b.ckpt"));
    sim_end(&sim);
}

/* Each has its top at y = 0, and its middle at the given height. */
static const struct {
    const char *yaml;
    double middle;
} SHAPES[] = {{"plane: {}", 0},
              {"box: {center: [0, -0.05, 0], size: [0.13, 0.1, 0.13]}", -0.05},
              {"sphere: {center: [0, -0.5, 0], radius: 0.5}", -0.5},
              {"capsule: {a: [-1, -0.2, 0], b: [1, -0.2, 0], radius: 0.2}", -0.2},
              {"cylinder: {center: [0, -0.05, 0], radius: 0.08, height: 0.1}", -0.05},
              {"mesh: cube.obj, translate: [0, -0.5, 0]", -0.5}};

static void every_shape_lifts_sleeping_cloth(void **state)
{
    (void)state;
    write_cube(true);
    for (size_t s = 0; s < COUNT_OF(SHAPES); ++s) {
        Sim sim = sim_start("drag: 10\nsolver: {sleep: true}\n" SHEET "colliders: [{%s}]",
                            SHAPES[s].yaml);
        for (int frame = 0; baize_world_info(sim.world)->sleeping_particles == 0; ++frame) {
            require(frame < 200, "cloth does not sleep on %s", SHAPES[s].yaml);
            move_one(&sim, 0, (const double[]){0, SHAPES[s].middle, 0}, NULL);
            sim_run(&sim, 1);
        }
        double before = sim.positions[12][1];
        for (int frame = 1; frame <= 10; ++frame) {
            move_one(&sim, 0, (const double[]){0, SHAPES[s].middle + 0.003 * frame, 0}, NULL);
            run_uncrossed(&sim, 1);
        }
        assert_near(sim.positions[12][1] - before, 0.03, 5e-4);
        assert_near(sim.velocities[12][1], 0.18, 0.01);
        sim_end(&sim);
    }
}

static void friction_drags_cloth_at_mu_g(void **state)
{
    (void)state;
    Sim sim =
        sim_start("drag: 0\ncloths: [{grid: {size: [0.2, 0.2], particles: [5, 5]}, translate: "
                  "[0, 0.001, 0], material: {friction: 0.3}}]\n"
                  "colliders: [{plane: {}, friction: 0.3}]");
    for (int frame = 1; frame <= 12; ++frame) {
        move_one(&sim, 0, (const double[]){frame / 60.0, 0, 0}, NULL);
        sim_run(&sim, 1);
    }
    /* A velocity is that of half a substep before the frame's end. */
    double time = (12 - 0.5 / baize_world_info(sim.world)->frame_substeps) / 60;
    assert_close("speed", sim.velocities[12][0], 0.3 * GRAVITY * time, 1e-3);
    sim_end(&sim);
}

static void a_placed_collider_sweeps_nothing(void **state)
{
    (void)state;
    write_cube(true);
    for (size_t s = 1; s < COUNT_OF(SHAPES); ++s) {
        Sim sim = sim_start("gravity: [0, 0, 0]\n" SHEET "colliders: [{%s}]", SHAPES[s].yaml);
        sim_run(&sim, 1);
        const uint32_t collider = 0;
        assert_succeeds(baize_world_place_colliders(sim.world, &collider, (const double[]){0, 1, 0},
                                                    NULL, 1, &error));
        assert_point(pose_of_collider(&sim, 0).position, 0, 1, 0, 0);
        sim_run(&sim, 2);
        assert_near(top_speed(&sim), 0, 1e-5);
        /* It is really there: coming down, it takes the cloth along. */
        for (int frame = 1; frame <= 20; ++frame) {
            double height = 1 + (-SHAPES[s].middle - 0.02 - 1) * fmin(frame / 10.0, 1) +
                            0.03 * fmin(2 - frame / 10.0, 1);
            move_one(&sim, 0, (const double[]){0, height, 0}, NULL);
            sim_run(&sim, 1);
        }
        assert_true(sim.positions[12][1] < -0.02);
        sim_end(&sim);
    }
}

/* Jaws that close past each other hold cloth by pinching, as those on a path do. */
static void it_pinches_and_carries_followers_as_a_path_does(void **state)
{
    (void)state;
    write_cube(true);
    const char *paths[] = {"",
                           ", path: {hermite: {end: 0.2, x1: [0, -0.012, 0], dx0: [0, -0.012, 0], "
                           "dx1: [0, -0.012, 0], sx0: [0, 1], sx1: [0, 1]}}"};
    Sim sims[2];
    for (int k = 0; k < 2; ++k) {
        sims[k] = sim_start(
            "cloths: [{grid: {size: [0.2, 0.2], particles: [5, 5]}, translate: [0, 0.001, 0]}, "
            "{grid: {size: [0.2, 0.2], particles: [3, 3]}, translate: [1, 1, 0], pins: [{box: [[0, "
            "0, -1], [2, 2, 1]], follow: 1}]}]\ncolliders: [{plane: {}}, {mesh: cube.obj, scale: "
            "0.12, translate: [0, 0.068, 0]%s}]",
            paths[k]);
    }
    for (int frame = 1; frame <= 12; ++frame) {
        move_one(&sims[0], 1, (const double[]){0, 0.068 - 0.001 * frame, 0}, NULL);
        sim_run(&sims[0], 1);
    }
    sim_run(&sims[1], 12);
    assert_near(sims[0].positions[25][1], 1 - 0.012, 1e-6);
    assert_near(sims[0].positions[12][1], 0.0005, 0.0005);
    for (uint32_t v = 0; v < sims[0].count; ++v) {
        const double *p = sims[1].positions[v];
        assert_point(sims[0].positions[v], p[0], p[1], p[2], 1e-4);
    }
    sim_end(&sims[0]);
    sim_end(&sims[1]);
}

static void stir(Sim *sim, uint32_t collider, int first, int end)
{
    for (int frame = first; frame < end; ++frame) {
        sim_run(sim, 1);
        move_one(sim, collider, (const double[]){0.001 * frame, -0.05 + 0.002 * frame, 0},
                 (const double[]){sin(0.01 * frame), 0, 0, cos(0.01 * frame)});
    }
}

static void snapshots_checkpoints_and_batches_keep_the_motion(void **state)
{
    (void)state;
    const char *yaml = SHEET "colliders: [{box: {center: [0, -0.05, 0], size: [0.13, 0.1, 0.13]}}]";
    Sim sim = sim_on(backend_under_test, yaml);
    BaizeSnapshot *snapshots[2] = {NULL, NULL};
    assert_succeeds(baize_world_snapshot(sim.world, &snapshots[0], &error));
    stir(&sim, 0, 0, 4);
    assert_succeeds(baize_world_snapshot(sim.world, &snapshots[1], &error));
    assert_succeeds(baize_world_save(sim.world, "a.ckpt", NULL, &error));
    stir(&sim, 0, 4, 8);
    uint64_t hash = hash_of(sim.world);
    for (int k = 0; k < 2; ++k) {
        assert_succeeds(baize_world_restore(sim.world, snapshots[k], &error));
        stir(&sim, 0, 4 * k, 8);
        assert_int_equal(hash_of(sim.world), hash);
        baize_snapshot_destroy(snapshots[k]);
    }
    Sim resumed = sim_on(backend_under_test, yaml);
    assert_succeeds(resume_from(&resumed, "a.ckpt"));
    stir(&resumed, 0, 4, 8);
    assert_int_equal(hash_of(resumed.world), hash);

    Sim alone = sim_on(backend_under_test, yaml);
    sim_run(&alone, 8);
    Sim batch = batch_on(backend_under_test, (const char *[]){yaml, yaml}, 2);
    stir(&batch, 1, 0, 8);
    assert_memory_equal(batch.positions, alone.positions, 25 * sizeof *sim.positions);
    assert_memory_equal(batch.positions + 25, sim.positions, 25 * sizeof *sim.positions);
    sim_end(&batch);
    sim_end(&alone);
    sim_end(&resumed);
    sim_end(&sim);
}

static void bad_poses_change_nothing(void **state)
{
    (void)state;
    Sim sim =
        sim_start(SHEET "colliders: [{plane: {}}, {sphere: {radius: 0.1, center: [1, 1, 1]}}]");
    uint64_t hash = hash_of(sim.world);
    const uint32_t both[] = {0, 1};
    assert_refused(baize_world_move_colliders(sim.world, (const uint32_t[]){0, 2},
                                              (const double[6]){1}, NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "no collider 2");
    assert_refused(baize_world_move_colliders(sim.world, both, (const double[]){1, 0, 0, 0, NAN, 0},
                                              NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "for collider 1");
    assert_refused(
        baize_world_place_colliders(sim.world, both, NULL, (const double[8]){1}, 2, &error),
        BAIZE_INVALID_ARGUMENT, "length 0 for collider 1");
    assert_refused(baize_world_move_colliders(sim.world, NULL, NULL, NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "colliders is NULL");
    /* Nor does the pose that a static collider has. */
    assert_succeeds(baize_world_move_colliders(sim.world, both, (const double[]){0, 0, 0, 1, 1, 1},
                                               NULL, 2, &error));
    assert_int_equal(hash_of(sim.world), hash);
    assert_succeeds(baize_world_substep(sim.world, &error));
    assert_refused(baize_world_move_colliders(sim.world, both, NULL, NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "middle of a frame");
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_goes_at_constant_speed_and_spin_and_then_stays),
        scratch_test(thousands_of_frames_do_not_drift),
        scratch_test(every_shape_lifts_sleeping_cloth),
        scratch_test(friction_drags_cloth_at_mu_g),
        scratch_test(a_placed_collider_sweeps_nothing),
        scratch_test(it_pinches_and_carries_followers_as_a_path_does),
        scratch_test(snapshots_checkpoints_and_batches_keep_the_motion),
        scratch_test(bad_poses_change_nothing),
    };
    return run_on_each_backend(tests);
}
