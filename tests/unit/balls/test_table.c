/* Pockets, jaws, shots in turn, the event log, and cloth on a table. */
#include "support/worlds.h"

#define R 0.028575

static int keep_events(void **state)
{
    backend_under_test.events = true;
    return scratch_enter(state);
}

#define logged_test(test) cmocka_unit_test_setup_teardown(test, keep_events, scratch_leave)

typedef struct EventLog {
    BaizeEvent events[2000];
    size_t count;
    char words[200]; /* the names of the first */
} EventLog;

/* Valid until the next call. */
static const EventLog *play_out(Sim *sim)
{
    static EventLog logged;
    logged = (EventLog){0};
    do {
        require(baize_world_info(sim->world)->frame < 2000, "it never comes to rest");
        sim_run(sim, 1);
        for (uint32_t i = 0; baize_world_event(sim->world, i) != NULL; ++i) {
            const BaizeEvent *event = baize_world_event(sim->world, i);
            assert_true(logged.count < COUNT_OF(logged.events));
            assert_true(logged.count == 0 || event->time >= logged.events[logged.count - 1].time);
            logged.events[logged.count++] = *event;
            size_t used = strlen(logged.words);
            snprintf(logged.words + used, sizeof logged.words - used, "%s ",
                     baize_event_name(event->kind));
        }
    } while (is_busy(sim->world));
    return &logged;
}

static void each_pocket_takes_a_ball_and_records_it(void **state)
{
    (void)state;
    static const double places[][4] = {{-0.97, -0.335, -1, -1}, {0, -0.3, 0, -1},
                                       {0.97, -0.335, 1, -1},   {0.97, 0.335, 1, 1},
                                       {0, 0.3, 0, 1},          {-0.97, 0.335, -1, 1}};
    for (int k = 0; k < 2 * BAIZE_POCKET_COUNT; ++k) {
        const double *place = places[k / 2];
        double speed = k % 2 == 0 ? 0.5 : 10;
        Sim sim = sim_start("table: 9ft\nballs: [{position: [%g, 0, %g], velocity: [%g, 0, %g]}]",
                            place[0], place[1], speed * place[2], speed * place[3]);
        const EventLog *logged = play_out(&sim);
        assert_string_equal(logged->words, "pocket rest ");
        assert_int_equal(logged->events[0].other, k / 2);
        assert_int_equal(sim.balls[0].pocket, k / 2);
        assert_int_equal(sim.balls[0].motion, BAIZE_BALL_POCKETED);
        if (k == 3) { /* It slides for 0.335 m and the shelf. */
            assert_close("time", logged->events[0].time,
                         (10 - sqrt(100 - 0.4 * GRAVITY * 0.3398)) / (0.2 * GRAVITY), 1e-5);
        }
        sim_end(&sim);
    }
}

/* Along a cushion, a ball drops if it is slow, and rattles out if it is fast and a little off. */
static void jaws_take_a_slow_ball_and_rattle_a_fast_one(void **state)
{
    (void)state;
    Sim sim = sim_start("table: 9ft\nballs: [{position: [0.5, 0, %.17g], velocity: [0.8, 0, 0]}]",
                        0.635 - R);
    const EventLog *logged = play_out(&sim);
    print_message("frozen to the rail: %s\n", logged->words);
    assert_null(strstr(logged->words, "cushion"));
    assert_int_equal(sim.balls[0].pocket, 3);
    sim_end(&sim);

    sim = sim_start("table: 9ft\nballs: [{position: [0.5, 0, 0.55], velocity: [6, 0, 0.75]}]");
    logged = play_out(&sim);
    print_message("fast: %s\n", logged->words);
    assert_contains(logged->words, "cushion jaw jaw ");
    sim_end(&sim);
}

/* Straight at each point of a side pocket's jaw and a corner's, from all that a ball can. */
static void no_ball_escapes_at_the_point_of_a_jaw(void **state)
{
    (void)state;
    const double points[][2] = {{0.0643, 0.635}, {1.27 - 0.1159 * M_SQRT1_2, 0.635}};
    for (int i = 0; i < 14; ++i) {
        const double *point = points[i / 7];
        double angle = 20 + (i / 7 == 0 ? 22.0 : 14.0) * (i % 7);
        double direction[] = {cos(angle * M_PI / 180), sin(angle * M_PI / 180)};
        Sim sim = sim_start(
            "table: 9ft\nballs: [{position: [%.17g, 0, %.17g], velocity: [%.17g, 0, %.17g]}]",
            point[0] - 0.15 * direction[0], point[1] - 0.15 * direction[1], 15 * direction[0],
            15 * direction[1]);
        for (int frame = 0; frame < 20; ++frame) {
            sim_run(&sim, 1);
            const double *p = sim.balls[0].position;
            require(frame > 0 || baize_world_event(sim.world, 0) != NULL, "shot %d met nothing", i);
            assert_true(sim.balls[0].pocket != BAIZE_POCKET_OFF &&
                        hypot(p[0] - point[0], p[2] - point[1]) > R - 1e-4);
        }
        sim_end(&sim);
    }
}

static void a_ball_that_jumps_off_is_an_event(void **state)
{
    (void)state;
    Sim sim = sim_start("table: 9ft\nballs: [{position: [0.6, 0, 0.2]}, {position: [5, 0, "
                        "0]}]\nshots: [{speed: 6, elevation: 35, aim: -90}, {speed: 1}]");
    assert_string_equal(play_out(&sim)->words, "strike bounce off rest skip ");
    assert_int_equal(sim.balls[0].pocket, BAIZE_POCKET_OFF);
    assert_int_equal(sim.balls[1].pocket, BAIZE_POCKET_NONE);

    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    assert_int_equal(baize_world_strike(sim.world, &shot, &error), BAIZE_INVALID_ARGUMENT);
    assert_succeeds(baize_world_place_ball(sim.world, 0, (const double[]){0, 0, 0}, &error));
    assert_false(is_busy(sim.world));
    shot.speed = 0.3;
    shot.offset[1] = 0.6;
    assert_succeeds(baize_world_strike(sim.world, &shot, &error));
    assert_string_equal(play_out(&sim)->words, "miscue rest ");
    sim_end(&sim);
}

static void shots_wait_for_their_time_and_for_rest(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "table: {preset: 7ft, rolling_friction: 0.05}\nballs: [{}, {position: [0.2, 0, 0]}]\n"
        "shots: [{at: 0.5, speed: 0.6}, {ball: 1, speed: 0.1, aim: 90}]");
    const EventLog *logged = play_out(&sim);
    assert_string_equal(logged->words, "strike impact rest strike rest ");
    assert_near(logged->events[0].time, 0.5, 1e-12);
    assert_true(logged->events[1].ball == 0 && logged->events[1].other == 1);
    assert_point(logged->events[1].position, 0.2 - 2 * R, R, 0, 1e-6);
    assert_near(logged->events[3].time, logged->events[2].time, 1e-12);
    assert_true(sim.balls[1].position[2] < -0.001);
    sim_end(&sim);
}

static void noise_has_the_spread_that_was_asked_for(void **state)
{
    (void)state;
    enum {
        COUNT = 400
    };
    BaizeScene *scenes[COUNT];
    for (int k = 0; k < COUNT; ++k) {
        char yaml[200];
        snprintf(yaml, sizeof yaml,
                 "seed: %d\ntable: 9ft\nballs: [{}]\nshots: [{speed: 1, aim: 10, noise: {aim: 2}}]",
                 k);
        scenes[k] = scene_from(yaml);
    }
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch((const BaizeScene *const *)scenes, COUNT,
                                             &backend_under_test, &world, &error));
    assert_succeeds(baize_world_step(world, &error));
    static BaizeBallState balls[COUNT];
    assert_succeeds(baize_world_read_balls(world, balls, COUNT, &error));
    double sums[2] = {0};
    for (uint32_t k = 0; k < COUNT; ++k) {
        double miss = atan2(-balls[k].velocity[2], balls[k].velocity[0]) * 180 / M_PI - 10;
        sums[0] += miss / COUNT;
        sums[1] += miss * miss / COUNT;
        /* They are more than the log's first capacity, so the frame has been run twice. */
        assert_true(baize_world_event(world, k) != NULL && baize_world_event(world, k)->scene == k);
        baize_scene_destroy(scenes[k]);
    }
    assert_null(baize_world_event(world, COUNT));
    assert_int_equal(baize_world_info(world)->frame, 1);
    assert_near(sums[0], 0, 0.3); /* three standard errors */
    assert_near(sqrt(sums[1]), 2, 0.21);
    baize_world_destroy(world);
}

static void keeping_events_changes_no_bit(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int keeping = 0; keeping < 2; ++keeping) {
        backend_under_test.events = keeping;
        Sim sim = sim_start(
            "table: 9ft\nrack: eight\nshots: [{speed: 9, aim: 0.1}, {speed: 2, aim: 30}]");
        const EventLog *logged = play_out(&sim);
        print_message("%zu events in %u frames\n", logged->count,
                      baize_world_info(sim.world)->frame);
        assert_true(keeping ? logged->count > 50 : logged->count == 0);
        hashes[keeping] = hash_of(sim.world);
        sim_end(&sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_jump_onto_a_ball_neither_overlaps_nor_gains_energy(void **state)
{
    (void)state;
    for (int i = 0; i < 12; ++i) {
        Sim sim = sim_start(
            "table: 9ft\nballs: [{position: [-0.5, 0, 0]}, {position: [%.17g, 0, 0]}, {position: "
            "[%.17g, 0, 0]}]\nshots: [{speed: %g, elevation: %d, offset: [0.1, 0]}]",
            -0.5 + (i % 2 ? 0.104 : 2 * R), -0.5 - 2 * R, i < 6 ? 2 : 0.3, 45 + 10 * (i / 2 % 3));
        double before = HUGE_VAL;
        for (int frame = 0; frame < 40; ++frame) {
            sim_run(&sim, 1);
            double energy = 0;
            for (const BaizeBallState *ball = sim.balls; ball < sim.balls + 3; ++ball) {
                double distance = 0;
                for (int axis = 0; axis < 3; ++axis) {
                    energy += pow(ball->velocity[axis], 2) / 2 + pow(ball->spin[axis] * R, 2) / 5;
                    distance = hypot(distance, ball->position[axis] - sim.balls[0].position[axis]);
                }
                energy += GRAVITY * ball->position[1];
                assert_true(ball == sim.balls || distance > 2 * R - 3e-4);
            }
            require(energy < before + 1e-4, "shot %d gains %g J/kg in frame %d", i, energy - before,
                    frame);
            before = energy;
        }
        sim_end(&sim);
    }
}

static void rest_waits_for_a_slope_and_not_for_a_ball_that_is_held(void **state)
{
    (void)state;
    Sim sim =
        sim_start("table: 9ft\nballs: [{}, {position: [0.5, 0.3, 0]}, {position: [-0.5, 0, 0], "
                  "path: {hermite: {end: 0.2, x1: [0.1, 0, 0]}}}]\n"
                  "springs: [{a: {ball: 1}, b: {point: [0.5, 1, 0]}}]\nshots: [{speed: 0.02}]");
    const EventLog *logged = play_out(&sim);
    assert_string_equal(logged->words, "rest strike rest ");
    assert_near(logged->events[1].time, 0.3, 0.005);
    sim_end(&sim);

    sim = sim_start("gravity: [-0.5, -9.8, 0]\ntable: 9ft\nballs: [{velocity: [0.1, 0, 0]}]");
    for (int frame = 0; frame < 30; ++frame) {
        sim_run(&sim, 1);
        assert_null(baize_world_event(sim.world, 0));
    }
    assert_true(sim.balls[0].velocity[0] < -0.05);
    sim_end(&sim);
}

static void a_ball_from_outside_comes_into_play_only_over_the_bed(void **state)
{
    (void)state;
    Sim sim = sim_start("table: 9ft\nballs: [{position: [2, 0.03, 0], velocity: [-3, 3, 0]}, "
                        "{position: [3, 0.5, 0]}]");
    sim_run(&sim, 45);
    assert_true(sim.balls[0].position[1] > R - 1e-6);
    assert_near(sim.balls[1].position[1], 0.5 - GRAVITY * 0.75 * 0.75 / 2, 1e-4);
    sim_end(&sim);
}

/* Forty idle balls turn the broad phase on. At one substep, the middle ball goes three widths in
 * it. */
static void a_combination_plays_the_same_through_the_broad_phase(void **state)
{
    (void)state;
    double headings[3];
    for (int i = 0; i < 3; ++i) {
        char idle[1200] = "";
        for (int k = 0; k < (i > 0 ? 40 : 0); ++k) {
            snprintf(idle + strlen(idle), sizeof idle - strlen(idle), ",{position: [%d,-9,9]}", k);
        }
        char yaml[2048];
        snprintf(yaml, sizeof yaml,
                 "table: 9ft\nsolver: {substeps: %d}\nballs: [{position: [-0.05715, 0, 0]}, {}, "
                 "{position: [0.053, 0, 0.03]}%s]\nshots: [{speed: 9}]",
                 i < 2 ? 20 : 1, idle);
        BaizeScene *scene = scene_from(yaml);
        BaizeWorld *world = NULL;
        assert_succeeds(baize_world_create(scene, &backend_under_test, &world, &error));
        BaizeBallState balls[43];
        for (int frame = 0; frame < 3; ++frame) {
            assert_succeeds(baize_world_step(world, &error));
        }
        assert_succeeds(
            baize_world_read_balls(world, balls, baize_scene_ball_count(scene), &error));
        headings[i] = atan2(balls[2].velocity[2], balls[2].velocity[0]) * 180 / M_PI;
        assert_near(headings[i], headings[0], 0.05);
        baize_world_destroy(world);
        baize_scene_destroy(scene);
    }
    assert_near(headings[0], asin(0.03 / (2 * R)) * 180 / M_PI, 1);
}

#define COVER "material: {stretch: 20, shear: 5, friction: 0.5}"

static void cloth_lies_on_the_bed_and_the_rails(void **state)
{
    (void)state;
    Sim sim = sim_start("drag: 5\ntable: 7ft\ncloths: [{grid: {size: [0.1, 0.4], particles: [4, "
                        "13]}, translate: [-0.5, 0.05, -0.4], " COVER "},"
                        " {grid: {size: [0.02, 0.02], particles: [2, 2]}, translate: [0, 0.01, "
                        "0.56], material: {stretch: 1, shear: 1}}]");
    sim_run(&sim, 45);
    assert_near(sim.positions[0][1], 0.03629 + 0.004 + 0.001, 1e-4);
    assert_near(sim.positions[51][1], 0.001, 1e-4);
    assert_true(sim.positions[52][1] < -0.3); /* It has fallen through a pocket. */
    sim_end(&sim);
}

static void a_ball_rolls_over_loose_cloth_and_stops_on_it(void **state)
{
    (void)state;
    Sim sim =
        sim_start("table: {rolling_friction: 0.05}\ncloths: [{grid: {size: [0.4, 0.1], particles: "
                  "[17, 5]}, translate: [0.25, 0.001, 0], " COVER "}]\n"
                  "balls: [{position: [0, 0, 0.003], velocity: [0.6, 0, 0], spin: [0, 0, %.17g]}]",
                  -0.6 / R);
    play_out(&sim);
    /* On the bare bed it would go 0.367 m. */
    print_message("it stops after %.3f m\n", sim.balls[0].position[0]);
    assert_true(sim.balls[0].position[0] > 0.15 && sim.balls[0].position[0] < 0.367);
    assert_near(sim.balls[0].position[1], R + 0.002, 2e-4);
    sim_end(&sim);
}

static void a_net_catches_a_ball_and_sags(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "table: {pockets: nets}\nballs: [{position: [0, 0, 0.5], velocity: [0.3, 0, 5]}]");
    double deepest = 0;
    for (uint32_t v = 0; v < sim.count; ++v) {
        deepest = fmin(deepest, sim.positions[v][1]);
    }
    sim_run(&sim, 40);
    assert_int_equal(sim.balls[0].pocket, 4);
    print_message("the net is %.3f m deep, and the ball is at %.3f\n", -deepest,
                  sim.balls[0].position[1]);
    assert_true(sim.balls[0].position[1] < deepest + 3 * R &&
                sim.balls[0].position[1] > deepest - 0.05);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        logged_test(each_pocket_takes_a_ball_and_records_it),
        logged_test(jaws_take_a_slow_ball_and_rattle_a_fast_one),
        logged_test(no_ball_escapes_at_the_point_of_a_jaw),
        logged_test(a_ball_that_jumps_off_is_an_event),
        logged_test(shots_wait_for_their_time_and_for_rest),
        logged_test(noise_has_the_spread_that_was_asked_for),
        logged_test(keeping_events_changes_no_bit),
        logged_test(a_jump_onto_a_ball_neither_overlaps_nor_gains_energy),
        logged_test(rest_waits_for_a_slope_and_not_for_a_ball_that_is_held),
        logged_test(a_ball_from_outside_comes_into_play_only_over_the_bed),
        logged_test(a_combination_plays_the_same_through_the_broad_phase),
        logged_test(cloth_lies_on_the_bed_and_the_rails),
        logged_test(a_ball_rolls_over_loose_cloth_and_stops_on_it),
        logged_test(a_net_catches_a_ball_and_sags),
    };
    return run_on_each_backend(tests);
}
