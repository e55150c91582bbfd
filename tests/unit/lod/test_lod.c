/* A coarser cloth that carries the vertices. */
#include "baize/display.h"
#include "support/worlds.h"

#define PI 3.14159265358979

/* An open tube of quads, whose seam has its vertices twice, and one vertex that is in no face. */
static void write_tube(int round, int along)
{
    FILE *file = fopen("tube.obj", "w");
    require(file != NULL, "cannot create tube.obj");
    for (int v = 0; v < (round + 1) * along; ++v) {
        int ring = v / (round + 1);
        double angle = 2 * PI * (v % (round + 1) % round) / round;
        fprintf(file, "v %.17g %.17g %.17g\n", 0.1 * cos(angle), 0.01 * ring, 0.1 * sin(angle));
        fprintf(file, "vt %d %d\n", v % (round + 1), ring);
    }
    fputs("v 1 1 1\n", file);
    for (int v = 1; v < (round + 1) * (along - 1); ++v) {
        int above = v + round + 1;
        if (v % (round + 1) != 0) {
            fprintf(file, "f %d/%d %d/%d %d/%d %d/%d\n", v, v, above, above, above + 1, above + 1,
                    v + 1, v + 1);
        }
    }
    assert_int_equal(fclose(file), 0);
}

#define THROWN                                                                                     \
    "cloths: [{grid: {particles: [2, 2]}, translate: [9, 0, 0], velocity: [1, 0, 0]}, {%s, "       \
    "scale: 2, rotate: [10, 20, "                                                                  \
    "30], velocity: [1, 0, "                                                                       \
    "0], material: {stretch: 5, shear: 1}, lod: %d}]"

static void every_vertex_starts_in_its_place_and_flies_with_the_rest(void **state)
{
    (void)state;
    write_tube(64, 40);
    write_square("square.obj", 40, 0.3);
    const char *shapes[] = {"grid: {particles: [42, 35]}", "mesh: square.obj",
                            "mesh: tube.obj, weld: true"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim full = sim_start(THROWN, shapes[i], 1);
        Sim coarse = sim_start(THROWN, shapes[i], 4);
        assert_int_equal(coarse.count, full.count);
        assert_in_range(baize_world_info(coarse.world)->particle_count, full.count / 20,
                        full.count / 9);
        for (uint32_t v = 0; v < full.count; ++v) {
            assert_point(coarse.positions[v], full.positions[v][0], full.positions[v][1],
                         full.positions[v][2], 1e-9);
        }
        sim_run(&coarse, 6);
        for (uint32_t v = 0; v < full.count; ++v) {
            const double *start = full.positions[v];
            assert_point(coarse.positions[v], start[0] + 0.1, start[1] - GRAVITY / 200, start[2],
                         5e-4);
            /* When the substeps change, velocity may be off by g h / 2. */
            assert_velocity(&coarse, v, 1, -GRAVITY / 10, 0, GRAVITY / 2400);
        }
        sim_end(&full);
        sim_end(&coarse);
    }
}

/* A sheet that hangs stretches by density g L^2 / 2 K, whatever its mesh. */
static void it_hangs_from_its_pins_as_the_fabric_should(void **state)
{
    (void)state;
    write_square("square.obj", 41, 0.3);
    const char *shapes[] = {"grid: {particles: [41, 41]}", "mesh: square.obj"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim sim = sim_start("drag: 20\ngravity: [0, 0, 9.81]\ncloths: [{%s, lod: 4, material: "
                            "{stretch: 200, shear: 100},"
                            " pins: [{box: [[-1, -1, -1], [1, 1, -0.5]]}]}]",
                            shapes[i]);
        sim_run(&sim, 60);
        double bottom = 0;
        for (uint32_t v = 0; v < 41; ++v) {
            assert_point(sim.positions[v], v / 40.0 - 0.5, 0, -0.5, 1e-9);
            bottom += sim.positions[40 * 41 + v][2] / 41;
        }
        /* docs/adaptive.md: a fabric behaves the same. */
        assert_close("stretch", bottom - 0.5, 0.2 * GRAVITY / 400, 2e-4);
        sim_end(&sim);
    }
}

static void a_lone_pin_holds_its_own_vertex_of_a_mesh(void **state)
{
    (void)state;
    write_square("square.obj", 21, 0.3);
    Sim sim = sim_start("cloths: [{mesh: square.obj, lod: 4, pins: [{vertices: [158]}]}]");
    double start[3];
    memcpy(start, sim.positions[158], sizeof start);
    sim_run(&sim, 10);
    assert_point(sim.positions[158], start[0], start[1], start[2], 1e-9);
    uint32_t held = 0;
    assert_succeeds(baize_world_read_pin_vertices(sim.world, 0, &held, 1, &error));
    assert_int_equal(held, 158);
    sim_end(&sim);
}

static void seams_shut_and_a_caller_counts_the_scenes_vertices(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\ndrag: 9\ncloths:\n"
        "- {grid: {particles: [21, 21]}, lod: 4}\n"
        "- {grid: {particles: [21, 21]}, lod: 3, translate: [0, 0, 1.1]}\n"
        "seams: {a: {cloth: 0, from: 420, to: 440}, b: {cloth: 1, from: 0, to: 20}, end: 0.3}");
    BaizePinDef pin = BAIZE_PIN_DEF_INIT;
    pin.cloth = 1;
    pin.vertices = (const uint32_t[]){440};
    pin.vertex_count = 1;
    assert_succeeds(baize_world_add_pin(sim.world, &pin, NULL, &error));
    sim_run(&sim, 60);
    assert_point(sim.positions[441 + 440], 0.5, 0, 1.6, 1e-9);
    for (uint32_t v = 0; v < 21; ++v) {
        const double *other = sim.positions[441 + v];
        assert_point(sim.positions[420 + v], other[0], other[1], other[2], 0.005);
    }
    sim_end(&sim);
}

static void a_display_shows_what_is_read(void **state)
{
    (void)state;
    write_tube(32, 20);
    BaizeWorldDef def = backend_under_test;
    def.display = true;
    Sim sim = sim_on(def, "cloths: [{mesh: tube.obj, weld: true, lod: 3, rotate: [90, 0, 0], pins: "
                          "[{vertices: [0]}]}]");
    sim_run(&sim, 10);
    static BaizeDisplayVertex shown[33 * 20 + 1];
    assert_int_equal(baize_world_info(sim.world)->display_count, COUNT_OF(shown));
    BaizeDisplayDef target = BAIZE_DISPLAY_DEF_INIT;
    target.memory = shown;
    BaizeDisplay *display = NULL;
    assert_succeeds(baize_display_create(sim.world, &target, &display, &error));
    assert_succeeds(baize_display_fill(display, &error));
    baize_display_destroy(display);
    for (uint32_t v = 0; v + 1 < sim.count; ++v) {
        const float *p = shown[v].position;
        const float *n = shown[v].normal;
        assert_point(sim.positions[v], p[0], p[1], p[2], 1e-6);
        assert_near(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 1, 1e-4);
    }
    sim_end(&sim);
}

static void what_it_cannot_do_is_refused(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"lod: 0}]", "cloths.0.lod is 0"},
        {"lod: 2, material: {tear: 1}}]", "cannot go with material.tear"},
        {"lod: 8}]\nsprings: [{a: {cloth: 0, vertex: 0}, b: {cloth: 0, vertex: 1}}]",
         "ends of spring 0 one vertex"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        char yaml[200];
        snprintf(yaml, sizeof yaml, "cloths: [{grid: {particles: [17, 17]}, %s", cases[i][0]);
        write_text("scene.yaml", yaml);
        BaizeScene *scene = NULL;
        BaizeWorld *world = NULL;
        if (baize_scene_load("scene.yaml", NULL, 0, &scene, &error) == BAIZE_OK) {
            assert_int_not_equal(baize_world_create(scene, &backend_under_test, &world, &error),
                                 BAIZE_OK);
        }
        assert_contains(error.message, cases[i][1]);
        baize_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest each[] = {
        scratch_test(every_vertex_starts_in_its_place_and_flies_with_the_rest),
        scratch_test(it_hangs_from_its_pins_as_the_fabric_should),
        scratch_test(a_lone_pin_holds_its_own_vertex_of_a_mesh),
        scratch_test(seams_shut_and_a_caller_counts_the_scenes_vertices),
        scratch_test(a_display_shows_what_is_read),
    };
    const struct CMUnitTest once[] = {scratch_test(what_it_cannot_do_is_refused)};
    backend_under_test = on_cpu(1, NULL);
    int failed = cmocka_run_group_tests(once, NULL, NULL);
    return failed + run_on_each_backend(each);
}
