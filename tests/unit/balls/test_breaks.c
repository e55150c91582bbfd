/* Noisy breaks, each judged in every frame. BAIZE_TEST_BREAKS says how many. */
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

typedef struct Hall {
    uint32_t first_seed;
    uint32_t count;
    BaizeScene *scenes[BATCH];
    bool is_faulty[BATCH];
    uint32_t first_ball[BATCH + 1];
    BaizeBallState before[BATCH * MAX_BALLS];
    BaizeBallState after[BATCH * MAX_BALLS];
} Hall;

static Footage footage_of(const Hall *hall, uint32_t table)
{
    uint32_t first = hall->first_ball[table];
    return (Footage){hall->scenes[table], hall->before + first, hall->after + first};
}

/* Overlaps of 0.2 mm could be seen, and a passing one has the bend of two paths besides. Energy
 * is allowed a hundred roundings of a float. */
static bool is_sound(const Verdict *verdict)
{
    return verdict->overlap < 2e-4 && verdict->table_overlap < 2e-4 && verdict->clearance > -2e-4 &&
           verdict->passing_overlap < 1e-3 && verdict->energy_rise < 1e-5;
}

static void print_verdict(const Verdict *verdict)
{
    print_message("overlap %.3g m, of the table %.3g m, in passing %.3g m; energy rise %.3g; "
                  "clearance %.3g m\n",
                  verdict->overlap, verdict->table_overlap, verdict->passing_overlap,
                  verdict->energy_rise, verdict->clearance);
}

/* Names the first frame in which each table goes wrong, and plays on. */
static void judge_tables(Verdict *all, Hall *hall, const BaizeWorld *world)
{
    uint32_t next = 0;
    for (uint32_t table = 0; table < hall->count; ++table) {
        Footage footage = footage_of(hall, table);
        Verdict verdict = VERDICT_INIT;
        bool is_struck = false;
        const BaizeEvent *event = NULL;
        for (; (event = baize_world_event(world, next)) && event->scene == table; ++next) {
            is_struck |= event->kind == BAIZE_EVENT_STRIKE || event->kind == BAIZE_EVENT_MISCUE;
            judge_event(&verdict, &footage, event);
        }
        judge_frame(&verdict, &footage, is_struck);
        if (!is_sound(&verdict) && !hall->is_faulty[table]) {
            hall->is_faulty[table] = true;
            print_message("seed %u, frame %u: ", hall->first_seed + table,
                          baize_world_info(world)->frame);
            print_verdict(&verdict);
        }
        verdict_add(all, &verdict);
    }
}

static bool is_busy(BaizeWorld *world)
{
    uint32_t busy = 0;
    assert_succeeds(baize_world_count_busy(world, &busy, &error));
    require(busy == 0 || baize_world_info(world)->frame < MAX_FRAMES, "%u never stop", busy);
    return busy > 0;
}

static void play_together(Verdict *verdict, Hall *hall)
{
    BaizeWorldDef def = backend_under_test;
    def.events = true;
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch((const BaizeScene *const *)hall->scenes, hall->count,
                                             &def, &world, &error));
    uint32_t balls = hall->first_ball[hall->count];
    uint32_t gone = verdict->pocketed + verdict->off;
    assert_succeeds(baize_world_read_balls(world, hall->after, balls, &error));
    while (is_busy(world)) {
        memcpy(hall->before, hall->after, balls * sizeof *hall->after);
        assert_succeeds(baize_world_step(world, &error));
        assert_succeeds(baize_world_read_balls(world, hall->after, balls, &error));
        judge_tables(verdict, hall, world);
    }
    for (const BaizeBallState *ball = hall->after; ball < hall->after + balls; ++ball) {
        gone += !is_in_play(ball);
        require(!is_in_play(ball) || squared(ball->velocity) + squared(ball->spin) == 0,
                "a ball still moves");
    }
    require(gone == verdict->pocketed + verdict->off, "a ball left play with no event");
    baize_world_destroy(world);
}

/* Alone and without events, a table must end with the bits that it had among the others. */
static void replay_alone(const Hall *hall, uint32_t table, BaizeWorldDef def)
{
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(hall->scenes[table], &def, &world, &error));
    while (is_busy(world)) {
        assert_succeeds(baize_world_step(world, &error));
    }
    BaizeBallState balls[MAX_BALLS];
    uint32_t count = baize_world_info(world)->ball_count;
    assert_succeeds(baize_world_read_balls(world, balls, count, &error));
    assert_memory_equal(balls, footage_of(hall, table).after, count * sizeof *balls);
    baize_world_destroy(world);
}

static void play_hall(Verdict *verdict, Hall *hall)
{
    for (uint32_t table = 0; table < hall->count; ++table) {
        hall->is_faulty[table] = false;
        hall->scenes[table] = make_break(hall->first_seed + table);
        hall->first_ball[table + 1] =
            hall->first_ball[table] + baize_scene_ball_count(hall->scenes[table]);
    }
    play_together(verdict, hall);
    for (uint32_t table = 0; table < hall->count; ++table) {
        if ((hall->first_seed + table) % ALONE_EVERY == 0) {
            replay_alone(hall, table, backend_under_test);
        }
        /* This is cheap enough to hold every one of a device's tables to the CPU's bits. */
        if (backend_under_test.backend == BAIZE_BACKEND_OPENCL) {
            replay_alone(hall, table, on_cpu(1, NULL));
        }
        baize_scene_destroy(hall->scenes[table]);
    }
}

static void breaks_are_sound_and_come_to_rest(void **state)
{
    (void)state;
    if (backend_under_test.backend == BAIZE_BACKEND_OPENCL) {
        skip_without_opencl();
    }
    const char *asked = getenv("BAIZE_TEST_BREAKS");
    uint32_t count = asked != NULL ? (uint32_t)strtoul(asked, NULL, 10) : DEFAULT_COUNT;
    require(count >= DEFAULT_COUNT, "BAIZE_TEST_BREAKS must be %d or more", DEFAULT_COUNT);
    static Hall hall;
    Verdict verdict = VERDICT_INIT;
    for (hall.first_seed = 0; hall.first_seed < count; hall.first_seed += BATCH) {
        hall.count = count - hall.first_seed < BATCH ? count - hall.first_seed : BATCH;
        play_hall(&verdict, &hall);
    }
    print_message("%u breaks at up to %.2f m/s: %u balls pocketed, and %u off the table\n", count,
                  verdict.top_speed, verdict.pocketed, verdict.off);
    print_verdict(&verdict);
    require(is_sound(&verdict), "the seeds above went wrong");
    require(verdict.top_speed > 12.5 && verdict.pocketed > 0 && verdict.off > 0,
            "the breaks are too tame to show anything");
}

/* Of ball 0 going from one place to another at a steady speed, with the rest as they start. */
static Verdict judge_move(const double from[3], const double to[3], double spin)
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
    Verdict verdict = VERDICT_INIT;
    judge_frame(&verdict, &(Footage){scene, frames[0], frames[1]}, false);
    baize_scene_destroy(scene);
    return verdict;
}

static void the_referee_sees_each_fault(void **state)
{
    (void)state;
    const double y = 0.028575;
#define AT(x, z) ((const double[]){x, y, z})
    assert_near(judge_move(AT(0.5, 0), AT(0.636 - 2 * y, 0), 0).overlap, 0.001, 1e-6);
    assert_near(judge_move(AT(0.6, -0.1), AT(0.6, 0.1), 0).passing_overlap, 2 * y - 0.035, 1e-6);
    assert_true(judge_move(AT(0.3, 0.5), AT(0.3, 0.61), 0).table_overlap > 0.002);
    assert_true(judge_move(AT(0.3, 0.6), AT(0.3, 0.8), 0).clearance < -0.03);
    assert_true(judge_move(AT(0, 0), AT(0.01, 0), 1).energy_rise > 1e-4);
#undef AT
}

int main(void)
{
    const struct CMUnitTest referee[] = {cmocka_unit_test(the_referee_sees_each_fault)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(breaks_are_sound_and_come_to_rest)};
    return cmocka_run_group_tests(referee, NULL, NULL) + run_on_each_backend(tests);
}
