/* Stepping, saving and batching worlds through the C API. */
#include "support/worlds.h"

#include <glob.h>

static const char DRAPE[] =
    "cloths: [{grid: {particles: [13, 11]}, translate: [0, 0.22, 0], pins: [{vertices: [0]}],"
    " material: {springs: {structural: rigid}}}]\ncolliders: [{sphere: {radius: 0.2}}]\n"
    "balls: [{position: [0.3, 0.3, 0.1], velocity: [0, -2, 0]}]\n";
static const char SWING[] = "fps: 50\nsolver: {substeps: 33}\ngravity: [1, -5, 0]\n"
                            "cloths: [{mesh: triangles.obj, pins: [{vertices: [0, 8]}],"
                            " material: {springs: {structural: 50}}}]\n";
static const char ROLL[] = "solver: {substeps: 5}\ncolliders: [{plane: {}}]\n"
                           "balls: [{position: [0.3, 0.05, 0.1], velocity: [1, 0, 0]}]\n";

static void substeps_add_up_to_a_frame(void **state)
{
    (void)state;
    Sim whole = sim_start("%s", DRAPE);
    Sim parts = sim_start("%s", DRAPE);
    const BaizeWorldInfo *info = baize_world_info(parts.world);
    sim_run(&whole, 3);
    for (uint32_t i = 0; i < 2 * info->substeps + 5; ++i) {
        assert_succeeds(baize_world_substep(parts.world, &error));
    }
    assert_int_equal(info->frame, 2);
    assert_int_equal(info->substep, 5);
    assert_int_not_equal(hash_of(parts.world), hash_of(whole.world));
    sim_run(&parts, 1);
    assert_int_equal(info->frame, 3);
    assert_int_equal(hash_of(parts.world), hash_of(whole.world));
    sim_end(&whole);
    sim_end(&parts);
}

static void a_snapshot_from_mid_frame_replays_the_same_future(void **state)
{
    (void)state;
    Sim sim = sim_start("%s", DRAPE);
    bool is_float = backend_under_test.backend != BAIZE_BACKEND_REFERENCE;
    Sim other = sim_on(is_float ? on_cpu(3, "portable") : on_reference(), DRAPE);
    sim_run(&sim, 4);
    assert_succeeds(baize_world_substep(sim.world, &error));
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &snapshot, &error));
    sim_run(&sim, 10);
    uint64_t future = hash_of(sim.world);
    Sim *replays[] = {&sim, &other};
    for (size_t i = 0; i < COUNT_OF(replays); ++i) {
        assert_succeeds(baize_world_restore(replays[i]->world, snapshot, &error));
        assert_int_equal(baize_world_info(replays[i]->world)->frame, 4);
        assert_int_not_equal(hash_of(replays[i]->world), future);
        sim_run(replays[i], 10);
        assert_int_equal(hash_of(replays[i]->world), future);
    }
    baize_snapshot_destroy(snapshot);
    sim_end(&sim);
    sim_end(&other);
}

static void each_scene_of_a_batch_moves_as_it_would_alone(void **state)
{
    (void)state;
    write_square("triangles.obj", 9, 0.3);
    const char *texts[] = {SWING, DRAPE, ROLL, DRAPE};
    Sim batch = batch_on(backend_under_test, texts, COUNT_OF(texts));
    sim_run(&batch, 20);
    uint32_t vertex = 0;
    uint32_t ball = 0;
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        Sim alone = sim_start("%s", texts[i]);
        sim_run(&alone, 20);
        assert_memory_equal(batch.positions + vertex, alone.positions,
                            alone.count * sizeof *alone.positions);
        assert_memory_equal(batch.velocities + vertex, alone.velocities,
                            alone.count * sizeof *alone.velocities);
        for (uint32_t b = 0; b < baize_world_info(alone.world)->ball_count; ++b) {
            assert_memory_equal(&batch.balls[ball++], &alone.balls[b],
                                offsetof(BaizeBallState, motion));
        }
        vertex += alone.count;
        sim_end(&alone);
    }
    assert_int_equal(vertex, batch.count);
    assert_int_equal(ball, 3);
    sim_end(&batch);
}

static void a_lost_state_stops_the_world_until_it_is_restored(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: 0.01\nsolver: {substeps: 1}\ngravity: [0, -1e6, 0]\nballs: [{}]");
    BaizeSnapshot *start = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &start, &error));
    while (baize_world_step(sim.world, &error) == BAIZE_OK) {
        assert_true(baize_world_info(sim.world)->frame < 1000);
    }
    uint32_t frame = baize_world_info(sim.world)->frame;
    assert_refused(baize_world_step(sim.world, &error), BAIZE_NOT_FINITE, "finite in frame");
    assert_int_equal(baize_world_info(sim.world)->frame, frame);
    sim_read(&sim);
    assert_succeeds(baize_world_restore(sim.world, start, &error));
    sim_run(&sim, 1);
    baize_snapshot_destroy(start);
    sim_end(&sim);
}

static void misuse_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    Sim sim = sim_on(on_cpu(1, NULL), DRAPE);
    Sim other = sim_on(on_cpu(1, NULL), ROLL);
    Sim precise = sim_on(on_reference(), DRAPE);
    uint64_t before = hash_of(sim.world);
    BaizeSnapshot *snapshot = NULL;
    const BaizeDifference *difference = NULL;
    BaizeStatus bad = BAIZE_INVALID_ARGUMENT;
    assert_succeeds(baize_world_snapshot(other.world, &snapshot, &error));
    assert_refused(baize_world_restore(sim.world, snapshot, &error), bad, "another scene");
    assert_succeeds(baize_world_snapshot(precise.world, &snapshot, &error));
    assert_refused(baize_world_restore(sim.world, snapshot, &error), bad, "another precision");
    assert_refused(baize_world_find_difference(sim.world, precise.world, &difference, &error), bad,
                   "two float worlds");
    assert_refused(baize_world_read_velocities(sim.world, *sim.velocities, sim.count - 1, &error),
                   bad, "143");
    assert_refused(baize_world_read_balls(sim.world, sim.balls, 2, &error), bad, "2");
    assert_refused(baize_world_step(NULL, &error), bad, "world is NULL");
    BaizeWorld *world = sim.world;
    assert_refused(baize_world_create(NULL, NULL, &world, &error), bad, "scene is NULL");
    assert_null(world);
    assert_int_equal(hash_of(sim.world), before);
    baize_snapshot_destroy(snapshot);
    sim_end(&sim);
    sim_end(&other);
    sim_end(&precise);
}

static uint64_t hash_with_cache(void)
{
    BaizeWorldDef def = on_opencl(BAIZE_KERNEL_SHAPE_AUTO);
    def.cache_dir = "cache/of/programs";
    Sim sim = sim_on(def, ROLL);
    sim_run(&sim, 5);
    uint64_t hash = hash_of(sim.world);
    sim_end(&sim);
    return hash;
}

static ino_t inode_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_ino;
}

/* An entry is replaced by renaming, so one that was only read keeps its inode. */
static void a_compiled_program_is_reused_unless_it_is_damaged(void **state)
{
    (void)state;
    uint64_t expected = hash_with_cache();
    glob_t entries;
    assert_int_equal(glob("cache/of/programs/*", 0, NULL, &entries), 0);
    assert_int_equal(entries.gl_pathc, 1);
    const char *path = entries.gl_pathv[0];
    ino_t first = inode_of(path);
    assert_int_equal(hash_with_cache(), expected);
    assert_int_equal(inode_of(path), first);
    assert_int_equal(truncate(path, size_of_file(path) / 2), 0);
    assert_int_equal(hash_with_cache(), expected);
    assert_int_not_equal(inode_of(path), first);
    globfree(&entries);
}

int main(void)
{
    const struct CMUnitTest everywhere[] = {
        scratch_test(substeps_add_up_to_a_frame),
        scratch_test(a_snapshot_from_mid_frame_replays_the_same_future),
        scratch_test(each_scene_of_a_batch_moves_as_it_would_alone),
        scratch_test(a_lost_state_stops_the_world_until_it_is_restored),
    };
    const struct CMUnitTest once[] = {
        scratch_test(misuse_is_refused_and_changes_nothing),
        scratch_test(a_compiled_program_is_reused_unless_it_is_damaged),
    };
    return run_on_each_backend(everywhere) + cmocka_run_group_tests(once, NULL, NULL);
}
