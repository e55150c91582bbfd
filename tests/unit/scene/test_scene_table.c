/* A scene's table: its dimensions, its nets, and the balls that start on it. */
#include "support/scene_checks.h"

#define RADIUS 0.028575
/* Its first key goes on line 2. */
#define TABLE "table:\n  "

static double flat_distance(const double a[2], const double b[2])
{
    return hypot(a[0] - b[0], a[1] - b[1]);
}

/* In degrees, at `at`. */
static double angle_between(const double a[2], const double at[2], const double b[2])
{
    double dot = (a[0] - at[0]) * (b[0] - at[0]) + (a[1] - at[1]) * (b[1] - at[1]);
    return acos(dot / (flat_distance(a, at) * flat_distance(b, at))) * 180 / M_PI;
}

#define assert_within(value, low, high)                                                            \
    require((value) >= (low) && (value) <= (high), "%.17g is not from %g to %g", value, low, high)

static void assert_wpa_pocket(const BaizeTableLayout *layout, int pocket)
{
    bool side = pocket % 3 == 1;
    const double(*before)[2] = layout->cushions[(pocket + 5) % BAIZE_POCKET_COUNT];
    const double(*after)[2] = layout->cushions[pocket];
    double mouth = flat_distance(before[2], after[1]);
    assert_within(mouth, side ? 0.127 : 0.1143, side ? 0.1302 : 0.1175);
    assert_near(angle_between(before[1], before[2], before[3]), side ? 104 : 142, 1e-9);
    assert_near(angle_between(after[0], after[1], after[2]), side ? 104 : 142, 1e-9);

    const double middle[] = {(before[2][0] + after[1][0]) / 2, (before[2][1] + after[1][1]) / 2};
    const double *hole = layout->pockets[pocket];
    double shelf = flat_distance(middle, hole) - layout->pocket_radii[pocket];
    assert_within(shelf, side ? 0 : 0.0254, side ? 0.0095 : 0.0572);
    assert_near(flat_distance(hole, before[2]), flat_distance(hole, after[1]), 1e-12);
    assert_true(hypot(hole[0], hole[1]) > hypot(middle[0], middle[1]));
}

static void presets_have_the_dimensions_of_the_wpa(void **state)
{
    (void)state;
    const struct {
        const char *yaml;
        double inches;
    } tables[] = {
        {"table: 7ft", 78}, {"table: {preset: 8ft}", 92}, {"table: 9ft", 100}, {"table: {}", 100}};
    for (size_t i = 0; i < COUNT_OF(tables); ++i) {
        BaizeScene *scene = scene_from(tables[i].yaml);
        const BaizeTableLayout *layout = baize_scene_table_layout(scene);
        double length = 0.0254 * tables[i].inches;
        assert_near(layout->cushions[2][1][0] - layout->cushions[5][1][0], length, 1e-12);
        assert_near(layout->cushions[4][1][1] - layout->cushions[0][1][1], length / 2, 1e-12);
        assert_near(baize_scene_table(scene)->nose_height / (2 * RADIUS), 0.635, 1e-12);
        assert_true(layout->rail_height > baize_scene_table(scene)->nose_height);
        for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
            assert_wpa_pocket(layout, pocket);
            const char *name = baize_pocket_name(pocket);
            assert_int_equal(layout->pockets[pocket][0] < 0, strstr(name, "head") != NULL);
            assert_int_equal(layout->pockets[pocket][1] < 0, strstr(name, "left") != NULL);
        }
        baize_scene_destroy(scene);
    }
}

static void every_key_is_read(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from(
        "table: {length: 3, preset: 7ft, pockets: open, nose_height: 0.04, corner_mouth: 0.1,\n"
        "  side_mouth: 0.11, corner_jaw: 140, side_jaw: 100, corner_shelf: 0.03, side_shelf: 0,\n"
        "  sliding_friction: 0.3, rolling_friction: 0.02, spin_decay: 5, restitution: 0.4,\n"
        "  cushion_friction: 0.1, cushion_restitution: 0.7, ball_friction: 0.06,\n"
        "  color: '#0000ff', name: club}\n"
        "colliders: [{plane: {}, rolling_friction: 0.05, spin_decay: 20}]\n"
        "balls: [{number: 15}]");
    const BaizeTableDef *table = baize_scene_table(scene);
    assert_int_equal(table->pockets, BAIZE_POCKETS_OPEN);
    assert_true(table->length == 3 && table->width == 0.9906 && table->nose_height == 0.04);
    assert_true(table->corner_mouth == 0.1 && table->side_mouth == 0.11);
    assert_true(table->corner_jaw == 140 && table->side_jaw == 100);
    assert_true(table->corner_shelf == 0.03 && table->side_shelf == 0);
    assert_true(table->sliding_friction == 0.3 && table->rolling_friction == 0.02);
    assert_true(table->spin_decay == 5 && table->restitution == 0.4);
    assert_true(table->cushion_friction == 0.1 && table->cushion_restitution == 0.7);
    assert_near(table->ball_friction, 0.06, 0);
    assert_vector(table->color, 0, 0, 1);
    const BaizeColliderDef *floor = baize_scene_collider(scene, 0);
    assert_true(floor->rolling_friction == 0.05 && floor->spin_decay == 20);
    assert_int_equal(baize_scene_ball(scene, 0)->number, 15);
    baize_scene_destroy(scene);

    scene = scene_from("table: null");
    assert_true(baize_scene_table(scene) == NULL && baize_scene_table_layout(scene) == NULL);
    baize_scene_destroy(scene);
}

static void an_override_keeps_what_a_word_stood_for(void **state)
{
    (void)state;
    write_text("s.yaml", "table: 7ft\nrack: nine");
    const char *const overrides[] = {"table.rolling_friction=0.02", "rack.gap=0.001"};
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load("s.yaml", overrides, 2, &scene, &error));
    assert_int_equal(baize_scene_hash(scene),
                     hash_of("table: {preset: 7ft, rolling_friction: 0.02}\n"
                             "rack: {game: nine, gap: 0.001}"));
    baize_scene_destroy(scene);
}

static void faults_give_their_line(void **state)
{
    (void)state;
    const Fault faults[] = {
        {"table: 12ft", "s.yaml:1: table: there is no preset '12ft'; there are 7ft, 8ft, 9ft"},
        {"table: [9ft]", "s.yaml:1: table must be a map"},
        {TABLE "preset: 6ft", "s.yaml:2: table.preset: there is no preset"},
        {TABLE "lenght: 2", "s.yaml:2: unknown key 'lenght' in table; the nearest known key is"},
        {TABLE "pockets: deep", "s.yaml:2: table.pockets must be closed, open or nets"},
        {TABLE "length: 0", "s.yaml:2: table.length is 0; use"},
        {TABLE "width: -1", "s.yaml:2: table.width is -1; use"},
        {TABLE "nose_height: 0", "s.yaml:2: table.nose_height is 0"},
        {TABLE "corner_mouth: 0", "s.yaml:2: table.corner_mouth is 0; use"},
        {TABLE "corner_mouth: 0.9", "s.yaml:2: table.corner_mouth is 0.9 m, which leaves no"},
        {TABLE "side_mouth: 2.4", "s.yaml:2: table.side_mouth is 2.4 m, which with"},
        {TABLE "length: 0.25", "leaves no cushion along a length of 0.25 m"},
        {TABLE "corner_jaw: 134", "s.yaml:2: table.corner_jaw is 134; use 135 to 180"},
        {TABLE "side_jaw: 181", "s.yaml:2: table.side_jaw is 181; use 90 to 180"},
        {TABLE "corner_shelf: -1", "s.yaml:2: table.corner_shelf is -1"},
        {TABLE "side_shelf: -1", "s.yaml:2: table.side_shelf is -1"},
        {TABLE "sliding_friction: -1", "s.yaml:2: table.sliding_friction is -1"},
        {TABLE "rolling_friction: -1", "s.yaml:2: table.rolling_friction is -1"},
        {TABLE "spin_decay: -1", "s.yaml:2: table.spin_decay is -1"},
        {TABLE "restitution: 2", "s.yaml:2: table.restitution is 2"},
        {TABLE "cushion_friction: -1", "s.yaml:2: table.cushion_friction is -1"},
        {TABLE "cushion_restitution: 2", "s.yaml:2: table.cushion_restitution is 2"},
        {TABLE "ball_friction: -1", "s.yaml:2: table.ball_friction must be a number from 0, or"},
        {TABLE "ball_friction: 1e4", "s.yaml:2: table.ball_friction is 10000"},
        {TABLE "color: [0, 2, 0]", "s.yaml:2: table.color.1 is 2"},
        {TABLE "pockets: nets\ncloths: [{name: net_foot_left, grid: {}}]",
         "s.yaml:2: the nets need the name 'net_foot_left', which cloth 0 has"},
        {"balls:\n- number: 16", "s.yaml:2: balls.0.number is 16; use 0 to 15"},
        {"colliders:\n- plane: {}\n  rolling_friction: -1",
         "s.yaml:3: colliders.0.rolling_friction is -1"},
        {"colliders:\n- plane: {}\n  spin_decay: -1", "s.yaml:3: colliders.0.spin_decay is -1"},
    };
    assert_faults(faults, COUNT_OF(faults));
}

static void calls_out_of_order_are_refused(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("balls: [{}]");
    assert_refused(baize_scene_set_table(scene, NULL, &error), BAIZE_INVALID_ARGUMENT,
                   "has balls already");
    assert_refused(baize_scene_add_nets(scene, &error), BAIZE_INVALID_ARGUMENT, "need a table");
    baize_scene_destroy(scene);

    scene = scene_from("frames: 1");
    BaizeTableDef table = BAIZE_TABLE_DEF_INIT;
    table.pockets = (BaizePockets)3;
    assert_refused(baize_scene_set_table(scene, &table, &error), BAIZE_INVALID_ARGUMENT,
                   "pockets is 3");
    assert_succeeds(baize_scene_set_table(scene, NULL, &error));
    assert_refused(baize_scene_set_table(scene, NULL, &error), BAIZE_INVALID_ARGUMENT,
                   "has a table already");
    assert_refused(baize_scene_add_nets(scene, &error), BAIZE_INVALID_ARGUMENT, "are closed");
    baize_scene_destroy(scene);
}

static void the_hash_sees_all_but_looks(void **state)
{
    (void)state;
    const char *const scenes[] = {
        "frames: 1",
        "table: {}",
        TABLE "pockets: open",
        TABLE "length: 2",
        TABLE "width: 2",
        TABLE "nose_height: 0.1",
        TABLE "corner_mouth: 0.1",
        TABLE "side_mouth: 0.1",
        TABLE "corner_jaw: 140",
        TABLE "side_jaw: 140",
        TABLE "corner_shelf: 0.1",
        TABLE "side_shelf: 0.1",
        TABLE "sliding_friction: 0.1",
        TABLE "rolling_friction: 0.1",
        TABLE "spin_decay: 0.1",
        TABLE "restitution: 0.1",
        TABLE "cushion_friction: 0.1",
        TABLE "cushion_restitution: 0.1",
        TABLE "ball_friction: 0.1",
        "colliders: [{plane: {}}]",
        "colliders: [{plane: {}, rolling_friction: 0.1}]",
        "colliders: [{plane: {}, spin_decay: 0.1}]",
    };
    assert_hashes_differ(scenes, COUNT_OF(scenes));
    assert_int_equal(
        hash_of("table: {color: [0, 0, 1], ball_friction: auto}\nballs: [{number: 8}]"),
        hash_of("table: 9ft\nballs: [{position: [0, 0.028575, 0]}]"));
}

static void only_a_ball_at_the_level_of_the_bed_is_put_on_it(void **state)
{
    (void)state;
    const struct {
        double position[3];
        double y;
        const char *warning;
    } cases[] = {
        {{0, 0, 0}, RADIUS, NULL},
        {{0, 0.02, 0}, RADIUS, NULL},
        {{0, 0.5, 0}, 0.5, NULL},
        {{0.5, 0, 0.635 - RADIUS}, RADIUS, NULL}, /* frozen to a cushion */
        {{0, 0, -0.637}, RADIUS, NULL},           /* on a side pocket's shelf */
        {{1.245, 0, 0.61}, RADIUS, NULL},         /* and on a corner's */
        {{0, 0, 0.7}, 0, NULL},                   /* in a hole */
        {{0, -0.1, 0.7}, -0.1, NULL},
        {{2, 0, 0}, 0, NULL},
        {{0.5, 0.1, 0.7}, 0.1, NULL}, /* over a rail */
        {{0.5, 0, 0.7}, 0, "ball 0 starts in a rail"},
        {{0.5, 0, 0.636 - RADIUS}, RADIUS, "ball 0 starts 1 mm into a cushion"},
        {{0.05, 0, 0.63}, RADIUS, "into a cushion"}, /* at a jaw's point */
        {{0, -0.01, 0}, -0.01, "ball 0 starts under the bed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        BaizeScene *scene = scene_from("table: 9ft");
        BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
        memcpy(ball.position, cases[i].position, sizeof ball.position);
        assert_succeeds(baize_scene_add_ball(scene, &ball, &error));
        assert_vector(baize_scene_ball(scene, 0)->position, ball.position[0], cases[i].y,
                      ball.position[2]);
        const char *warning = baize_scene_warning(scene, 0);
        require((warning == NULL) == (cases[i].warning == NULL), "case %zu warns wrongly", i);
        if (warning != NULL) {
            assert_contains(warning, cases[i].warning);
        }
        baize_scene_destroy(scene);
    }
}

static void overlaps_and_large_balls_get_a_few_warnings(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("table: 9ft\nballs: [{}, {position: [0.0571, 0, 0]},\n"
                                   "  {name: red, position: [-0.05615, 0, 0]},\n"
                                   "  {position: [1, 0, 0], radius: 0.055}]");
    assert_string_equal(baize_scene_warning(scene, 0), "ball 'red' starts 1 mm into ball 0");
    assert_contains(baize_scene_warning(scene, 1),
                    "ball 3 is 0.11 m across, and does not fit the corner pockets");
    assert_null(baize_scene_warning(scene, 2));
    for (int i = 0; i < 100; ++i) {
        assert_succeeds(baize_scene_add_ball(scene, NULL, &error));
    }
    assert_contains(baize_scene_warning(scene, 10), "more balls are in doubtful places");
    assert_null(baize_scene_warning(scene, 11));
    baize_scene_destroy(scene);
}

static void assert_net(const BaizeScene *scene, uint32_t cloth, int pocket)
{
    const BaizeMeshSurvey *survey = baize_scene_cloth_survey(scene, cloth);
    const BaizePinDef *rim = baize_scene_pin(scene, (uint32_t)pocket);
    assert_string_equal(baize_scene_cloth(scene, cloth)->name + strlen("net_"),
                        baize_pocket_name(pocket));
    /* A disc, whose only boundary is the rim. */
    assert_int_equal(survey->vertices + survey->faces - survey->edges, 1);
    assert_true(rim->cloth == cloth && rim->vertex_count == survey->boundary_edges);
    /* No ball fits through a cell. */
    assert_true(survey->shortest_edge > 0.03 && survey->longest_edge < 2 * RADIUS);
    assert_near(survey->bounds_max[1] - survey->bounds_min[1], 0.17, 0.005);

    const BaizeTableLayout *layout = baize_scene_table_layout(scene);
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_scene_cloth_mesh(scene, cloth, &mesh, &error));
    for (uint32_t i = 0; i < rim->vertex_count; ++i) {
        const double *p = baize_mesh_def(mesh)->positions + 3 * (size_t)rim->vertices[i];
        assert_near(p[1], -layout->bed_thickness - 0.015, 1e-12);
        assert_near(flat_distance((const double[]){p[0], p[2]}, layout->pockets[pocket]),
                    layout->pocket_radii[pocket] + 0.022, 1e-12);
    }
    baize_mesh_destroy(mesh);
}

static void nets_hang_under_the_pockets(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("table: {pockets: nets}\ncloths: [{grid: {}}]");
    assert_int_equal(baize_scene_cloth_count(scene), 1 + BAIZE_POCKET_COUNT);
    assert_null(baize_scene_warning(scene, 0));
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
        assert_net(scene, 1 + (uint32_t)pocket, pocket);
    }
    assert_refused(baize_scene_add_nets(scene, &error), BAIZE_INVALID_ARGUMENT, "has already");
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(presets_have_the_dimensions_of_the_wpa),
        scratch_test(every_key_is_read),
        scratch_test(an_override_keeps_what_a_word_stood_for),
        scratch_test(faults_give_their_line),
        scratch_test(calls_out_of_order_are_refused),
        scratch_test(the_hash_sees_all_but_looks),
        scratch_test(only_a_ball_at_the_level_of_the_bed_is_put_on_it),
        scratch_test(overlaps_and_large_balls_get_a_few_warnings),
        scratch_test(nets_hang_under_the_pockets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
