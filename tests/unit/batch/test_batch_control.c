/* Members that are changed through their worlds, members that fail, and calls that are refused. */
#include "support/batches.h"

static const char PLAYED[] =
    "air: {}\ntable: 7ft\ncloths: [{" SHEET
    ", translate: [0, 0.002, 0], pins: [{vertices: [0]}]}]\n"
    "colliders: [{sphere: {center: [0.05, 0.012, -0.05], radius: 0.01}}]\n"
    "balls: [{position: [-0.3, 0, -0.2]}, {position: [-0.23, 0, -0.2]}]\n"
    "grippers: [{position: [0.06, 0.002, 0.05], rotate: [0, 0, 90], max_opening: 0.004}]\n";

/* Changes scene `s` of a world of PLAYED scenes, by its own frame. `pin` is its first added one. */
static void play(BaizeWorld *world, uint32_t s, uint32_t frame, uint32_t pin)
{
    if (frame == 0) {
        BaizePinDef def = BAIZE_PIN_DEF_INIT;
        def.cloth = s;
        def.vertex_count = 1;
        def.vertices = (const uint32_t[]){12};
        assert_succeeds(baize_world_add_pin(world, &def, NULL, &error));
        def.select = BAIZE_SELECT_SPHERE;
        def.center[1] = def.radius = 0.5;
        def.center[0] = 9;
        def.begin = 0.02;
        assert_succeeds(baize_world_add_pin(world, &def, NULL, &error));
        assert_succeeds(baize_world_set_wind(world, s, (const double[]){0, 1, 0}, &error));
    } else if (frame < 4) {
        assert_succeeds(
            baize_world_move_pin(world, pin, (const double[]){-0.05, 0.005 * frame, 0.05}, &error));
        const uint32_t collider = 3 * s;
        assert_succeeds(baize_world_move_colliders(
            world, &collider, (const double[]){0.05, 0.0108, -0.05 + 0.002 * frame}, NULL, 1,
            &error));
    } else if (frame == 4) {
        assert_succeeds(baize_world_release_pin(world, s, &error));
        assert_succeeds(baize_world_set_gravity(world, s, (const double[]){1, -5, 0}, &error));
    }
    if (frame == 1) {
        assert_succeeds(
            baize_world_command_grippers(world, &s, (const double[]){0}, NULL, 1, &error));
        assert_succeeds(
            baize_world_push_ball(world, 2 * s, (const double[]){0.1, 0, 0}, NULL, &error));
    }
}

static void play_frame(BaizeBatch *batch)
{
    for (uint32_t m = 0; m < baize_batch_member_count(batch); ++m) {
        uint32_t scene = 0;
        BaizeWorld *world = baize_batch_member_world(batch, m, &scene);
        play(world, scene, baize_batch_member_frame(batch, m), baize_batch_member_pin(batch, m, 1));
    }
    batch_steps(batch, 1);
}

static void assert_played_as_alone(BaizeBatch *batch, uint32_t member)
{
    const BaizeScene *scene = batch->scenes.items[member];
    BaizeWorld *world = world_alone(scene, false);
    uint32_t frames = baize_batch_member_frame(batch, member);
    for (uint32_t frame = 0; frame < frames; ++frame) {
        play(world, 0, frame, 1);
        assert_succeeds(baize_world_step(world, &error));
    }
    for (uint32_t i = 0; i == 0 || baize_world_warning(world, i - 1) != NULL; ++i) {
        const char *own = baize_batch_member_warning(batch, member, i);
        const char *alone = baize_world_warning(world, i);
        assert_string_equal(own != NULL ? own : "", alone != NULL ? alone : "");
    }
    assert_int_equal(member_hash(batch, member), hash_alone(world, scene, frames));
}

/* What a caller reads of the last member after a frame, which is not state. */
typedef struct Felt {
    double pin[3];
    double collider[3];
    double events;
} Felt;

static Felt felt_by_last(BaizeBatch *batch)
{
    Felt felt = {0};
    uint32_t scene = 0;
    BaizeWorld *world = baize_batch_member_world(batch, 2, &scene);
    assert_succeeds(
        baize_world_read_pin_force(world, baize_batch_member_pin(batch, 2, 1), felt.pin, &error));
    assert_succeeds(baize_world_read_collider_force(world, 3 * scene, felt.collider, &error));
    for (uint32_t i = 0; baize_world_event(world, i) != NULL; ++i) {
        const BaizeEvent *event = baize_world_event(world, i);
        felt.events += event->scene == scene ? event->time : 0;
    }
    return felt;
}

static void a_reset_undoes_a_callers_changes_and_keeps_those_to_others(void **state)
{
    (void)state;
    BaizeScene *scenes[] = {scene_from(PLAYED), scene_from(PLAYED)};
    BaizeWorldDef def = backend_under_test;
    def.forces = def.events = true;
    BaizeBatch *batch = batch_with(def, (BaizeScene *[]){scenes[0], scenes[0], scenes[0]}, 3);
    play_frame(batch);
    reset_member(batch, 2, NULL);
    for (int frame = 0; frame < 3; ++frame) {
        play_frame(batch);
    }
    Felt before = felt_by_last(batch);
    assert_true(before.pin[1] != 0 && before.collider[1] != 0);
    assert_true(before.events > 2 / 60.0 && before.events < 3 / 60.0);
    assert_true(member_warns(batch, 0, "pin 2 grasped nothing"));
    for (uint32_t m = 0; m < 2; ++m) {
        reset_member(batch, m, scenes[m]);
        assert_int_equal(baize_batch_member_pin(batch, m, 1), UINT32_MAX);
        assert_false(member_warns(batch, m, "grasped"));
        Felt after = felt_by_last(batch);
        assert_memory_equal(&after, &before, sizeof after);
    }
    for (int frame = 0; frame < 3; ++frame) {
        play_frame(batch);
    }
    for (uint32_t m = 0; m < 3; ++m) {
        assert_played_as_alone(batch, m);
    }
    baize_batch_destroy(batch);
    baize_scene_destroy(scenes[0]);
    baize_scene_destroy(scenes[1]);
}

/* Puts NaN in the moves of all the member's particles and balls. */
static void spoil(BaizeBatch *batch, uint32_t member)
{
    uint32_t scene = 0;
    BaizeWorld *world = baize_batch_member_world(batch, member, &scene);
    const ScenePlan *plan = world_scene(world, scene);
    assert_succeeds(baize_world_set_gravity(world, scene, (const double[]){0, -9, 0}, &error));
    MappedBuffers mapped;
    assert_succeeds(MAP_BUFFERS(world->backend, &mapped, &error, WRITING(move), WRITING(balls)));
    for (uint32_t v = cloth_first_vertex(&world->model, plan->first_cloth); v < plan->vertex_end;
         ++v) {
        world_set_slot_vector(world, mapped.move, world->model.vertex_slots.items[v],
                              vec3(NAN, NAN, NAN));
    }
    for (uint32_t b = plan->first_ball; b < plan->ball_end; ++b) {
        Ball ball = world_ball(world, mapped.balls, b);
        ball.move[0] = NAN;
        mapped_set_record(&mapped, BUFFER_balls, b, &ball);
    }
    assert_succeeds(backend_unmap(&mapped, BAIZE_OK, &error));
}

/* The member must fail in the coming frame, and stay there through the next. */
static void assert_stops_alone(BaizeBatch *batch, uint32_t member)
{
    char name[32];
    (void)snprintf(name, sizeof name, "member %u: ", member);
    uint32_t before = baize_batch_member_frame(batch, member);
    assert_refused(baize_batch_step(batch, &error), BAIZE_NOT_FINITE, name);
    assert_refused(baize_batch_step(batch, &error), BAIZE_NOT_FINITE, name);
    assert_int_equal(baize_batch_member_frame(batch, member), before + 1);
    for (uint32_t m = 0; m < baize_batch_member_count(batch); ++m) {
        assert_int_equal(baize_batch_member_is_finite(batch, m), m != member);
    }
    void *bytes = NULL;
    size_t size = 0;
    assert_refused(baize_batch_save(batch, member, &bytes, &size, &error), BAIZE_NOT_FINITE, name);
}

static void a_member_that_is_not_finite_stops_alone_until_it_is_reset(void **state)
{
    (void)state;
    BaizeBatch *batch = batch_of_kinds(backend_under_test);
    for (uint32_t m = 0; m < KINDS; ++m) {
        spoil(batch, m);
        assert_stops_alone(batch, m);
        reset_member(batch, m, NULL);
        assert_true(baize_batch_member_is_finite(batch, m));
    }
    batch_steps(batch, 1);
    assert_members_are_as_alone(batch);
    baize_batch_destroy(batch);
}

#define COTTON "cloths: [{grid: {size: [0.1, 0.1], particles: [9, 9]}, material: cotton, pins: "
#define JUMP "begin: 0.005, path: {mode: absolute, keys: [{time: 0, position: [9, 0, 0]}]}"

/* Its neighbours are filtered, as it is, and share the scratch buffers of that. */
static void cloth_that_flies_apart_stays_lost_in_a_new_world(void **state)
{
    (void)state;
    BaizeScene *sound = scene_from(COTTON "[{vertices: [0]}]}]");
    BaizeScene *jumps = scene_from(COTTON "[{vertices: [0], " JUMP "}]}]");
    BaizeScene *other = scene_from(TORN);
    BaizeBatch *batch =
        batch_with(backend_under_test, (BaizeScene *[]){sound, jumps, sound, sound, sound}, 5);
    spoil(batch, 3);
    assert_refused(baize_batch_step(batch, &error), BAIZE_NOT_FINITE, "member 1: ");
    reset_member(batch, 0, other);
    reset_member(batch, 3, NULL);
    assert_refused(baize_batch_step(batch, &error), BAIZE_NOT_FINITE, "member 1: ");
    assert_int_equal(baize_batch_member_frame(batch, 2), 2);
    reset_member(batch, 1, sound);
    batch_steps(batch, 1);
    assert_members_are_as_alone(batch);
    baize_batch_destroy(batch);
    baize_scene_destroy(sound);
    baize_scene_destroy(jumps);
    baize_scene_destroy(other);
}

/* A lost member leaves its added pins behind. */
static void the_forces_of_others_stay_theirs_when_a_lost_member_changes_worlds(void **state)
{
    (void)state;
    BaizeScene *scenes[] = {scene_from(PLAYED), scene_from(PLAYED)};
    BaizeWorldDef def = backend_under_test;
    def.forces = true;
    BaizeBatch *batch = batch_with(def, (BaizeScene *[]){scenes[0], scenes[0], scenes[0]}, 3);
    play_frame(batch);
    play_frame(batch);
    spoil(batch, 1);
    assert_refused(baize_batch_step(batch, &error), BAIZE_NOT_FINITE, "member 1: ");
    Felt before = felt_by_last(batch);
    assert_true(before.pin[1] != 0);
    reset_member(batch, 0, scenes[1]);
    Felt after = felt_by_last(batch);
    assert_memory_equal(&after, &before, sizeof after);
    baize_batch_destroy(batch);
    baize_scene_destroy(scenes[0]);
    baize_scene_destroy(scenes[1]);
}

static void a_lost_member_does_not_stop_a_write_to_another(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{" SHEET "}]");
    BaizeBatch *batch = batch_with(backend_under_test, (BaizeScene *[]){scene, scene}, 2);
    spoil(batch, 0);
    assert_stops_alone(batch, 0);
    BaizeWorld *world = baize_batch_member_world(batch, 1, NULL);
    uint32_t count = baize_world_info(world)->vertex_count;
    float xyz[2 * 16][3];
    assert_succeeds(baize_world_read_positions(world, xyz[0], count, &error));
    xyz[count - 1][1] = 0.001F;
    assert_succeeds(baize_world_write_positions(world, xyz[0], count, &error));
    assert_succeeds(baize_world_read_positions(world, xyz[0], count, &error));
    assert_true(xyz[count - 1][1] == 0.001F);
    baize_batch_destroy(batch);
    baize_scene_destroy(scene);
}

static void a_refused_call_changes_nothing(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(TORN);
    BaizeScene *other = scene_from(SLEEPY);
    BaizeScene *falls =
        scene_from("preroll: 1\nfps: 1\nsolver: {substeps: 1}\ngravity: [0, -1e6, 0]\n"
                   "cloths: [{" SHEET ", pins: [{vertices: [0]}]}]");
    BaizeBatch *batch = batch_with(backend_under_test, (BaizeScene *[]){scene, other}, 2);
    batch_steps(batch, 1);
    BaizeCheckpoint *first = checkpoint_of(batch, 0);
    batch_steps(batch, 1);
    BaizeWorld *world = baize_batch_world(batch, 0);
    uint64_t hash = hash_of(world);
    assert_refused(baize_batch_reset(batch, (const uint32_t[]){0, 2}, NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "there is no member 2; the batch has 2");
    assert_refused(baize_batch_reset(batch, (const uint32_t[]){0, 0}, NULL, 2, &error),
                   BAIZE_INVALID_ARGUMENT, "members has 0 twice");
    assert_refused(baize_batch_reset(batch, NULL, (const BaizeScene *[]){other, falls}, 2, &error),
                   BAIZE_NOT_FINITE, "member 1: ");
    assert_refused(
        baize_batch_resume(batch, NULL, (const BaizeCheckpoint *[]){first, first}, 2, &error),
        BAIZE_BAD_FILE, "member 1: the saved state: the checkpoint is of another scene");
    assert_refused(
        baize_batch_resume(batch, NULL, (const BaizeCheckpoint *[]){first, NULL}, 2, &error),
        BAIZE_INVALID_ARGUMENT, "checkpoints[1] is NULL");
    bool is_done = false;
    assert_refused(baize_batch_step_for(batch, NAN, &is_done, &error), BAIZE_INVALID_ARGUMENT,
                   "seconds");
    const BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    assert_refused(baize_scene_add_ball(scene, &ball, &error), BAIZE_INVALID_ARGUMENT,
                   "a batch holds it");
    assert_ptr_equal(baize_batch_world(batch, 0), world);
    assert_int_equal(hash_of(world), hash);
    assert_int_equal(baize_batch_member_frame(batch, 1), 2);
    assert_null(baize_batch_member_world(batch, 2, NULL));
    baize_batch_destroy(batch);
    assert_succeeds(baize_scene_add_ball(scene, &ball, &error));

    assert_refused(baize_batch_create((const BaizeScene *[]){scene, NULL}, 2, NULL, &batch, &error),
                   BAIZE_INVALID_ARGUMENT, "scenes[1] is NULL");
    assert_refused(batch_create((const BaizeScene *[]){scene, falls}, 2, &backend_under_test,
                                members_share, &batch, &error),
                   BAIZE_NOT_FINITE, "member 1: ");
    baize_checkpoint_close(first);
    assert_refused(baize_checkpoint_read("baize", 5, &first, &error), BAIZE_BAD_FILE,
                   "not a checkpoint");
    assert_refused(baize_checkpoint_read("baizeckp", 8, &first, &error), BAIZE_BAD_FILE, "damaged");
    baize_scene_destroy(scene);
    baize_scene_destroy(other);
    baize_scene_destroy(falls);
}

static BaizeStatus note_threads(BaizeWorld *world, uint32_t index, void *threads, BaizeError *why)
{
    ((uint32_t *)threads)[index] = baize_world_info(world)->threads;
    return index > 0 ? FAIL(why, BAIZE_BAD_FILE, "task %u failed", index) : BAIZE_OK;
}

static void spare_threads_go_to_the_worlds(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(TORN);
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.threads = 5;
    BaizeBatch *batch = NULL;
    assert_succeeds(
        baize_batch_create((const BaizeScene *[]){scene, scene, scene}, 3, &def, &batch, &error));
    uint32_t threads[3] = {0};
    assert_refused(baize_batch_for_each_world(batch, note_threads, threads, &error), BAIZE_BAD_FILE,
                   "member 1: task 1 failed");
    assert_indices(threads, 3, 2, 2, 1);
    assert_contains(baize_world_info(baize_batch_world(batch, 2))->backend_reason, "too small");
    baize_batch_destroy(batch);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_reset_undoes_a_callers_changes_and_keeps_those_to_others),
        scratch_test(cloth_that_flies_apart_stays_lost_in_a_new_world),
        scratch_test(a_member_that_is_not_finite_stops_alone_until_it_is_reset),
        scratch_test(the_forces_of_others_stay_theirs_when_a_lost_member_changes_worlds),
        scratch_test(a_lost_member_does_not_stop_a_write_to_another),
        scratch_test(a_refused_call_changes_nothing),
    };
    const struct CMUnitTest once[] = {scratch_test(spare_threads_go_to_the_worlds)};
    return run_on_each_grouping(tests, COUNT_OF(tests), 2) +
           cmocka_run_group_tests(once, NULL, NULL);
}
