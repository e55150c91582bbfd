/* Racks and shots, as a scene takes them from a file and the C API. */
#include "support/scene_checks.h"

#include "base/maths.h"

#define RADIUS 0.028575
/* The first key of each goes on line 3. */
#define RACK "table: 9ft\nrack:\n  "
#define SHOTS "balls: [{}, {name: red, position: [1, 0, 0]}]\nshots:\n- "
/* Its next key goes on line 4. */
#define SHOT SHOTS "speed: 1\n  "

static const double *place_of(const BaizeScene *scene, uint32_t ball)
{
    return baize_scene_ball(scene, ball)->position;
}

/* Between neighbours in the rack. */
typedef struct Gaps {
    uint32_t count;
    double minimum;
    double mean;
} Gaps;

static Gaps gaps_of(const BaizeScene *scene)
{
    Gaps gaps = {.minimum = HUGE_VAL};
    for (uint32_t i = 1; i < baize_scene_ball_count(scene); ++i) {
        for (uint32_t j = 1; j < i; ++j) {
            double gap = point_distance(place_of(scene, i), place_of(scene, j)) - 2 * RADIUS;
            if (gap < RADIUS) {
                ++gaps.count;
                gaps.minimum = fmin(gaps.minimum, gap);
                gaps.mean += (gap - gaps.mean) / gaps.count;
            }
        }
    }
    return gaps;
}

static void assert_tight_rack(const BaizeScene *scene, uint32_t count, uint32_t contacts)
{
    assert_int_equal(baize_scene_ball_count(scene), 1 + count);
    for (uint32_t i = 0; i <= count; ++i) {
        assert_int_equal(baize_scene_ball(scene, i)->number, i);
    }
    assert_vector(place_of(scene, 0), -0.635, RADIUS, 0);
    assert_vector(place_of(scene, 1), 0.635, RADIUS, 0);
    Gaps gaps = gaps_of(scene);
    assert_int_equal(gaps.count, contacts);
    assert_near(gaps.minimum, 0, 1e-15);
    assert_near(gaps.mean, 0, 1e-15);
    const double *middle = place_of(scene, count == 9 ? 9 : 8);
    assert_near(middle[0], 0.635 + 2 * sqrt(3) * RADIUS, 1e-15);
    assert_near(middle[2], 0, 0);
    assert_null(baize_scene_warning(scene, 0));
}

static void racks_follow_the_rules(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("table: 9ft\nrack: nine");
    assert_tight_rack(scene, 9, 16);
    baize_scene_destroy(scene);

    scene = scene_from("table: 9ft\nrack: eight");
    assert_tight_rack(scene, 15, 30);
    int in_corners[2] = {0, 0};
    for (uint32_t i = 1; i <= 15; ++i) {
        in_corners[i > 8] += fabs(place_of(scene, i)[2]) > 3.5 * RADIUS;
    }
    assert_true(in_corners[0] == 1 && in_corners[1] == 1);
    baize_scene_destroy(scene);
}

static BaizeScene *noisy_rack(int seed, double gap)
{
    char yaml[100];
    snprintf(yaml, sizeof yaml, RACK "{gap: %g, noise: 0.001}\nseed: %d", gap, seed);
    return scene_from(yaml);
}

static void noise_widens_gaps_by_the_seed(void **state)
{
    (void)state;
    double last_z = HUGE_VAL;
    for (int seed = 0; seed < 200; ++seed) {
        double gap = seed % 2 == 0 ? 0 : 0.002;
        BaizeScene *scene = noisy_rack(seed, gap);
        BaizeScene *again = noisy_rack(seed, gap);
        assert_int_equal(baize_scene_hash(scene), baize_scene_hash(again));
        Gaps gaps = gaps_of(scene);
        assert_true(gaps.count == 30 && gaps.minimum >= gap);
        assert_near(gaps.mean, gap + 0.001, 0.0002); /* The inner balls' jitter cancels. */
        assert_true(place_of(scene, 8)[2] != last_z);
        last_z = place_of(scene, 8)[2];
        baize_scene_destroy(scene);
        baize_scene_destroy(again);
    }
}

static void a_rack_follows_the_listed_balls(void **state)
{
    (void)state;
    BaizeScene *scene =
        scene_from(RACK "{game: nine, radius: 0.026, mass: 0.14, friction: 0.1, restitution: 0.9}\n"
                        "springs: [{a: {ball: 0}, b: {ball: 9}}]\n"
                        "balls: [{position: [-1, 0, 0.2]}]");
    assert_int_equal(baize_scene_ball_count(scene), 10);
    assert_vector(place_of(scene, 0), -1, RADIUS, 0.2);
    const BaizeBallDef *ball = baize_scene_ball(scene, 9);
    assert_true(ball->number == 9 && ball->radius == 0.026 && ball->position[1] == 0.026);
    assert_true(ball->mass == 0.14 && ball->friction == 0.1 && ball->restitution == 0.9);
    baize_scene_destroy(scene);
}

static void every_key_of_a_shot_is_read(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(
        SHOTS "{ball: 0, at: rest, speed: 3, aim: 0, elevation: 0, offset: [0, 0.4],"
              " noise: {aim: 0.125, speed: 0.075}}\n"
              "- {name: jump, ball: red, at: 2, speed: 4, aim: -30, elevation: 45, cue_mass: 0.3,"
              " end_mass: 0, tip_friction: 0.5, tip_restitution: 0.8,"
              " noise: {elevation: 0.1, offset: [0.01, 0.02]}}\n"
              "- {speed: 1, noise: {offset: 0.03}}\n"
              "- {speed: 1, at: 2}\n");
    assert_int_equal(baize_scene_shot_count(scene), 4);
    assert_null(baize_scene_shot(scene, 4));
    const BaizeShotDef *shot = baize_scene_shot(scene, 0);
    assert_true(shot->at == BAIZE_AT_REST && shot->speed == 3 && shot->offset[1] == 0.4);
    assert_true(shot->noise.aim == 0.125 && shot->noise.speed == 0.075);
    shot = baize_scene_shot(scene, 1);
    assert_string_equal(shot->name, "jump");
    assert_true(shot->ball == 1 && shot->at == 2 && shot->aim == -30 && shot->elevation == 45);
    assert_true(shot->cue_mass == 0.3 && shot->end_mass == 0);
    assert_true(shot->tip_friction == 0.5 && shot->tip_restitution == 0.8);
    assert_true(shot->noise.elevation == 0.1 && shot->noise.offset[0] == 0.01 &&
                shot->noise.offset[1] == 0.02);
    shot = baize_scene_shot(scene, 2);
    assert_true(shot->ball == 0 && shot->at == BAIZE_AT_REST);
    assert_true(shot->noise.offset[0] == 0.03 && shot->noise.offset[1] == 0.03);
    baize_scene_destroy(scene);
}

static void faults_give_their_line(void **state)
{
    (void)state;
    const Fault faults[] = {
        {"fps: 60\nrack: eight", "s.yaml:2: a rack needs a table"},
        {"table: 9ft\nrack: ten", "s.yaml:2: rack must be eight or nine, but is 'ten'"},
        {RACK "game: 8", "s.yaml:3: rack.game must be eight or nine"},
        {RACK "gap: -1", "s.yaml:3: rack.gap is -1"},
        {RACK "noise: -1", "s.yaml:3: rack.noise is -1"},
        {RACK "radius: 0", "s.yaml:3: rack.radius is 0"},
        {RACK "mass: 0", "s.yaml:3: rack.mass is 0"},
        {RACK "gap: 0.2", "s.yaml:2: the rack reaches past the cushions"},
        {"shots:\n- speed: 1", "s.yaml:2: shots.0.ball is 0, but the scene has 0"},
        {SHOTS "aim: 1", "s.yaml:3: shots.0 needs 'speed'"},
        {SHOTS "speed: 0", "s.yaml:3: shots.0.speed is 0; use"},
        {SHOTS "speed: 101", "s.yaml:3: shots.0.speed is 101; use"},
        {SHOT "ball: 2", "s.yaml:4: shots.0.ball is 2, but the scene has 2"},
        {SHOT "ball: blue", "s.yaml:4: shots.0.ball is 'blue', but no ball has that name"},
        {SHOT "at: -1", "s.yaml:4: shots.0.at must be a number from 0, or rest"},
        {SHOT "at: 1e10", "s.yaml:4: shots.0.at is 10000000000"},
        {SHOT "at: 2\n- {speed: 1}\n- {speed: 1, at: 1}",
         "s.yaml:6: shots.2.at is 1 s, but shot 0 is at 2 s"},
        {SHOT "aim: 1e7", "s.yaml:4: shots.0.aim is 10000000"},
        {SHOT "elevation: -1", "s.yaml:4: shots.0.elevation is -1; use 0 to 90"},
        {SHOT "offset: [0.8, 0.7]", "s.yaml:4: shots.0.offset is [0.8, 0.7], which misses the"},
        {SHOT "offset: 0.4", "s.yaml:4: shots.0.offset must be [side, up]"},
        {SHOT "noise: {speed: -1}", "s.yaml:4: shots.0.noise.speed is -1"},
        {SHOT "noise: {aim: -1}", "s.yaml:4: shots.0.noise.aim is -1"},
        {SHOT "noise: {elevation: -1}", "s.yaml:4: shots.0.noise.elevation is -1"},
        {SHOT "noise: {offset: [0, -1]}", "s.yaml:4: shots.0.noise.offset.1 is -1"},
        {SHOT "cue_mass: 0", "s.yaml:4: shots.0.cue_mass is 0"},
        {SHOT "end_mass: -1", "s.yaml:4: shots.0.end_mass is -1"},
        {SHOT "tip_friction: -1", "s.yaml:4: shots.0.tip_friction is -1"},
        {SHOT "tip_restitution: 2", "s.yaml:4: shots.0.tip_restitution is 2"},
    };
    assert_faults(faults, COUNT_OF(faults));
}

static void a_refused_call_adds_nothing(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("table: 7ft");
    BaizeRackDef rack = BAIZE_RACK_DEF_INIT;
    rack.game = (BaizeGame)2;
    assert_refused(baize_scene_add_rack(scene, &rack, &error), BAIZE_INVALID_ARGUMENT, "game is 2");
    rack.game = BAIZE_GAME_NINE_BALL;
    rack.gap = 0.2;
    assert_refused(baize_scene_add_rack(scene, &rack, &error), BAIZE_INVALID_ARGUMENT, "reaches");
    assert_int_equal(baize_scene_ball_count(scene), 0);

    assert_succeeds(baize_scene_add_rack(scene, NULL, &error));
    assert_string_equal(baize_scene_ball(scene, 0)->name, "cue");
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    shot.offset[0] = NAN;
    assert_refused(baize_scene_add_shot(scene, &shot, &error), BAIZE_INVALID_ARGUMENT,
                   "offset is [nan, 0]");
    assert_int_equal(baize_scene_shot_count(scene), 0);
    baize_scene_destroy(scene);
}

static void the_hash_sees_all_of_a_shot_but_its_name(void **state)
{
    (void)state;
    const char *const scenes[] = {
        SHOTS "speed: 2",
        SHOT,
        SHOT "ball: 1",
        SHOT "at: 0",
        SHOT "aim: 1",
        SHOT "elevation: 1",
        SHOT "offset: [0.1, 0]",
        SHOT "offset: [0, 0.1]",
        SHOT "noise: {speed: 1}",
        SHOT "noise: {aim: 1}",
        SHOT "noise: {elevation: 1}",
        SHOT "noise: {offset: [1, 0]}",
        SHOT "noise: {offset: [0, 1]}",
        SHOT "cue_mass: 1",
        SHOT "end_mass: 1",
        SHOT "tip_friction: 1",
        SHOT "tip_restitution: 1",
        SHOT "\n- speed: 1",
    };
    assert_hashes_differ(scenes, COUNT_OF(scenes));
    assert_int_equal(hash_of(SHOT "name: lag\n  at: rest"), hash_of(SHOT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(racks_follow_the_rules),
        scratch_test(noise_widens_gaps_by_the_seed),
        scratch_test(a_rack_follows_the_listed_balls),
        scratch_test(every_key_of_a_shot_is_read),
        scratch_test(faults_give_their_line),
        scratch_test(a_refused_call_adds_nothing),
        scratch_test(the_hash_sees_all_of_a_shot_but_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
