/* Cloth that sleeps: it costs less, and ends where it would have awake. */
#include "support/caches.h"
#include "support/worlds.h"

#define FLOOR "{plane: {}}"
/* Four sleep blocks long, and lying on the floor from the start. */
#define RUG                                                                                        \
    "{grid: {size: [1.27, 0.07], particles: [128, 8]}, translate: [0, 0.001, 0],"                  \
    " material: {stretch: 20, shear: 5}%s}"
#define RUG_PARTICLES 1024
#define ASLEEP_BY 33

static uint32_t sleeping(const Sim *sim)
{
    return baize_world_info(sim->world)->sleeping_particles;
}

static Sim rug_with(bool sleep, const char *keys, const char *colliders, const char *rest)
{
    return sim_start("solver: {sleep: %s}\ncloths: [" RUG "]\ncolliders: [" FLOOR "%s]\n%s",
                     sleep ? "true" : "false", keys, colliders, rest);
}

static double farthest_apart(const Sim *a, const Sim *b)
{
    double farthest = 0;
    for (uint32_t k = 0; k < 3 * a->count; ++k) {
        farthest = fmax(farthest, fabs(a->positions[k / 3][k % 3] - b->positions[k / 3][k % 3]));
    }
    return farthest;
}

static void settled_cloth_sleeps_and_launches_nothing(void **state)
{
    (void)state;
    write_square("square.obj", 24, 0.3);
    const char *cloths[] = {
        "grid: {particles: [40, 40]}, material: {springs: {structural: rigid, shear: 1}}",
        "grid: {particles: [40, 40]}, material: {stretch: 20}",
        "mesh: square.obj, material: {springs: {structural: rigid, bend: 0.1}}",
        "mesh: square.obj, material: {stretch: 20, tear: 1}",
    };
    for (size_t i = 0; i < COUNT_OF(cloths); ++i) {
        Sim sim = sim_start("solver: {sleep: true}\ncloths: [{%s, translate: [0, 0.01, 0]}]\n"
                            "colliders: [" FLOOR "]",
                            cloths[i]);
        sim_run(&sim, 30);
        assert_int_equal(sleeping(&sim), 0);
        sim_run(&sim, 8);
        assert_int_equal(sleeping(&sim), baize_world_info(sim.world)->particle_count);
        assert_int_equal(baize_world_info(sim.world)->launches, 0);
        assert_near(mean_position(&sim, 1), 0.001, 1e-6);
        assert_true(top_speed(&sim) == 0);
        sim_end(&sim);
    }
}

/* Each meets the end at -x after a second, and shoves it by centimetres. */
static void it_wakes_in_time_for_whatever_touches_it(void **state)
{
    (void)state;
    write_floor();
    const char *scenes[][3] = {
        {"",
         ", {box: {center: [-0.8, 0, 0], size: [0.2, 0.2, 0.2]},"
         " path: {hermite: {begin: 0.8, end: 1.2, x1: [0.1, 0, 0]}}}",
         ""},
        {"",
         ", {mesh: floor.obj, scale: 0.1, rotate: [0, 0, -90], translate: [-0.7, 0, 0],"
         " path: {hermite: {begin: 0.8, end: 1.2, x1: [0.1, 0, 0]}}}",
         ""},
        {", pins: [{vertices: [0], path: {hermite: {begin: 1, end: 1.2, x1: [0, 0.04, 0]}}}]", "",
         ""},
        {", pins: [{vertices: [0], begin: 1, path: {spring: {target: [0, 0.04, 0], frequency: "
         "9}}}]",
         "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(scenes); ++i) {
        Sim asleep = rug_with(true, scenes[i][0], scenes[i][1], scenes[i][2]);
        Sim awake = rug_with(false, scenes[i][0], scenes[i][1], scenes[i][2]);
        sim_run(&asleep, 45);
        assert_int_equal(sleeping(&asleep), RUG_PARTICLES);
        sim_run(&awake, 45);
        assert_below("m apart, asleep", farthest_apart(&asleep, &awake), 1e-6);
        sim_run(&asleep, 27);
        sim_run(&awake, 27);
        assert_true(hypot(asleep.positions[0][0] + 0.635, asleep.positions[0][1]) > 0.02);
        assert_below("m apart, woken", fabs(mean_position(&asleep, 0) - mean_position(&awake, 0)),
                     2e-4);
        sim_end(&asleep);
        sim_end(&awake);
    }
}

/* It is struck from rest, and crosses to the cloth within that frame. Momentum is all that moves
 * the cloth, so frozen cloth would stop the ball. */
static void a_ball_shares_its_momentum_with_cloth_that_slept(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {sleep: true}\ngravity: [0, 0, 0]\n"
                        "cloths: [{grid: {size: [0.2, 0.2], particles: [9, 9]}}]\n"
                        "balls: [{position: [0, 0.06, 0], mass: 0.008}]");
    sim_run(&sim, ASLEEP_BY);
    assert_int_equal(sleeping(&sim), 81);
    assert_succeeds(
        baize_world_push_ball(sim.world, 0, (const double[]){0, -0.024, 0}, NULL, &error));
    sim_run(&sim, 2);
    double momentum = 0.008 * (sim.balls[0].velocity[1] + grid_velocity(&sim, 9, 1));
    assert_close("momentum", momentum, -0.024, 1e-4);
    assert_true(sim.balls[0].velocity[1] > -2.9);
    sim_end(&sim);
}

static void only_what_is_near_to_motion_stays_awake(void **state)
{
    (void)state;
    Sim sim = rug_with(true, "",
                       ", {sphere: {center: [-0.6, 0.03, 0], radius: 0.02},"
                       " path: {hermite: {end: 9, x1: [0.01, 0, 0]}}}",
                       "balls: [{position: [0, 0.03, 5], velocity: [1, 0, 0]}]");
    sim_run(&sim, ASLEEP_BY);
    assert_int_equal(sleeping(&sim), RUG_PARTICLES / 4 * 3);
    sim_end(&sim);
}

static void cloth_that_falls_on_sleeping_cloth_lands_on_it(void **state)
{
    (void)state;
    Sim sim =
        sim_start("solver: {sleep: true}\ncolliders: [" FLOOR "]\ncloths:\n"
                  "- {grid: {size: [0.2, 0.2], particles: [6, 6]}, translate: [0, 0.001, 0]}\n"
                  "- {grid: {size: [0.1, 0.1], particles: [4, 4]}, translate: [0, 0.05, 0],"
                  "   pins: [{box: [[-1, 0, -1], [1, 1, 1]], end: 0.6}]}");
    sim_run(&sim, ASLEEP_BY);
    assert_int_equal(sleeping(&sim), 36 + 16);
    sim_run(&sim, 60);
    assert_int_equal(sleeping(&sim), 36 + 16);
    assert_near(sim.positions[36 + 5][1], 0.003, 1e-4);
    sim_end(&sim);
}

static void a_caller_wakes_it(void **state)
{
    (void)state;
    Sim sim = rug_with(true, "", "", "");
    sim_run(&sim, ASLEEP_BY);
    assert_succeeds(baize_world_push_vertices(sim.world, (const uint32_t[]){0}, 1,
                                              (const double[]){0, 1e-5, 0}, &error));
    assert_int_equal(sleeping(&sim), 0);
    sim_run(&sim, 1);
    assert_true(sim.positions[0][1] > 0.0015);
    sim_run(&sim, 60);
    assert_int_equal(sleeping(&sim), RUG_PARTICLES);
    assert_succeeds(baize_world_set_gravity(sim.world, 0, (const double[]){0, 1, 0}, &error));
    sim_run(&sim, 30);
    assert_close("rise", mean_position(&sim, 1) - 0.001, 0.125, 0.005);
    sim_end(&sim);
}

static void forces_cannot_be_measured_on_it(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("solver: {sleep: true}\ncloths: [{grid: {particles: [3, 3]}}]");
    BaizeWorldDef def = on_cpu(1, NULL);
    def.forces = true;
    BaizeWorld *world = NULL;
    assert_refused(baize_world_create(scene, &def, &world, &error), BAIZE_INVALID_ARGUMENT,
                   "solver.sleep");
    baize_scene_destroy(scene);
}

/* Parts of these sleep while a ball on a path ploughs through others. The second has no
 * self-collision, so that the batch mixes both kinds of scene. */
#define PLOUGHED(cloth, fps)                                                                       \
    "fps: " fps "\nsolver: {sleep: true, substeps: 4}\n"                                           \
    "cloths: [{" cloth ", translate: [0, 0.001, 0]}]\n"                                            \
    "colliders: [{plane: {}}, {sphere: {center: [-0.6, 0, -0.45], radius: 0.03},"                  \
    " path: {hermite: {begin: 0.5, end: 1.5, x1: [0.15, 0, 0]}}}]"

static void no_bit_depends_on_tasks_batches_or_snapshots(void **state)
{
    (void)state;
    skip_without_opencl();
    write_square("square.obj", 90, 0.3);
    const char *yamls[] = {
        PLOUGHED("grid: {particles: [16, 300], size: [1, 9]}, translate: [0, 0.001, 4], "
                 " material: {springs: {structural: rigid, shear: 0.01, bend: 0}}}, {grid:"
                 " {particles: [4, 4], size: [0.1, 0.1]}, tethers: true,"
                 " pins: [{vertices: [0]}], material: {stretch: 1, shear: 1}",
                 "60"),
        PLOUGHED("mesh: square.obj, self_collision: false, material: {springs: {structural: rigid, "
                 "bend: 0}}",
                 "50")};
    const BaizeWorldDef defs[] = {on_cpu(1, NULL), on_cpu(5, NULL),
                                  on_opencl(BAIZE_KERNEL_SHAPE_GPU)};
    Sim alone[COUNT_OF(yamls)];
    for (size_t s = 0; s < COUNT_OF(yamls); ++s) {
        alone[s] = sim_on(defs[0], yamls[s]);
        sim_run(&alone[s], 70);
        assert_in_range(sleeping(&alone[s]), 1, alone[s].count - 1);
    }
    BaizeSnapshot *snapshot = NULL;
    uint64_t hashes[COUNT_OF(defs)];
    for (size_t d = 0; d < COUNT_OF(defs); ++d) {
        Sim batch = batch_on(defs[d], yamls, COUNT_OF(yamls));
        if (d == 0) {
            sim_run(&batch, 34);
            assert_succeeds(baize_world_snapshot(batch.world, &snapshot, &error));
        } else {
            assert_succeeds(baize_world_restore(batch.world, snapshot, &error));
        }
        sim_run(&batch, 36);
        hashes[d] = hash_of(batch.world);
        assert_int_equal(hashes[d], hashes[0]);
        assert_memory_equal(batch.positions, alone[0].positions,
                            alone[0].count * sizeof *batch.positions);
        assert_memory_equal(batch.positions + alone[0].count, alone[1].positions,
                            alone[1].count * sizeof *batch.positions);
        sim_end(&batch);
    }
    baize_snapshot_destroy(snapshot);
    for (size_t s = 0; s < COUNT_OF(yamls); ++s) {
        sim_end(&alone[s]);
    }
}

int main(void)
{
    const struct CMUnitTest each[] = {
        scratch_test(settled_cloth_sleeps_and_launches_nothing),
        scratch_test(it_wakes_in_time_for_whatever_touches_it),
        scratch_test(a_ball_shares_its_momentum_with_cloth_that_slept),
        scratch_test(only_what_is_near_to_motion_stays_awake),
        scratch_test(cloth_that_falls_on_sleeping_cloth_lands_on_it),
        scratch_test(a_caller_wakes_it),
    };
    const struct CMUnitTest once[] = {
        scratch_test(forces_cannot_be_measured_on_it),
        scratch_test(no_bit_depends_on_tasks_batches_or_snapshots),
    };
    return run_on_each_backend(each) + cmocka_run_group_tests(once, NULL, NULL);
}
