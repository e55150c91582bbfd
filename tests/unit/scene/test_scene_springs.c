/* Springs between balls, vertices and points, as a scene takes them from a file and the C API. */
#include "support/scene_checks.h"

/* The first spring goes on line 4. */
#define SPRINGS                                                                                    \
    "cloths: [{name: net, grid: {particles: [3, 3]}, translate: [0, 1, 0]}]\n"                     \
    "balls: [{name: bob, position: [3, 5, 0]}, {name: twin}, {name: twin}]\n"                      \
    "springs:\n- "
/* Its next key goes on line 6. */
#define SPRING SPRINGS "a: {ball: 0}\n  b: {point: [0, 2, 0]}\n  "

static void every_key_is_read(void **state)
{
    (void)state;
    BaizeScene *scene =
        scene_from(SPRINGS "{a: {ball: 0}, b: {point: [0, 2, 0]}, rest_length: 1, frequency: 2,"
                           " damping_ratio: 0.3}\n"
                           "- {name: cord, a: {cloth: net, vertex: 8}, b: {ball: 2}, stiffness: 50,"
                           " damping: 4, rope: true, break_force: 9}\n"
                           "- {a: {cloth: 0, vertex: 0}, b: {vertex: 2}, stiffness: rigid}\n"
                           "- {a: {ball: 1}, b: {ball: bob}, stiffness: 0, damping: 1}\n");
    assert_int_equal(baize_scene_spring_count(scene), 4);
    assert_null(baize_scene_spring(scene, 4));
    const BaizeSpringDef *spring = baize_scene_spring(scene, 0);
    assert_true(spring->a.kind == BAIZE_END_BALL && spring->b.kind == BAIZE_END_POINT);
    assert_vector(spring->b.point, 0, 2, 0);
    assert_true(spring->rest_length == 1 && !spring->rope && spring->break_force == 0);
    assert_true(spring->softness.frequency == 2 && spring->softness.damping_ratio == 0.3);
    spring = baize_scene_spring(scene, 1);
    assert_string_equal(spring->name, "cord");
    assert_true(spring->a.kind == BAIZE_END_VERTEX && spring->a.vertex == 8 && spring->b.ball == 2);
    assert_true(spring->softness.stiffness == 50 && spring->softness.damping == 4);
    assert_true(spring->rope && spring->break_force == 9);
    assert_near(baize_scene_spring(scene, 2)->softness.stiffness, 0, 0);
    assert_int_equal(baize_scene_spring(scene, 3)->b.ball, 0);
    baize_scene_destroy(scene);
}

static void the_rest_length_is_by_default_the_starting_one(void **state)
{
    (void)state;
    BaizeScene *scene =
        scene_from(SPRINGS "{a: {ball: bob}, b: {vertex: 4}}\n"
                           "- {a: {point: [0, 3, 0]}, b: {vertex: 4}, rest_length: auto}\n"
                           "- {a: {point: [1e-9, 1, 0]}, b: {vertex: 4}}\n");
    assert_near(baize_scene_spring(scene, 0)->rest_length, 5, 0);
    assert_near(baize_scene_spring(scene, 1)->rest_length, 2, 0);
    assert_near(baize_scene_spring(scene, 2)->rest_length, 0, 0);
    baize_scene_destroy(scene);
}

static void faults_give_their_line(void **state)
{
    (void)state;
    write_text("seam.obj",
               "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 0\nv 0 0 1\nv 1 0 1\nf 1 3 2\nf 4 5 6\n");
    const Fault faults[] = {
        {SPRING "frequency: -2", "s.yaml:6: springs.0.frequency is -2; use"},
        {SPRING "frequency: 1\n  damping_ratio: -1", "s.yaml:7: springs.0.damping_ratio is -1"},
        {SPRING "stiffness: -1", "s.yaml:6: springs.0.stiffness is -1"},
        {SPRING "stiffness: 1e-60", "s.yaml:6: springs.0.stiffness is 1e-60"},
        {SPRING "damping: -1", "s.yaml:6: springs.0.damping is -1"},
        {SPRING "rest_length: -1", "s.yaml:6: springs.0.rest_length is -1"},
        {SPRING "break_force: -1", "s.yaml:6: springs.0.break_force is -1"},
        {SPRING "damping_ratio: 1", "s.yaml:6: springs.0.damping_ratio needs a frequency"},
        {SPRING "frequency: 1\n  damping: 1",
         "s.yaml:7: springs.0.damping cannot go with frequency"},
        {SPRING "stiffness: 1\n  damping_ratio: 1", "s.yaml:6: springs.0.stiffness cannot go with"},
        {SPRING "stiffness: 0", "s.yaml:6: springs.0.stiffness is 0 with no damping"},
        {SPRING "stiffness: rigid\n  damping: 1", "s.yaml:6: springs.0.stiffness is rigid, which"},
        {SPRINGS "a: {ball: 0}", "s.yaml:4: springs.0 needs 'b'"},
        {SPRINGS "a: {ball: 0}\n  b: 1", "s.yaml:5: springs.0.b must be a map"},
        {SPRINGS "a: {ball: 0}\n  b: {cloth: net}",
         "s.yaml:5: springs.0.b needs one of point, ball"},
        {SPRINGS "a: {ball: 0}\n  b: {ball: 1, vertex: 0}", "b has both 'ball' and 'vertex'"},
        {SPRINGS "a: {ball: 0}\n  b: {ball: 1, cloth: net}", "b.cloth goes with a vertex"},
        {SPRINGS "a: {ball: 0}\n  b:\n    ball: 3",
         "s.yaml:6: springs.0.b.ball is 3, but the scene"},
        {SPRINGS "a: {ball: [0]}\n  b: {ball: 1}", "a.ball must be a name or a number"},
        {SPRINGS "a: {ball: rob}\n  b: {ball: 1}",
         "s.yaml:4: springs.0.a.ball is 'rob', but no ball"},
        {SPRINGS "a: {ball: twin}\n  b: {ball: 0}", "more than one ball has that name"},
        {SPRINGS "a: {ball: 0}\n  b: {cloth: hat, vertex: 0}", "b.cloth is 'hat', but no cloth"},
        {SPRINGS "a: {ball: 0}\n  b: {cloth: 1, vertex: 0}", "s.yaml:5: springs.0.b.cloth is 1"},
        {SPRINGS "a: {ball: 0}\n  b: {vertex: 9}", "b.vertex is 9, which is out of range"},
        {SPRINGS "a: {ball: 0}\n  b: {point: [0, 1e7, 0]}", "s.yaml:5: springs.0.b.point.1 is"},
        {SPRINGS "a: {ball: 0}\n  b: {ball: bob}", "s.yaml:5: springs.0.b is the same ball as a"},
        {SPRINGS "a: {vertex: 1}\n  b: {vertex: 1}",
         "s.yaml:5: springs.0.b is the same vertex as a"},
        {SPRINGS "a: {point: [0, 0, 0]}\n  b: {point: [1, 0, 0]}",
         "b is a fixed point, and so is a"},
        {"cloths: [{grid: {}}, {grid: {}}]\nsprings: [{a: {vertex: 0}, b: {vertex: 1}}]",
         "s.yaml:2: springs.0.a needs 'cloth', since the scene has 2 cloths"},
        {"cloths: [{mesh: seam.obj, weld: true}]\nsprings: [{a: {vertex: 1}, b: {vertex: 3}}]",
         "s.yaml:2: springs.0.b is welded to a"},
    };
    assert_faults(faults, COUNT_OF(faults));
}

static void the_hash_sees_all_but_names(void **state)
{
    (void)state;
    const char *const scenes[] = {
        SPRING,
        SPRING "rest_length: 1",
        SPRING "frequency: 1",
        SPRING "frequency: 1\n  damping_ratio: 1",
        SPRING "stiffness: 1",
        SPRING "damping: 1",
        SPRING "rope: true",
        SPRING "break_force: 1",
        SPRINGS "{rest_length: 1, a: {ball: 1}, b: {point: [0, 2, 0]}}",
        SPRINGS "{rest_length: 1, a: {ball: 0}, b: {point: [0, 0, 0]}}",
        SPRINGS "{rest_length: 1, a: {ball: 0}, b: {vertex: 0}}",
        SPRINGS "{rest_length: 1, a: {ball: 0}, b: {vertex: 1}}",
    };
    assert_hashes_differ(scenes, COUNT_OF(scenes));
    assert_int_equal(hash_of(SPRING "name: cord\n  stiffness: rigid"), hash_of(SPRING));
}

static void an_end_keeps_only_its_own_fields(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("balls: [{position: [0, 2, 0]}]");
    BaizeSpringDef spring = {.size = offsetof(BaizeSpringDef, rest_length),
                             .a = {.kind = BAIZE_END_BALL, .vertex = 7, .point = {NAN}},
                             .b = {.kind = BAIZE_END_POINT, .ball = 7},
                             .break_force = NAN};
    assert_succeeds(baize_scene_add_spring(scene, &spring, &error));
    const BaizeSpringDef *kept = baize_scene_spring(scene, 0);
    assert_true(kept->a.vertex == 0 && kept->b.ball == 0 && kept->rest_length == 2);
    assert_vector(kept->a.point, 0, 0, 0);

    spring.size = sizeof spring;
    assert_refused(baize_scene_add_spring(scene, &spring, &error), BAIZE_INVALID_ARGUMENT,
                   "break_force is nan");
    spring.b.kind = (BaizeEndKind)3;
    assert_refused(baize_scene_add_spring(scene, &spring, &error), BAIZE_INVALID_ARGUMENT,
                   "b.kind is 3");
    assert_int_equal(baize_scene_spring_count(scene), 1);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_key_is_read),
        scratch_test(the_rest_length_is_by_default_the_starting_one),
        scratch_test(faults_give_their_line),
        scratch_test(the_hash_sees_all_but_names),
        scratch_test(an_end_keeps_only_its_own_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
