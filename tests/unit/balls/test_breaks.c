/* Noisy breaks, each checked in every frame. BAIZE_TEST_BREAKS says how many. */
#include "support/pool_checks.h"

enum {
    DEFAULT_COUNT = 120,
    BATCH = 500,
    MAX_BALLS = 16,
    MAX_FRAMES = 60 * 60,
    ALONE_EVERY = 37, /* of the tables, these are played again on their own */
};

/* The cue ball leaves at 1.33 times the cue's speed, so the hardest of these sends it at 13 m/s. */
static BaizeScene *make_break(uint32_t seed)
{
    static const char *const tables[] = {"9ft", "8ft", "7ft"};
    static const double speeds[] = {9.8, 9.8, 9, 8, 6.5, 5, 3};
    static const double gaps[] = {0, 1e-5, 1e-4, 1e-3, 0};
    BaizeSceneDef def = BAIZE_SCENE_DEF_INIT;
    def.seed = seed;
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_create(&def, &scene, &error));
    BaizeTableDef table = BAIZE_TABLE_DEF_INIT;
    assert_succeeds(baize_table_preset_apply(tables[seed % 3], &table, &error));
    assert_succeeds(baize_scene_set_table(scene, &table, &error));

    BaizeBallDef cue_ball = BAIZE_BALL_DEF_INIT;
    cue_ball.position[0] = -table.length / 4;
    cue_ball.position[2] = 0.08 * table.width * ((int)(seed % 11) - 5);
    assert_succeeds(baize_scene_add_ball(scene, &cue_ball, &error));
    BaizeRackDef rack = BAIZE_RACK_DEF_INIT;
    rack.game = seed % 2 == 0 ? BAIZE_GAME_EIGHT_BALL : BAIZE_GAME_NINE_BALL;
    rack.noise = gaps[seed % COUNT_OF(gaps)];
    assert_succeeds(baize_scene_add_rack(scene, &rack, &error));

    /* A raised cue makes the ball hop into the rack, and now and then off the table. */
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    shot.speed = speeds[seed % COUNT_OF(speeds)];
    shot.aim = atan2(cue_ball.position[2], table.length / 2) * 180 / M_PI;
    shot.elevation = seed % 13 < 6 ? 0 : seed % 13 - 2;
    shot.noise =
        (BaizeShotNoise){.speed = 0.075, .aim = 0.5, .elevation = 0.1, .offset = {0.12, 0.12}};
    assert_succeeds(baize_scene_add_shot(scene, &shot, &error));
    return scene;
}

typedef struct Tables {
    uint32_t first_seed;
    uint32_t count;
    BaizeScene *scenes[BATCH];
    bool is_faulty[BATCH];
    uint32_t first_ball[BATCH + 1];
    BaizeBallState before[BATCH * MAX_BALLS];
    BaizeBallState after[BATCH * MAX_BALLS];
} Tables;

static FramePair frames_of(const Tables *batch, uint32_t table)
{
    uint32_t first = batch->first_ball[table];
    return (FramePair){batch->scenes[table], batch->before + first, batch->after + first};
}

/* docs/validation.md, for 10,000 breaks: 0.12 mm between balls, 0.008 mm in the table and 4e-9 of
 * the energy. Breaks are chaotic, so these allow for worse draws. An overlap in passing also has
 * the curvature of two paths. */
static bool is_sound(const Extremes *worst)
{
    return worst->overlap < 2e-4 && worst->table_overlap < 2e-5 && worst->clearance > -2e-4 &&
           worst->passing_overlap < 1e-3 && worst->energy_rise < 1e-7;
}

static void print_extremes(const Extremes *worst)
{
    print_message("overlap %.3g m, of the table %.3g m, in passing %.3g m; energy rise %.3g; "
                  "clearance %.3g m\n",
                  worst->overlap, worst->table_overlap, worst->passing_overlap, worst->energy_rise,
                  worst->clearance);
}

/* Names the first frame in which each table goes wrong, and plays on. */
static void check_tables(Extremes *all, Tables *batch, const BaizeWorld *world)
{
    uint32_t next = 0;
    for (uint32_t table = 0; table < batch->count; ++table) {
        FramePair pair = frames_of(batch, table);
        Extremes worst = EXTREMES_INIT;
        bool is_struck = false;
        const BaizeEvent *event = NULL;
        for (; (event = baize_world_event(world, next)) && event->scene == table; ++next) {
            is_struck |= event->kind == BAIZE_EVENT_STRIKE || event->kind == BAIZE_EVENT_MISCUE;
            check_event(&worst, &pair, event);
        }
        check_frame(&worst, &pair, is_struck);
        if (!is_sound(&worst) && !batch->is_faulty[table]) {
            batch->is_faulty[table] = true;
            print_message("seed %u, frame %u: ", batch->first_seed + table,
                          baize_world_info(world)->frame);
            print_extremes(&worst);
        }
        extremes_merge(all, &worst);
    }
}

static bool is_playing(BaizeWorld *world)
{
    require(baize_world_info(world)->frame < MAX_FRAMES, "the balls never stop");
    return is_busy(world);
}

static void play_together(Extremes *worst, Tables *batch)
{
    BaizeWorldDef def = backend_under_test;
    def.events = true;
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch((const BaizeScene *const *)batch->scenes, batch->count,
                                             &def, &world, &error));
    uint32_t balls = batch->first_ball[batch->count];
    uint32_t gone = worst->pocketed + worst->off;
    assert_succeeds(baize_world_read_balls(world, batch->after, balls, &error));
    while (is_playing(world)) {
        memcpy(batch->before, batch->after, balls * sizeof *batch->after);
        assert_succeeds(baize_world_step(world, &error));
        assert_succeeds(baize_world_read_balls(world, batch->after, balls, &error));
        check_tables(worst, batch, world);
    }
    for (const BaizeBallState *ball = batch->after; ball < batch->after + balls; ++ball) {
        gone += !is_in_play(ball);
        require(!is_in_play(ball) ||
                    length_squared(ball->velocity) + length_squared(ball->spin) == 0,
                "a ball still moves");
    }
    require(gone == worst->pocketed + worst->off, "a ball left play with no event");
    world_end(world);
}

/* Alone and without events, a table must end with the bits that it had among the others. */
static void replay_alone(const Tables *batch, uint32_t table, BaizeWorldDef def)
{
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(batch->scenes[table], &def, &world, &error));
    while (is_playing(world)) {
        assert_succeeds(baize_world_step(world, &error));
    }
    BaizeBallState balls[MAX_BALLS];
    uint32_t count = baize_world_info(world)->ball_count;
    assert_succeeds(baize_world_read_balls(world, balls, count, &error));
    assert_memory_equal(balls, frames_of(batch, table).after, count * sizeof *balls);
    baize_world_destroy(world);
}

static void play_batch(Extremes *worst, Tables *batch)
{
    for (uint32_t table = 0; table < batch->count; ++table) {
        batch->is_faulty[table] = false;
        batch->scenes[table] = make_break(batch->first_seed + table);
        batch->first_ball[table + 1] =
            batch->first_ball[table] + baize_scene_ball_count(batch->scenes[table]);
    }
    play_together(worst, batch);
    for (uint32_t table = 0; table < batch->count; ++table) {
        if ((batch->first_seed + table) % ALONE_EVERY == 0) {
            replay_alone(batch, table, backend_under_test);
        }
        /* This is cheap enough to hold every one of a device's tables to the CPU's bits. */
        if (backend_under_test.backend == BAIZE_BACKEND_OPENCL) {
            replay_alone(batch, table, on_cpu(1, NULL));
        }
        baize_scene_destroy(batch->scenes[table]);
    }
}

static void breaks_are_sound_and_come_to_rest(void **state)
{
    (void)state;
    const char *asked = getenv("BAIZE_TEST_BREAKS");
    uint32_t count = asked != NULL ? (uint32_t)strtoul(asked, NULL, 10) : DEFAULT_COUNT;
    require(count >= DEFAULT_COUNT, "BAIZE_TEST_BREAKS must be %d or more", DEFAULT_COUNT);
    static Tables batch;
    Extremes worst = EXTREMES_INIT;
    for (batch.first_seed = 0; batch.first_seed < count; batch.first_seed += BATCH) {
        batch.count = count - batch.first_seed < BATCH ? count - batch.first_seed : BATCH;
        play_batch(&worst, &batch);
    }
    print_message("%u breaks at up to %.2f m/s: %u balls pocketed, and %u off the table\n", count,
                  worst.top_speed, worst.pocketed, worst.off);
    print_extremes(&worst);
    require(is_sound(&worst), "the seeds above went wrong");
    require(worst.top_speed > 12.5 && worst.pocketed > 0 && worst.off > 0,
            "the breaks are too tame to show anything");
}

/* Of ball 0 going from one place to another at a steady speed, with the rest as they start. */
static Extremes check_move(const double from[3], const double to[3], double spin)
{
    BaizeScene *scene = make_break(0);
    BaizeBallState frames[2][MAX_BALLS] = {0};
    for (int frame = 0; frame < 2; ++frame) {
        for (uint32_t i = 0; i < MAX_BALLS; ++i) {
            const double *start = baize_scene_ball(scene, i)->position;
            frames[frame][i] = (BaizeBallState){.position = {start[0], 0.028575, start[2]},
                                                .pocket = BAIZE_POCKET_NONE};
        }
        for (int k = 0; k < 3; ++k) {
            frames[frame][0].position[k] = frame == 0 ? from[k] : to[k];
            frames[frame][0].velocity[k] = 60 * (to[k] - from[k]);
        }
    }
    frames[1][0].spin[1] = spin;
    Extremes worst = EXTREMES_INIT;
    check_frame(&worst, &(FramePair){scene, frames[0], frames[1]}, false);
    baize_scene_destroy(scene);
    return worst;
}

static void the_checks_see_each_fault(void **state)
{
    (void)state;
    const double y = 0.028575;
#define AT(x, z) ((const double[]){x, y, z})
    assert_near(check_move(AT(0.5, 0), AT(0.636 - 2 * y, 0), 0).overlap, 0.001, 1e-6);
    assert_near(check_move(AT(0.6, -0.1), AT(0.6, 0.1), 0).passing_overlap, 2 * y - 0.035, 1e-6);
    assert_true(check_move(AT(0.3, 0.5), AT(0.3, 0.61), 0).table_overlap > 0.002);
    assert_true(check_move(AT(0.3, 0.6), AT(0.3, 0.8), 0).clearance < -0.03);
    assert_true(check_move(AT(0, 0), AT(0.01, 0), 1).energy_rise > 1e-4);
#undef AT
}

int main(void)
{
    const struct CMUnitTest checks[] = {cmocka_unit_test(the_checks_see_each_fault)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(breaks_are_sound_and_come_to_rest)};
    return cmocka_run_group_tests(checks, NULL, NULL) + run_on_each_backend(tests);
}
