/* Paths, grasps and soft pins, as a scene takes them from a file and from the C API. */
#include "support/scene_checks.h"

/* The pin's next key goes on line 5. */
#define PIN "cloths:\n- grid: {particles: [4, 4]}\n  pins:\n  - vertices: [0]\n    "
/* The path's first key goes on line 3. */
#define PATH "balls:\n- path:\n    "

static void sofas_example_is_read_as_written(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(
        PIN "path:\n"
            "      hermite: {begin: 0, end: 5, x0: [0, 0, 0], dx0: [0, 10, 0], x1: [5, 0, 0],\n"
            "                dx1: [0, 5, 0], sx0: [1, 0], sx1: [0, 2]}\n"
            "      mode: absolute\n"
            "      outside: free\n");
    const BaizePinDef *pin = baize_scene_pin(scene, 0);
    assert_true(pin->begin == 0 && pin->end == BAIZE_NEVER);
    const BaizePathDef *path = pin->path;
    assert_int_equal(path->mode, BAIZE_PATH_ABSOLUTE);
    assert_int_equal(path->outside, BAIZE_OUTSIDE_FREE);
    assert_int_equal(path->hermite_count, 1);
    assert_true(path->keys == NULL && path->turns == NULL && path->spring == NULL);
    assert_false(path->has_pivot);
    const BaizeHermiteDef *segment = path->hermite;
    assert_near(segment->end, 5, 0);
    assert_vector(segment->dx0, 0, 10, 0);
    assert_vector(segment->x1, 5, 0, 0);
    assert_vector(segment->dx1, 0, 5, 0);
    assert_true(segment->sx0[0] == 1 && segment->sx1[1] == 2);
    assert_null(baize_scene_warning(scene, 0));
    baize_scene_destroy(scene);
}

static void lists_go_on_from_the_pins_begin_and_from_the_item_before(void **state)
{
    (void)state;
    BaizeScene *scene =
        scene_from(PIN "path:\n"
                       "      hermite: [{end: 2, x1: [1, 2, 3]}, {end: 3}, {begin: 4, end: 5}]\n"
                       "      turn: [{angle: 90, end: 6}, {angle: 5, end: 7, ease: false}]\n"
                       "      pivot: [0, 1, 0]\n"
                       "    begin: 1\n"
                       "  - {vertices: [1], begin: 2, path: {spring: {target: [1, 0, 0]}}}");
    const BaizePathDef *path = baize_scene_pin(scene, 0)->path;
    assert_true(path->hermite[0].begin == 1 && path->hermite[1].begin == 2);
    assert_near(path->hermite[2].begin, 4, 0);
    assert_vector(path->hermite[1].x0, 1, 2, 3);
    assert_true(path->turns[0].begin == 1 && path->turns[1].begin == 6);
    assert_true(path->turns[0].ease && !path->turns[1].ease);
    assert_vector(path->turns[0].axis, 0, 1, 0);
    assert_true(path->has_pivot);
    const BaizePathSpringDef *spring = baize_scene_pin(scene, 1)->path->spring;
    assert_true(spring->begin == 2 && spring->frequency == 1 && spring->damping_ratio == 1);
    baize_scene_destroy(scene);
}

static void colliders_and_balls_take_paths(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(
        "colliders:\n"
        "- plane: {}\n"
        "  path:\n"
        "    keys:\n"
        "    - {time: 0, position: [1, 0, 0], velocity: [0, 2, 0]}\n"
        "    - {time: 1, rotate: [0, 0, 30]}\n"
        "- {plane: {}, path: null}\n"
        "balls:\n"
        "- path: {hermite: {end: 1}, keys: [{time: 1, rotate: [9, 0, 0]}], turn: null}\n");
    const BaizeKeyDef *keys = baize_scene_collider(scene, 0)->path->keys;
    assert_true(keys[0].has_position && keys[0].has_velocity && !keys[0].has_rotate);
    assert_true(!keys[1].has_position && !keys[1].has_velocity && keys[1].has_rotate);
    assert_vector(keys[0].velocity, 0, 2, 0);
    assert_vector(keys[1].rotate, 0, 0, 30);
    assert_null(baize_scene_collider(scene, 1)->path);
    assert_int_equal(baize_scene_ball(scene, 0)->path->key_count, 1);
    baize_scene_destroy(scene);
}

static void only_a_later_region_waits_to_select(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(PIN "begin: 1\n"
                                       "    frequency: 5\n"
                                       "    damping_ratio: 0.5\n"
                                       "  - {box: [[7, 7, 7], [8, 8, 8]], begin: 1, end: 2}\n"
                                       "  - {sphere: {radius: 2}, begin: 1, end: never}\n"
                                       "  - {sphere: {radius: 2}, end: 1, stiffness: rigid}\n");
    const BaizePinDef *pin = baize_scene_pin(scene, 0);
    assert_indices(pin->vertices, pin->vertex_count, 0);
    assert_true(pin->softness.frequency == 5 && pin->softness.damping_ratio == 0.5);
    pin = baize_scene_pin(scene, 1);
    assert_true(pin->select == BAIZE_SELECT_BOX && pin->vertex_count == 0 && pin->end == 2);
    assert_vector(pin->box_max, 8, 8, 8);
    pin = baize_scene_pin(scene, 2);
    assert_true(pin->select == BAIZE_SELECT_SPHERE && pin->radius == 2 && pin->end == BAIZE_NEVER);
    pin = baize_scene_pin(scene, 3);
    assert_true(pin->select == BAIZE_SELECT_VERTICES && pin->vertex_count == 16);
    assert_near(pin->softness.stiffness, 0, 0);
    baize_scene_destroy(scene);
}

static void faults_of_time_give_their_line(void **state)
{
    (void)state;
    const Fault faults[] = {
        {PIN "begin: 2\n    end: 2",
         "s.yaml:6: cloths.0.pins.0.end is 2, but must be after begin, which is 2 s"},
        {PIN "begin: -1\n    path: {hermite: {end: 1}}", "s.yaml:5: cloths.0.pins.0.begin is -1"},
        {PIN "end: soon", "s.yaml:5: cloths.0.pins.0.end must be a finite number, or never"},
        {PIN "begin: 3\n    path: {hermite: {end: 2}}",
         "s.yaml:6: cloths.0.pins.0.path.hermite.end"},
        {PIN "end: 1\n    path:\n      hermite: {begin: 1, end: 2}\n      outside: free",
         "s.yaml:8: cloths.0.pins.0.path.outside is free, and no part"},
        {PATH "hermite: {end: 1e-7}", "by at least 1e-06 s"},
        {PATH "hermite: {end: 2e9}", "path.hermite.end is 2000000000; use 0 to 1000000000 s"},
        {PATH "hermite:\n    - end: 1\n    - x1: [1, 0, 0]\n      end: 1",
         "s.yaml:6: balls.0.path.hermite.1.end is 1, but must be after"},
        {PATH "hermite:\n    - end: 2\n    - end: 3\n      begin: 1.5",
         "s.yaml:6: balls.0.path.hermite.1.begin is 1.5, but the one before it ends at 2 s"},
        {PATH "hermite:\n    - begin: 1\n      end: 0",
         "s.yaml:5: balls.0.path.hermite.0.end is 0"},
        {PATH "turn:\n      angle: 1\n      end: 0", "s.yaml:5: balls.0.path.turn.end is 0"},
        {PATH "turn:\n    - {angle: 1, begin: 3, end: 4}\n    - {angle: 1, begin: 1, end: 2}",
         "s.yaml:5: balls.0.path.turn.1.begin is 1, but the one before"},
        {PATH "keys:\n    - {time: 1, rotate: [0, 0, 0]}\n    - {time: 1, rotate: [0, 0, 0]}",
         "s.yaml:5: balls.0.path.keys.1.time is 1, but the key before it is at 1 s"},
        {PATH "hermite:\n      begin: 2\n      end: 1", "s.yaml:5: balls.0.path.hermite.end is 1"},
    };
    assert_faults(faults, COUNT_OF(faults));
    assert_string_equal(error.key, "balls.0.path.hermite.end");
}

static void other_faults_give_their_line(void **state)
{
    (void)state;
    const Fault faults[] = {
        {PIN "frequency: -2", "s.yaml:5: cloths.0.pins.0.frequency is -2"},
        {PIN "stiffness: 0", "s.yaml:5: cloths.0.pins.0.stiffness is 0 with no damping"},
        {PIN "path: {}", "s.yaml:5: cloths.0.pins.0.path is empty"},
        {PIN "path: [1]", "s.yaml:5: cloths.0.pins.0.path must be a map"},
        {PIN "\n  - {box: [[1, 1, 1], [0, 2, 2]], begin: 1}",
         "s.yaml:6: cloths.0.pins.1.box selects"},
        {PATH "spring:\n      target: [0, 0, 0]\n      frequency: -2",
         "s.yaml:5: balls.0.path.spring.frequency is -2"},
        {PATH "spring: {}", "s.yaml:3: balls.0.path.spring needs 'target'"},
        {PATH "hermite: {}", "s.yaml:3: balls.0.path.hermite needs 'end'"},
        {PATH "hermite: 1", "s.yaml:3: balls.0.path.hermite must be a map"},
        {PATH "hermite: []", "s.yaml:2: balls.0.path is empty"},
        {PATH "hermit: {}", "nearest known key is 'hermite'"},
        {PATH "hermite:\n      end: 1\n      sx1:\n      - 0\n      - 1001",
         "s.yaml:7: balls.0.path.hermite.sx1.1 is 1001"},
        {PATH "hermite: {end: 1}\n    spring: {target: [0, 0, 0]}",
         "s.yaml:4: balls.0.path.spring and path.hermite both give the position"},
        {PATH "hermite: {end: 1}\n    keys: [{time: 0, position: [0, 0, 0]}]",
         "s.yaml:4: balls.0.path.keys and path.hermite both"},
        {PATH "keys: [{time: 0, rotate: [0, 0, 0]}]\n    turn: {angle: 1, end: 1}",
         "s.yaml:4: balls.0.path.turn and the rotate of path.keys both"},
        {PATH "keys: {time: 0}", "s.yaml:3: balls.0.path.keys must be a list"},
        {PATH "keys:\n    - time: 0", "s.yaml:4: balls.0.path.keys.0 needs a position, a rotate"},
        {PATH "keys:\n    - time: 0\n      velocity: [0, 0, 0]",
         "s.yaml:5: balls.0.path.keys.0.velocity needs a position"},
        {PATH "keys: [{time: 0, position: [0, 0, 0]}]\n    outside: free",
         "s.yaml:4: balls.0.path.outside is free, but one key lasts no time"},
        {PATH "turn: {end: 1}", "s.yaml:3: balls.0.path.turn needs 'angle'"},
        {PATH "turn: {angle: 1, end: 1, axis: [0, 0, 0]}",
         "s.yaml:3: balls.0.path.turn.axis is zero"},
        {PATH "mode: relative", "s.yaml:3: balls.0.path.mode must be offset or absolute"},
        {PATH "outside: loop", "s.yaml:3: balls.0.path.outside must be hold or free"},
        {"colliders:\n- plane: {}\n  path:\n    hermite: {end: 1}\n    outside: free",
         "s.yaml:5: colliders.0.path.outside is free, but only its path can move a collider"},
    };
    assert_faults(faults, COUNT_OF(faults));
}

static void assert_warns(const char *yaml, const char *part)
{
    BaizeScene *scene = scene_from(yaml);
    const char *warning = baize_scene_warning(scene, 0);
    require((warning != NULL) == (part != NULL), "%s\ngives: %s", yaml, warning ? warning : "none");
    if (part != NULL) {
        assert_contains(warning, part);
        assert_null(baize_scene_warning(scene, 1));
    }
    baize_scene_destroy(scene);
}

static void jumps_and_paths_to_one_point_are_warned_of(void **state)
{
    (void)state;
#define JUMP "hermite: [{end: 1, x1: [1, 0, 0]}, {end: 2, x0: [3, 0, 0]}]"
    assert_warns(PATH JUMP, "ball 0 jumps 2 m at 1 s");
    assert_warns(PATH JUMP "\n    outside: free", NULL);
    assert_warns("colliders: [{name: lid, plane: {}, path: {" JUMP "}}]", "collider 'lid' jumps");
#define ABSOLUTE "path: {mode: absolute, hermite: {end: 2}"
    assert_warns(PIN "\n  - {vertices: [1, 2], " ABSOLUTE "}}", "pin 1 has an absolute Hermite");
    assert_warns(PIN "\n  - {sphere: {radius: 1}, begin: 1, " ABSOLUTE "}}",
                 "give the path a pivot");
    assert_warns(PIN "\n  - {vertices: [1, 2], " ABSOLUTE ", pivot: [0, 0, 0]}}", NULL);
    assert_warns(PIN "\n  - {vertices: [1, 2], " ABSOLUTE ", turn: {angle: 1, end: 1}}}", NULL);
    assert_warns(PIN ABSOLUTE "}", NULL);
}

static void the_hash_sees_all_that_has_an_effect(void **state)
{
    (void)state;
    const char *const scenes[] = {
        PIN,
        PIN "begin: 1",
        PIN "end: 1",
        PIN "frequency: 1",
        PIN "stiffness: 1",
        PIN "path: {hermite: {end: 1}}",
        PIN "\n  - {begin: 1, sphere: {radius: 1}}",
        PIN "\n  - {begin: 1, sphere: {radius: 2}}",
        PIN "\n  - {begin: 1, sphere: {radius: 1, center: [1, 0, 0]}}",
        PIN "\n  - {begin: 1, box: [[0, 0, 0], [1, 1, 1]]}",
        PIN "\n  - {begin: 1, box: [[1, 0, 0], [1, 1, 1]]}",
        PIN "\n  - {begin: 1, box: [[0, 0, 0], [2, 1, 1]]}",
        "colliders: [{plane: {}}]",
        "colliders: [{plane: {}, path: {hermite: {end: 1}}}]",
        "balls: [{}]",
        PATH "hermite: {end: 1}",
        PATH "hermite: {end: 1}\n    mode: absolute",
        PATH "hermite: {end: 1}\n    outside: free",
        PATH "hermite: {end: 1}\n    pivot: [0, 0, 0]",
        PATH "hermite: {end: 1}\n    pivot: [0, 0, 1]",
        PATH "hermite: {end: 2}",
        PATH "hermite: {end: 2, begin: 1}",
        PATH "hermite: {end: 1, x0: [1, 0, 0]}",
        PATH "hermite: {end: 1, dx0: [1, 0, 0]}",
        PATH "hermite: {end: 1, x1: [1, 0, 0]}",
        PATH "hermite: {end: 1, dx1: [1, 0, 0]}",
        PATH "hermite: {end: 1, sx0: [0, 1]}",
        PATH "hermite: {end: 1, sx1: [0, 1]}",
        PATH "keys: [{time: 0, position: [0, 0, 0]}]",
        PATH "keys: [{time: 1, position: [0, 0, 0]}]",
        PATH "keys: [{time: 0, position: [0, 0, 0], velocity: [0, 0, 0]}]",
        PATH "keys: [{time: 0, rotate: [0, 0, 0]}]",
        PATH "turn: {angle: 1, end: 2}",
        PATH "turn: {angle: 2, end: 2}",
        PATH "turn: {angle: 1, end: 1}",
        PATH "turn: {angle: 1, end: 2, begin: 1}",
        PATH "turn: {angle: 1, end: 2, ease: false}",
        PATH "turn: {angle: 1, end: 2, axis: [1, 0, 0]}",
        PATH "spring: {target: [0, 0, 0]}",
        PATH "spring: {target: [1, 0, 0]}",
        PATH "spring: {target: [0, 0, 0], begin: 1}",
        PATH "spring: {target: [0, 0, 0], frequency: 2}",
        PATH "spring: {target: [0, 0, 0], damping_ratio: 2}",
    };
    assert_hashes_differ(scenes, COUNT_OF(scenes));
    assert_int_equal(hash_of(PATH "hermite: [{begin: 0, end: 1, sx0: [1, 0]}]\n    mode: offset"),
                     hash_of(PATH "hermite: {end: 1}"));
    assert_int_equal(hash_of(PIN "stiffness: rigid\n    name: hook"), hash_of(PIN));
}

static BaizeStatus add_driven_ball(BaizeScene *scene, const BaizePathDef *path)
{
    BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    ball.path = path;
    return baize_scene_add_ball(scene, &ball, &error);
}

static void a_path_is_copied_without_what_it_does_not_use(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("{}");
    BaizeKeyDef key = {.size = sizeof key, .has_position = true, .position = {1}, .rotate = {NAN}};
    BaizePathDef path = {.size = sizeof path, .key_count = 1, .keys = &key, .pivot = {NAN}};
    assert_succeeds(add_driven_ball(scene, &path));
    key.position[0] = 2;
    path.key_count = 0;
    const BaizePathDef *kept = baize_scene_ball(scene, 0)->path;
    assert_int_equal(kept->key_count, 1);
    assert_vector(kept->keys->position, 1, 0, 0);
    assert_vector(kept->keys->rotate, 0, 0, 0);
    assert_vector(kept->pivot, 0, 0, 0);
    baize_scene_destroy(scene);
}

static void assert_checked(BaizeScene *scene, const BaizePathDef *path, double *value,
                           const char *key)
{
    const double bad[] = {NAN, HUGE_VAL, 1e200, -1e200};
    double good = *value;
    for (size_t i = 0; i < COUNT_OF(bad); ++i) {
        *value = bad[i];
        assert_refused(add_driven_ball(scene, path), BAIZE_INVALID_ARGUMENT, key);
        assert_string_equal(error.key, key);
    }
    *value = good;
}

static void every_number_of_a_path_refuses_nan_and_the_absurd(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("{}");
    BaizeHermiteDef segment = {.size = sizeof segment, .end = 1};
    BaizeTurnDef turn = {.size = sizeof turn, .end = 1, .axis = {1}};
    BaizeKeyDef key = {
        .size = sizeof key, .has_position = true, .has_velocity = true, .has_rotate = true};
    BaizePathSpringDef spring = BAIZE_PATH_SPRING_DEF_INIT;
    BaizePathDef curved = {.size = sizeof curved, .hermite_count = 1, .hermite = &segment};
    BaizePathDef keyed = {.size = sizeof keyed, .key_count = 1, .keys = &key, .has_pivot = true};
    BaizePathDef sprung = {
        .size = sizeof sprung, .spring = &spring, .turn_count = 1, .turns = &turn};
    const struct {
        const BaizePathDef *path;
        double *value;
        const char *key;
    } numbers[] = {
        {&curved, &segment.begin, "path.hermite.0.begin"},
        {&curved, &segment.end, "path.hermite.0.end"},
        {&curved, &segment.x0[0], "path.hermite.0.x0.0"},
        {&curved, &segment.dx0[1], "path.hermite.0.dx0.1"},
        {&curved, &segment.x1[2], "path.hermite.0.x1.2"},
        {&curved, &segment.dx1[0], "path.hermite.0.dx1.0"},
        {&curved, &segment.sx0[0], "path.hermite.0.sx0.0"},
        {&curved, &segment.sx1[1], "path.hermite.0.sx1.1"},
        {&keyed, &key.time, "path.keys.0.time"},
        {&keyed, &key.position[0], "path.keys.0.position.0"},
        {&keyed, &key.velocity[1], "path.keys.0.velocity.1"},
        {&keyed, &key.rotate[2], "path.keys.0.rotate.2"},
        {&keyed, &keyed.pivot[2], "path.pivot.2"},
        {&sprung, &spring.begin, "path.spring.begin"},
        {&sprung, &spring.target[1], "path.spring.target.1"},
        {&sprung, &spring.frequency, "path.spring.frequency"},
        {&sprung, &spring.damping_ratio, "path.spring.damping_ratio"},
        {&sprung, &turn.begin, "path.turn.0.begin"},
        {&sprung, &turn.end, "path.turn.0.end"},
        {&sprung, &turn.axis[1], "path.turn.0.axis.1"},
        {&sprung, &turn.angle, "path.turn.0.angle"},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        assert_checked(scene, numbers[i].path, numbers[i].value, numbers[i].key);
    }
    curved.mode = (BaizePathMode)2;
    assert_refused(add_driven_ball(scene, &curved), BAIZE_INVALID_ARGUMENT, "path.mode is 2");
    keyed.outside = (BaizePathOutside)2;
    assert_refused(add_driven_ball(scene, &keyed), BAIZE_INVALID_ARGUMENT, "path.outside is 2");
    sprung.turns = NULL;
    assert_refused(add_driven_ball(scene, &sprung), BAIZE_INVALID_ARGUMENT, "path.turn is NULL");
    assert_int_equal(baize_scene_ball_count(scene), 0);
    baize_scene_destroy(scene);
}

static void older_structs_get_defaults_and_set_the_stride(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{grid: {}}]");
    BaizePinDef pin = {.size = offsetof(BaizePinDef, begin),
                       .vertex_count = 1,
                       .vertices = (uint32_t[]){0},
                       .begin = -1};
    assert_succeeds(baize_scene_add_pin(scene, &pin, &error));
    assert_true(baize_scene_pin(scene, 0)->begin == 0);
    assert_true(baize_scene_pin(scene, 0)->end == BAIZE_NEVER);

    struct {
        uint32_t size;
        bool ease;
        double begin;
        double end;
    } turns[2] = {{sizeof turns[0], true, 0, 1}, {sizeof turns[0], false, 2, 3}};
    BaizePathDef path = {.size = offsetof(BaizePathDef, has_pivot),
                         .turn_count = 2,
                         .turns = (const void *)turns,
                         .has_pivot = true};
    assert_succeeds(add_driven_ball(scene, &path));
    const BaizePathDef *kept = baize_scene_ball(scene, 0)->path;
    assert_true(kept->size == sizeof *kept && !kept->has_pivot);
    assert_int_equal(kept->turns[1].size, sizeof(BaizeTurnDef));
    assert_true(kept->turns[1].begin == 2 && kept->turns[1].end == 3 && !kept->turns[1].ease);
    assert_vector(kept->turns[1].axis, 0, 1, 0);

    turns[1].size = 0;
    assert_refused(add_driven_ball(scene, &path), BAIZE_INVALID_ARGUMENT, "turn.1 has a size of 0");
    turns[0].size = sizeof(BaizeTurnDef) + 8;
    assert_refused(add_driven_ball(scene, &path), BAIZE_INVALID_ARGUMENT, "BaizeTurnDef.size");
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(sofas_example_is_read_as_written),
        scratch_test(lists_go_on_from_the_pins_begin_and_from_the_item_before),
        scratch_test(colliders_and_balls_take_paths),
        scratch_test(only_a_later_region_waits_to_select),
        scratch_test(faults_of_time_give_their_line),
        scratch_test(other_faults_give_their_line),
        scratch_test(jumps_and_paths_to_one_point_are_warned_of),
        scratch_test(the_hash_sees_all_that_has_an_effect),
        scratch_test(a_path_is_copied_without_what_it_does_not_use),
        scratch_test(every_number_of_a_path_refuses_nan_and_the_absurd),
        scratch_test(older_structs_get_defaults_and_set_the_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
