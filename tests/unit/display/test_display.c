/* What the library has for a viewer: its vertices, its mouse joint, and taking over with one more
 * ball. */
#include "base/maths.h"
#include "support/worlds.h"

#define SQUARE "grid: {size: [1, 1], particles: [11, 11]}"
#define MIDDLE 60

static Sim shown(const char *yaml)
{
    BaizeWorldDef def = backend_under_test;
    def.display = true;
    return sim_on(def, yaml);
}

/* For the caller to free. The record after the last must be left alone. */
static BaizeDisplayVertex *vertices_of(const Sim *sim, BaizeSharing sharing)
{
    BaizeDisplayVertex *vertices = calloc(sim->count + 1, sizeof *vertices);
    require(vertices != NULL, "out of memory");
    vertices[sim->count].position[0] = 7;
    const BaizeDisplayDef def = {.size = sizeof def, .sharing = sharing, .memory = vertices};
    BaizeDisplay *display = NULL;
    assert_succeeds(baize_display_create(sim->world, &def, &display, &error));
    assert_succeeds(baize_display_fill(display, &error));
    baize_display_destroy(display);
    assert_near(vertices[sim->count].position[0], 7, 0);
    return vertices;
}

/* Of the 11 x 11 square that starts at vertex `first`. */
static double worst_strain(const Sim *sim, int first, int v)
{
    const int neighbours[] = {v % 11 > 0 ? v - 1 : v, v % 11 < 10 ? v + 1 : v, v >= 11 ? v - 11 : v,
                              v < 110 ? v + 11 : v};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(neighbours); ++i) {
        double length =
            point_distance(sim->positions[first + v], sim->positions[first + neighbours[i]]);
        worst = neighbours[i] != v ? fmax(worst, fabs(length / 0.1 - 1)) : worst;
    }
    return worst;
}

static void vertices_hold_the_state_of_grids_and_meshes(void **state)
{
    (void)state;
    write_square("square.obj", 11, 0);
    Sim sim = shown("cloths: [{" SQUARE ", pins: [{vertices: [0, 10]}]},"
                    "  {mesh: square.obj, translate: [2, 0, 0], pins: [{vertices: [60]}]}]");
    sim_run(&sim, 10);
    uint64_t hash = hash_of(sim.world);
    BaizeDisplayVertex *copied = vertices_of(&sim, BAIZE_SHARING_COPY);
    BaizeDisplayVertex *mapped = vertices_of(&sim, BAIZE_SHARING_MAPPED);
    assert_memory_equal(copied, mapped, sim.count * sizeof *copied);
    assert_int_equal(hash_of(sim.world), hash);
    assert_true(worst_strain(&sim, 0, 0) > 1e-3);
    for (int v = 0; v < (int)sim.count; ++v) {
        const float *u = sim.velocities[v];
        for (int axis = 0; axis < 3; ++axis) {
            /* A float's rounding at 2.5 m. */
            assert_near(copied[v].position[axis], sim.positions[v][axis], 2.4e-7);
        }
        assert_near(copied[v].speed, hypotf(hypotf(u[0], u[1]), u[2]), 1e-5);
        assert_near(fabsf(copied[v].strain), worst_strain(&sim, v - v % 121, v % 121), 1e-5);
    }
    assert_true(copied[0].tile != copied[121].tile);
    free(copied);
    free(mapped);
    sim_end(&sim);
}

static void normals_turn_with_the_cloth_and_contacts_are_named(void **state)
{
    (void)state;
    /* It faces (0, 0.5, 0.866). The wall is at its left edge, and the ball at its right. */
    Sim sim = shown("cloths: [{" SQUARE ", rotate: [60, 0, 0]}]\n"
                    "colliders: [{plane: {point: [-0.501, 0, 0], normal: [1, 0, 0]}}]\n"
                    "balls: [{position: [0.551, 0, 0], radius: 0.05}]");
    BaizeDisplayVertex *vertices = vertices_of(&sim, BAIZE_SHARING_COPY);
    for (uint32_t v = 0; v < sim.count; ++v) {
        assert_near(vertices[v].normal[0], 0, 1e-5);
        assert_near(vertices[v].normal[1], 0.5, 1e-5);
        assert_near(vertices[v].normal[2], sqrt(0.75), 1e-5);
        assert_near(vertices[v].contact, v % 11 == 0 ? 1 : v == MIDDLE + 5 ? 2 : 0, 0);
    }
    free(vertices);
    sim_end(&sim);
}

static void the_mouse_joint_carries_a_patch_but_not_its_pins_and_lets_go(void **state)
{
    (void)state;
    Sim sim =
        shown("drag: 5\ncloths: [{" SQUARE ", pins: [{vertices: [61]}], material: {springs: {}}}]");
    const double target[3] = {0, 0.05, 0};
    assert_succeeds(baize_world_grab(sim.world, MIDDLE, 0.11, &error));
    assert_succeeds(baize_world_drag(sim.world, target, &error));
    sim_run(&sim, 60);
    assert_near(point_distance(sim.positions[MIDDLE], target), 0, 1e-5);
    assert_near(point_distance(sim.positions[MIDDLE - 1], (double[]){-0.1, 0.05, 0}), 0, 1e-5);
    assert_near(sim.positions[MIDDLE + 1][1], 0, 0);
    assert_true(sim.positions[MIDDLE - 2][1] < 0.04);
    baize_world_release(sim.world);
    sim_run(&sim, 60);
    assert_true(sim.positions[MIDDLE][1] < -0.05);
    sim_end(&sim);
}

static void the_mouse_joint_does_not_pull_cloth_into_a_collider(void **state)
{
    (void)state;
    Sim sim = shown("cloths: [{" SQUARE "}]\ncolliders: [{plane: {point: [0, -0.1, 0]}}]");
    assert_succeeds(baize_world_grab(sim.world, MIDDLE, 0, &error));
    assert_succeeds(baize_world_drag(sim.world, (double[]){0, -1, 0}, &error));
    sim_run(&sim, 30);
    assert_near(sim.positions[MIDDLE][1], -0.099, 1e-5);
    sim_end(&sim);
}

/* By frame 15, the ball has pressed the cloth onto the floor. */
#define PRESSED(balls)                                                                             \
    "cloths: [{" SQUARE ", pins: [{vertices: [0, 10]}]}]\n"                                        \
    "colliders: [{plane: {point: [0, -0.01, 0]}}]\n"                                               \
    "balls: [{position: [0, 0.03, 0.1], velocity: [0.3, 0, 0], spin: [0, 3, 0]}" balls "]"

static void a_world_with_one_more_ball_carries_on_with_the_same_bits(void **state)
{
    (void)state;
    Sim old = shown(PRESSED(""));
    Sim new = shown(PRESSED(", {position: [9, 1, 0]}"));
    sim_run(&old, 15);
    assert_succeeds(baize_world_substep(old.world, &error));
    assert_refused(baize_world_take_over(old.world, new.world, &error), BAIZE_INVALID_ARGUMENT,
                   "no more balls");
    assert_succeeds(baize_world_take_over(new.world, old.world, &error));
    sim_read(&new);
    assert_vector(new.balls[1].position, 9, 1, 0);
    sim_run(&old, 15);
    sim_run(&new, 15);
    assert_int_equal(baize_world_info(new.world)->frame, 30);
    assert_memory_equal(new.positions, old.positions, old.count * sizeof *old.positions);
    assert_memory_equal(new.balls[0].position, old.balls[0].position, sizeof(double[3]));
    sim_end(&old);
    sim_end(&new);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    Sim plain = sim_start("cloths: [{" SQUARE "}]");
    Sim sim = shown("cloths: [{" SQUARE "}]");
    BaizeDisplayDef def = BAIZE_DISPLAY_DEF_INIT;
    BaizeDisplay *display = NULL;
    assert_refused(baize_display_create(plain.world, &def, &display, &error),
                   BAIZE_INVALID_ARGUMENT, "without `display`");
    assert_refused(baize_display_create(sim.world, &def, &display, &error), BAIZE_INVALID_ARGUMENT,
                   "nothing to write to");
    def.sharing = BAIZE_SHARING_GL;
    def.gl_buffer = 1;
    assert_refused(baize_display_create(sim.world, &def, &display, &error), BAIZE_NO_DEVICE,
                   "OpenGL");
    assert_null(display);
    assert_refused(baize_world_grab(sim.world, sim.count, 0, &error), BAIZE_INVALID_ARGUMENT,
                   "vertex 121 of 121");
    assert_refused(baize_world_drag(sim.world, (double[]){NAN, 0, 0}, &error),
                   BAIZE_INVALID_ARGUMENT, "not a finite point");
    baize_world_release(plain.world);
    sim_end(&plain);
    sim_end(&sim);
}

static void count_spring(void *counts, BaizeSpringKind kind, uint32_t a, uint32_t b)
{
    assert_in_range(a, 4, 124);
    assert_in_range(b, 4, 124);
    ++((int *)counts)[kind];
}

static void springs_are_visited_by_kind_unless_left_out(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{grid: {particles: [2, 2]}},"
                                   "  {" SQUARE ", material: {springs: {bend: 0}}}]");
    int counts[3] = {0};
    assert_succeeds(baize_scene_visit_springs(scene, 1, count_spring, counts, &error));
    assert_vector(counts, 2 * 10 * 11, 2 * 10 * 10, 0);
    assert_refused(baize_scene_visit_springs(scene, 2, count_spring, counts, &error),
                   BAIZE_INVALID_ARGUMENT, "no cloth 2");
    baize_scene_destroy(scene);
}

static void looks_are_read_and_stay_out_of_the_hash(void **state)
{
    (void)state;
    BaizeScene *plain = scene_from("cloths: [{" SQUARE "}]\nballs: [{}]\ncolliders: [{plane: {}}]");
    BaizeScene *dressed =
        scene_from("cloths: [{" SQUARE ", color: '#ff0033', checker: 3, texture: a.png}]\n"
                   "balls: [{color: [0, 1, 0]}]\ncolliders: [{plane: {}, color: [1, 1, 1]}]\n"
                   "camera: {position: [1, 2, 3], fov: 50}");
    assert_int_equal(baize_scene_hash(dressed), baize_scene_hash(plain));
    assert_vector(baize_scene_cloth(dressed, 0)->color, 1, 0, 0.2);
    assert_vector(baize_scene_camera(dressed)->position, 1, 2, 3);
    assert_false(baize_scene_camera(dressed)->has_target);
    assert_contains(baize_scene_input(dressed, 1), "a.png");
    baize_scene_destroy(plain);
    baize_scene_destroy(dressed);
}

static void a_frame_path_is_numbered_or_refused(void **state)
{
    (void)state;
    char path[16];
    assert_succeeds(baize_frame_path("%s{cloth}%03d", 7, path, sizeof path, &error));
    assert_string_equal(path, "%s{cloth}007");
    assert_refused(baize_frame_path("%016d", 7, path, sizeof path, &error), BAIZE_INVALID_ARGUMENT,
                   "does not fit");
}

int main(void)
{
    const struct CMUnitTest of_worlds[] = {
        scratch_test(vertices_hold_the_state_of_grids_and_meshes),
        scratch_test(normals_turn_with_the_cloth_and_contacts_are_named),
        scratch_test(the_mouse_joint_carries_a_patch_but_not_its_pins_and_lets_go),
        scratch_test(the_mouse_joint_does_not_pull_cloth_into_a_collider),
        scratch_test(a_world_with_one_more_ball_carries_on_with_the_same_bits),
        scratch_test(misuse_is_refused),
    };
    const struct CMUnitTest of_scenes[] = {
        scratch_test(springs_are_visited_by_kind_unless_left_out),
        scratch_test(looks_are_read_and_stay_out_of_the_hash),
        cmocka_unit_test(a_frame_path_is_numbered_or_refused),
    };
    return run_on_each_backend(of_worlds) + cmocka_run_group_tests(of_scenes, NULL, NULL);
}
