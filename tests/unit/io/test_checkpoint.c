/* Checkpoints through the C API. tests/cli has those of the command. */
#include "support/worlds.h"

#define SHEET                                                                                      \
    "air: {}\nballs: [{position: [0, 0.1, 0]}]\n"                                                  \
    "cloths: [{grid: {particles: [6, 6]}, pins: [{vertices: [0, 5]}]}]"

static BaizeWorld *new_batch(void)
{
    BaizeScene *first = scene_from("fps: 30\ncloths: [{grid: {particles: [3, 4]}}]");
    BaizeScene *second = scene_from(SHEET);
    const BaizeScene *scenes[] = {first, second};
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch(scenes, 2, &backend_under_test, &world, &error));
    baize_scene_destroy(first);
    baize_scene_destroy(second);
    return world;
}

static BaizeStatus resume(BaizeWorld *world)
{
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(baize_checkpoint_open("a.ckpt", &checkpoint, &error));
    assert_string_equal(baize_checkpoint_info(checkpoint)->note, "a note");
    BaizeStatus status = baize_world_resume(world, checkpoint, &error);
    baize_checkpoint_close(checkpoint);
    return status;
}

static void a_batch_keeps_all_that_its_caller_changed(void **state)
{
    (void)state;
    Sim saved = sim_of(new_batch());
    sim_run(&saved, 3);
    BaizePinDef def = BAIZE_PIN_DEF_INIT;
    def.cloth = 1;
    def.vertices = (const uint32_t[]){35};
    def.vertex_count = 1;
    uint32_t pin = 0;
    assert_succeeds(baize_world_add_pin(saved.world, &def, &pin, &error));
    assert_succeeds(baize_world_release_pin(saved.world, 0, &error));
    assert_succeeds(baize_world_set_gravity(saved.world, 0, (const double[]){1, 0, 0}, &error));
    assert_succeeds(baize_world_set_wind(saved.world, 1, (const double[]){0, 0, 2}, &error));
    sim_run(&saved, 2);
    assert_succeeds(baize_world_move_pin(saved.world, pin, (const double[]){0.5, 0, 0.5}, &error));
    assert_succeeds(baize_world_save(saved.world, "a.ckpt", "a note", &error));

    Sim resumed = sim_of(new_batch());
    assert_succeeds(resume(resumed.world));
    assert_int_equal(baize_world_info(resumed.world)->frame, 5);
    for (int frame = 0; frame < 10; ++frame) {
        assert_int_equal(hash_of(resumed.world), hash_of(saved.world));
        sim_run(&saved, 1);
        sim_run(&resumed, 1);
    }
    assert_point(resumed.positions[12 + 35], 0.5, 0, 0.5, 1e-6);
    sim_end(&saved);
    sim_end(&resumed);
}

static void what_is_out_of_order_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    Sim sim = sim_on(backend_under_test, SHEET);
    assert_succeeds(baize_world_save(sim.world, "a.ckpt", "a note", &error));
    assert_succeeds(baize_world_substep(sim.world, &error));
    uint64_t before = hash_of(sim.world);
    assert_int_equal(baize_world_save(sim.world, "a.ckpt", NULL, &error), BAIZE_INVALID_ARGUMENT);
    assert_int_equal(resume(sim.world), BAIZE_INVALID_ARGUMENT);
    assert_int_equal(hash_of(sim.world), before);
    sim_end(&sim);

    BaizeWorld *other = new_batch();
    assert_int_equal(resume(other), BAIZE_BAD_FILE);
    baize_world_destroy(other);
}

/* Its boxes grow past those that stand for "nothing here" in the tree of patches. */
static void a_cloth_that_flies_apart_fails_and_is_not_saved(void **state)
{
    (void)state;
    Sim sim =
        sim_on(backend_under_test, "cloths: [{grid: {size: [0.01, 0.01], particles: [30, 30]},"
                                   " material: {density: 1.0e-6}}]\n"
                                   "solver: {substeps: 4}");
    for (uint32_t v = 0; v < 2; ++v) {
        const double impulse[] = {v ? 1e15 : -1e15, v ? 1e15 : -1e15, v ? 1e15 : -1e15};
        assert_succeeds(baize_world_push_vertices(sim.world, &v, 1, impulse, &error));
    }
    assert_int_equal(baize_world_step(sim.world, &error), BAIZE_NOT_FINITE);
    assert_int_not_equal(baize_world_save(sim.world, "a.ckpt", NULL, &error), BAIZE_OK);
    assert_int_not_equal(access("a.ckpt", F_OK), 0);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_batch_keeps_all_that_its_caller_changed),
        scratch_test(what_is_out_of_order_is_refused_and_changes_nothing),
        scratch_test(a_cloth_that_flies_apart_fails_and_is_not_saved),
    };
    backend_under_test = on_cpu(1, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
