/* Mesh colliders whose vertices a caller gives frame by frame, against caches. */
#include "support/caches.h"
#include "support/resuming.h"
#include "support/touching.h"

#define FRAMES 16
#define SCENE(substeps, keys)                                                                      \
    "solver: {substeps: " substeps "}\ncloths: [{grid: {size: [0.4, 0.4], particles: [6, 6]}, "    \
    "translate: [0, 0.002, 0]}]\nballs: [{position: [0.5, 0.03, 0]}]\n"                            \
    "colliders: [{mesh: floor.obj, " keys "}]"

/* The floor rises, slides and twists. */
static void write_waves(FloorFrame *frames)
{
    for (int frame = 0; frame < FRAMES; ++frame) {
        float t = (float)(frame * frame) / 4096;
        for (int v = 0; v < 4; ++v) {
            frames[frame][v][0] = RISING[0][v][0] + t / 4;
            frames[frame][v][1] = t * (float)(v + 1) / 2;
            frames[frame][v][2] = RISING[0][v][2] * (1 + t);
        }
    }
    write_text("floor.obj", FLOOR_OBJ);
    write_pc2("waves.pc2", 4, FRAMES, 1, frames, FRAMES * sizeof *frames);
}

static void feed(Sim *sim, uint32_t collider, FloorFrame *frames, int first, int end)
{
    for (int frame = first; frame < end; ++frame) {
        sim_run(sim, 1);
        assert_succeeds(
            baize_world_move_collider_vertices(sim->world, collider, *frames[frame], 4, &error));
    }
}

static void a_caches_frames_one_by_one_act_as_the_cache(void **state)
{
    (void)state;
    FloorFrame frames[FRAMES];
    write_waves(frames);
    Sim cached = sim_on(backend_under_test, SCENE("64", "cache: {file: waves.pc2, start: 0.05}"));
    Sim fed = sim_on(backend_under_test, SCENE("64", "deformable: true"));
    uint64_t bytes = baize_world_info(fed.world)->buffer_bytes;
    sim_run(&fed, 2);
    feed(&fed, 0, frames, 1, FRAMES);
    sim_run(&fed, 3); /* It stays at the last frame, as a cache does. */
    sim_run(&cached, FRAMES + 4);
    assert_true(fed.positions[0][1] > 0.03);
    double worst = 0;
    for (uint32_t i = 0; i < 3 * fed.count; ++i) {
        worst = fmax(worst, fabs(fed.positions[i / 3][i % 3] - cached.positions[i / 3][i % 3]));
    }
    assert_below("distance", worst, 1e-6);
    const double *ball = cached.balls[0].position;
    assert_point(fed.balls[0].position, ball[0], ball[1], ball[2], 1e-6);
    assert_int_equal(baize_world_info(fed.world)->buffer_bytes, bytes);
    sim_end(&fed);
    sim_end(&cached);
}

static void assert_vertices(const Sim *sim, FloorFrame from, FloorFrame to, double share)
{
    double xyz[4][3];
    assert_succeeds(baize_world_read_collider_positions(sim->world, 0, *xyz, 4, &error));
    for (int i = 0; i < 12; ++i) {
        double start = from[i / 3][i % 3];
        assert_near(xyz[i / 3][i % 3], start + share * (to[i / 3][i % 3] - start), 1e-6);
    }
}

static void vertices_are_in_world_space_whatever_the_pose(void **state)
{
    (void)state;
    FloorFrame frames[FRAMES];
    write_waves(frames);
    Sim sim = sim_start("solver: {substeps: 8}\nballs: [{position: [0, 9, 0]}]\ncolliders: [{mesh: "
                        "floor.obj, deformable: true, scale: 2, rotate: [0, 0, 20], translate: [1, "
                        "2, 3]}]");
    assert_succeeds(baize_world_place_collider_vertices(sim.world, 0, *frames[3], 4, &error));
    assert_vertices(&sim, frames[3], frames[3], 0);
    assert_succeeds(baize_world_move_collider_vertices(sim.world, 0, *frames[15], 4, &error));
    for (int substep = 1; substep <= 16; ++substep) {
        assert_succeeds(baize_world_substep(sim.world, &error));
        assert_vertices(&sim, frames[3], frames[15], fmin(substep / 8.0, 1));
    }
    assert_succeeds(baize_world_move_colliders(sim.world, (const uint32_t[]){0},
                                               (const double[]){0, 1, 0},
                                               (const double[]){0.6, 0, 0, 0.8}, 1, &error));
    assert_succeeds(baize_world_move_collider_vertices(sim.world, 0, *frames[9], 4, &error));
    sim_run(&sim, 1);
    assert_vertices(&sim, frames[9], frames[9], 0);
    sim_end(&sim);
}

static void snapshots_checkpoints_and_batches_keep_the_shape(void **state)
{
    (void)state;
    FloorFrame frames[FRAMES];
    write_waves(frames);
    const char *yaml = SCENE("auto", "deformable: true");
    Sim sim = sim_on(backend_under_test, yaml);
    feed(&sim, 0, frames, 0, 6);
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &snapshot, &error));
    assert_succeeds(baize_world_save(sim.world, "a.ckpt", NULL, &error));
    feed(&sim, 0, frames, 6, 10);
    uint64_t hash = hash_of(sim.world);
    assert_succeeds(baize_world_restore(sim.world, snapshot, &error));
    baize_snapshot_destroy(snapshot);
    feed(&sim, 0, frames, 6, 10);
    assert_int_equal(hash_of(sim.world), hash);
    Sim resumed = sim_on(backend_under_test, yaml);
    assert_succeeds(resume_from(&resumed, "a.ckpt"));
    feed(&resumed, 0, frames, 6, 10);
    assert_int_equal(hash_of(resumed.world), hash);
    /* Beside a scene with more substeps, it sits out the end of each frame. */
    Sim batch =
        batch_on(backend_under_test, (const char *[]){SCENE("300", "deformable: true"), yaml}, 2);
    feed(&batch, 1, frames, 0, 10);
    assert_memory_equal(batch.positions + sim.count, sim.positions,
                        sim.count * sizeof *sim.positions);
    sim_end(&batch);
    sim_end(&resumed);
    sim_end(&sim);
}

static void the_scene_must_allow_it(void **state)
{
    (void)state;
    FloorFrame frames[FRAMES];
    write_waves(frames);
    Sim sim = sim_on(backend_under_test, SCENE("auto", "deformable: true}, {mesh: floor.obj"));
    uint64_t hash = hash_of(sim.world);
    assert_refused(baize_world_move_collider_vertices(sim.world, 1, *frames[1], 4, &error),
                   BAIZE_INVALID_ARGUMENT, "deformable: true");
    assert_refused(baize_world_move_collider_vertices(sim.world, 0, *frames[1], 3, &error),
                   BAIZE_INVALID_ARGUMENT, "needs 4");
    frames[1][3][2] = INFINITY;
    assert_refused(baize_world_place_collider_vertices(sim.world, 0, *frames[1], 4, &error),
                   BAIZE_INVALID_ARGUMENT, "vertex 3 has z = inf");
    assert_int_equal(hash_of(sim.world), hash);
    sim_end(&sim);
    const char *scenes[][2] = {
        {SCENE("auto", "deformable: true, cache: waves.pc2"), "cannot go with a cache"},
        {"cloths: [{grid: {}, pins: [{vertices: [0], follow: 0}]}]\n"
         "colliders: [{mesh: floor.obj, deformable: true}]",
         "cannot name a deformable collider"}};
    for (size_t s = 0; s < COUNT_OF(scenes); ++s) {
        write_text("scene.yaml", scenes[s][0]);
        BaizeScene *scene = NULL;
        assert_int_not_equal(baize_scene_load("scene.yaml", NULL, 0, &scene, &error), BAIZE_OK);
        assert_contains(error.message, scenes[s][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_caches_frames_one_by_one_act_as_the_cache),
        scratch_test(vertices_are_in_world_space_whatever_the_pose),
        scratch_test(snapshots_checkpoints_and_batches_keep_the_shape),
        scratch_test(the_scene_must_allow_it),
    };
    return run_on_each_backend(tests);
}
