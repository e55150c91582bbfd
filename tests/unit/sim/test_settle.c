/* When a world has settled. */
#include "support/worlds.h"

#define NEVER (-1)
#define PATCH "{grid: {particles: [3, 3]}%s}"
#define AFLOAT "gravity: [0, 0, 0]\ncloths: [" PATCH "]\n%s"

static bool has_settled(const Sim *sim)
{
    bool settled = false;
    assert_succeeds(baize_world_has_settled(sim->world, &settled, &error));
    return settled;
}

/* The first frame, of the next 120, after which it has. */
static int settling_frame(Sim *sim)
{
    for (int frame = 0; frame < 120 && !has_settled(sim); ++frame) {
        sim_run(sim, 1);
    }
    return has_settled(sim) ? (int)baize_world_info(sim->world)->frame : NEVER;
}

static void it_waits_for_the_cloth_and_for_all_that_is_to_come(void **state)
{
    (void)state;
    const struct {
        const char *cloth;
        const char *scene;
        int frame;
    } cases[] = {
        {"", "", 15},
        {"", "fps: 100", 25},
        {"", "fps: 10", 3},
        {", velocity: [0.0009, 0, 0]", "", 15},
        {", velocity: [0.0008, 0.0008, 0]", "", NEVER},
        {", velocity: [0.0008, 0.0008, 0]", "rest_speed: 0.002", 15},
        /* 0.1 e^(-5 t) is 0.001 at frame 55.3, so the 56th is the first that is slower on average.
         */
        {", velocity: [0.1, 0, 0]", "drag: 5", 56 + 14},
        {", pins: [{vertices: [0]}]", "", 15},
        {", pins: [{vertices: [0], begin: 1}]", "", 75},
        {", pins: [{vertices: [0], end: 0.5}]", "", 45},
        {", pins: [{vertices: [0], end: 9}]", "", NEVER},
        {", pins: [{vertices: [0], path: {hermite: {begin: 0.5, end: 1}}}]", "", 75},
        {", pins: [{vertices: [0], end: 0.5, path: {hermite: {end: 9}}}]", "", 45},
        {", pins: [{vertices: [0], path: {spring: {begin: 1, target: [0, 0, 0]}}}]", "", 75},
        {"", "colliders: [{plane: {point: [0, -1, 0]}, path: {turn: {angle: 5, end: 1}}}]", 75},
        {"", "balls: [{position: [0, 1, 0], velocity: [0, 1, 0]}]", NEVER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        Sim sim = sim_start(AFLOAT, cases[i].cloth, cases[i].scene);
        int frame = settling_frame(&sim);
        require(frame == cases[i].frame, "'%s' '%s': frame %d", cases[i].cloth, cases[i].scene,
                frame);
        sim_end(&sim);
    }
}

static void a_cloth_that_is_let_go_has_not_settled_until_it_lands(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [" PATCH "]\ncolliders: [{plane: {point: [0, -1, 0]}}]",
                        ", pins: [{box: [[-1, -1, -1], [1, 1, 1]], end: 0.5}]");
    /* The fall takes 0.451 s, or 27.1 frames. */
    assert_in_range(settling_frame(&sim), 30 + 28 + 15, 30 + 28 + 16);
    sim_end(&sim);
}

static void it_waits_for_shots_and_balls(void **state)
{
    (void)state;
    Sim sim = sim_start("table: 9ft\nballs: [{position: [0, 0.028575, 0]}]\n"
                        "shots: [{at: 0.5, speed: 0.05}]");
    assert_in_range(settling_frame(&sim), 40, 119);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    assert_true(sim.balls[0].position[0] > 0.005);
    sim_end(&sim);
}

static void a_gap_or_a_restore_starts_the_wait_again(void **state)
{
    (void)state;
    Sim sim = sim_start(AFLOAT, ", material: {tear: 0.5}", "");
    assert_int_equal(settling_frame(&sim), 15);
    sim_run(&sim, 2);
    assert_int_equal(settling_frame(&sim), 17 + 15);
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &snapshot, &error));
    assert_succeeds(baize_world_restore(sim.world, snapshot, &error));
    baize_snapshot_destroy(snapshot);
    assert_int_equal(settling_frame(&sim), 32 + 15);

    assert_succeeds(baize_world_set_gravity(sim.world, 0, (double[]){0, -1, 0}, &error));
    sim_run(&sim, 1);
    assert_false(has_settled(&sim));
    assert_refused(baize_world_has_settled(sim.world, NULL, &error), BAIZE_INVALID_ARGUMENT,
                   "settled");
    sim_end(&sim);
}

static void a_batch_waits_for_its_last_scene(void **state)
{
    (void)state;
    BaizeScene *drifting = scene_from("gravity: [0, 0, 0]\nrest_speed: 1\ncloths: [{grid: "
                                      "{particles: [2, 2]}, velocity: [0.5, 0, 0]}]");
    BaizeScene *held = scene_from("gravity: [0, 0, 0]\nfps: 100\ncloths: [{grid: {particles: [2, "
                                  "2]}, pins: [{vertices: [0], end: 0.5}]}]");
    const BaizeScene *scenes[] = {drifting, held};
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch(scenes, 2, &backend_under_test, &world, &error));
    Sim sim = sim_of(world);
    assert_int_equal(settling_frame(&sim), 75);
    sim_end(&sim);
    baize_scene_destroy(drifting);
    baize_scene_destroy(held);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_waits_for_the_cloth_and_for_all_that_is_to_come),
        scratch_test(a_cloth_that_is_let_go_has_not_settled_until_it_lands),
        scratch_test(it_waits_for_shots_and_balls),
        scratch_test(a_gap_or_a_restore_starts_the_wait_again),
        scratch_test(a_batch_waits_for_its_last_scene),
    };
    backend_under_test = on_cpu(1, NULL); /* The host judges, whatever the back end. */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
