/* Edges that pass through triangles, in meshes and in worlds. */
#include <time.h>

#include "support/meshes.h"
#include "support/touching.h"

/* In the plane y = 0. */
#define FLOOR "v 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\n"

static uint64_t count_and_destroy(BaizeMesh *mesh)
{
    uint64_t count = UINT64_MAX;
    assert_succeeds(baize_mesh_count_crossings(mesh, NULL, 0, &count, &error));
    baize_mesh_destroy(mesh);
    return count;
}

static void passing_through_counts_and_touching_does_not(void **state)
{
    (void)state;
    const struct {
        const char *what;
        const char *rest;
        uint64_t count;
    } cases[] = {
        {"alone", "", 0},
        {"a tip through it", "v 1 -1 1\nv 1 1 1\nv 2 1 1\nf 4 5 6", 2},
        {"linked", "v 1 -1 1\nv 1 1 1\nv 9 0 1\nf 4 5 6", 2},
        {"above", "v 1 0.001 1\nv 1 1 1\nv 2 1 1\nf 4 5 6", 0},
        {"a tip on it", "v 1 0 1\nv 1 1 1\nv 2 1 1\nf 4 5 6", 0},
        {"a tip a rounding into it", "v 1 -1e-12 1\nv 1 1 1\nv 2 1 1\nf 4 5 6", 0},
        {"a tip a micron into it", "v 1 -1e-6 1\nv 1 1 1\nv 2 1 1\nf 4 5 6", 2},
        {"border to border", "v 2 -1 2\nv 2 1 2\nv 5 0 5\nf 4 5 6", 0},
        {"in its plane", "v 1 0 1\nv 9 0 1\nv 1 0 9\nf 4 5 6", 0},
        {"folded on a shared edge", "v 1 0 1\nf 2 1 4", 0},
        {"through it from a shared vertex", "v 1 -1 1\nv 1 1 1\nf 1 4 5", 1},
        {"an edge of two faces", "v 1 -1 1\nv 1 1 1\nv 2 1 1\nv 1 1 2\nf 4 5 6\nf 5 4 7", 3},
        {"a quad and its diagonal", "v 1 -1 1\nv 2 -1 1\nv 2 1 1\nv 1 1 1\nf 4 5 6 7", 3},
        /* A fan from the first corner would cover the notch, where the floor is. */
        {"in a notch", "v -1 1 1\nv 9 0 1\nv -1 -1 1\nv 20 0 1\nf 4 5 6 7", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        char text[200];
        snprintf(text, sizeof text, FLOOR "%s\n", cases[i].rest);
        uint64_t count = count_and_destroy(mesh_from(text));
        require(count == cases[i].count, "%s: %d crossings", cases[i].what, (int)count);
    }
}

static void places_fill_only_the_capacity_given(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from(FLOOR "v 1 -1 1\nv 1 3 1\nv 3 3 1\nf 4 5 6\n");
    BaizeCrossing places[3] = {0};
    uint64_t count = 0;
    assert_succeeds(baize_mesh_count_crossings(mesh, places, 1, &count, &error));
    assert_int_equal(count, 2);
    assert_vector(places[0].point, 1, 0, 1);
    assert_indices(places[0].edge, 2, 3, 4);
    assert_indices(places[0].triangle, 3, 0, 1, 2);
    assert_vector(places[1].point, 0, 0, 0);
    assert_succeeds(baize_mesh_count_crossings(mesh, places, 3, &count, &error));
    assert_vector(places[1].point, 1.5, 0, 1);
    assert_vector(places[2].point, 0, 0, 0);
    assert_refused(baize_mesh_count_crossings(mesh, NULL, 1, &count, &error),
                   BAIZE_INVALID_ARGUMENT, "places");
    assert_refused(baize_mesh_count_crossings(mesh, NULL, 0, NULL, &error), BAIZE_INVALID_ARGUMENT,
                   "count");
    assert_refused(baize_mesh_count_crossings(NULL, NULL, 0, &count, &error),
                   BAIZE_INVALID_ARGUMENT, "mesh");
    baize_mesh_destroy(mesh);
}

/* Trying every pair, or sizing cells by the largest triangle, would take minutes. */
static void uneven_triangles_and_fans_are_quick(void **state)
{
    (void)state;
    enum {
        MANY = 30000
    };
    FILE *file = fopen("m.obj", "w");
    require(file != NULL, "cannot create m.obj");
    fputs("v -1e4 0 -1e4\nv 1e4 0 -1e4\nv 0 0 1e4\nf 1 2 3\nv 0 9 0\n", file);
    for (int i = 0; i < MANY; ++i) {
        fprintf(file, "v %.17g 8 %.17g\n", cos(6.0 * i / MANY), sin(6.0 * i / MANY));
        fputs(i > 0 ? "f 4 -2 -1\n" : "", file);
    }
    for (int i = 0; i < MANY; ++i) {
        int row = i / 200;
        fprintf(file, "v %de-3 -1e-2 %de-3\nv %de-3 1e-2 %de-3\nv %d.5e-3 1e-2 %de-3\nf -3 -2 -1\n",
                i % 200, row, i % 200, row, i % 200, row);
    }
    assert_int_equal(fclose(file), 0);
    BaizeMesh *mesh = load("m.obj");
    clock_t start = clock();
    assert_int_equal(count_and_destroy(mesh), 2 * MANY);
    assert_below("seconds", (double)(clock() - start) / CLOCKS_PER_SEC, 3);
}

/* A layer that a bad fold has put through another, as in a badly posed garment. The second square
 * is cut like the first, and stands upright between two of its columns. */
static void generated_layers_have_their_known_count(void **state)
{
    (void)state;
    enum {
        N = 20
    };
    write_square("a.obj", N, 0);
    Sim sim = sim_start("cloths: [{mesh: a.obj}, {mesh: a.obj, rotate: [0, 0, 90], translate: "
                        "[0.01, 0.02, 0.003]}]");
    /* Along the line where they meet, each has N edges and N - 1 diagonals. They are shifted along
     * it, so one edge of each passes outside the other. */
    assert_int_equal(crossings_of(&sim), 2 * (2 * N - 2));
    sim_end(&sim);
}

static void public_meshes_have_their_known_counts(void **state)
{
    (void)state;
    if (chdir(BAIZE_SOURCE_DIR "/../shared/meshes") != 0) {
        print_message("../shared/meshes is absent\n");
        skip();
    }
    assert_int_equal(count_and_destroy(load("cloth_tshirt_folded.obj")), 119);
    assert_int_equal(count_and_destroy(load("collider_mannequin.obj")), 491);
    assert_int_equal(count_and_destroy(load("cloth_dress_panels.obj")), 0);
}

/* The blade's two uprights and its diagonal pass through the sheet, between x = 0.1 and 0.2. */
#define SHEET "{name: sheet, grid: {particles: [2, 2]}%s}"
#define BLADE                                                                                      \
    "{name: blade, grid: {size: [0.1, 0.2], particles: [2, 2]}, rotate: [90, 0, 0], translate: "   \
    "[0.15, %g, -0.25]%s}"

static void a_crossed_start_gets_one_warning_with_places(void **state)
{
    (void)state;
    const char *const materials[] = {"", ", material: {tear: 0.5}", ", material: {springs: {}}"};
    for (size_t i = 0; i < COUNT_OF(materials); ++i) {
        Sim sim = sim_start("cloths: [{grid: {particles: [3, 3]}, translate: [9, 0, 0]}, " SHEET
                            ", " BLADE "]",
                            materials[i], 0.0, "");
        assert_int_equal(baize_world_info(sim.world)->start_crossings, 3);
        assert_true(has_warning(&sim, "starts with 3 crossings"));
        assert_true(has_warning(&sim, "'blade' through 'sheet' at [0.15, 0, -0.25]"));
        assert_null(baize_world_warning(sim.world, 1));
        BaizeCrossing place;
        uint64_t count = 0;
        assert_succeeds(baize_world_count_crossings(sim.world, &place, 1, &count, &error));
        assert_int_equal(count, 3);
        assert_point(place.point, 0.1, 0, -0.25, 1e-12);
        assert_indices(place.edge, 2, 13, 15);
        assert_indices(place.triangle, 3, 9, 12, 10);
        sim_end(&sim);
    }
}

#define CARRIED(offset)                                                                            \
    ", pins: [{vertices: [0, 1, 2, 3], path: {hermite: {end: 0.1, x1: " offset "}}}]"

static void the_count_follows_the_cloth(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [" SHEET ", " BLADE "]", CARRIED("[0, 0, 0]"), 0.5,
                        CARRIED("[0, -1, 0]"));
    assert_null(baize_world_warning(sim.world, 0));
    for (int frame = 0; frame <= 6; ++frame, sim_run(&sim, 1)) {
        assert_int_equal(crossings_of(&sim), frame == 3 ? 3 : 0);
    }
    assert_int_equal(baize_world_info(sim.world)->start_crossings, 0);
    sim_end(&sim);
}

static void scenes_of_a_batch_do_not_cross_each_other(void **state)
{
    (void)state;
    char yaml[400];
    snprintf(yaml, sizeof yaml, "cloths: [" SHEET ", " BLADE "]", "", 0.0, "");
    BaizeScene *crossed = scene_from(yaml);
    BaizeScene *empty = scene_from("balls: [{}]");
    const BaizeScene *scenes[] = {crossed, empty, crossed};
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch(scenes, 3, &backend_under_test, &world, &error));
    BaizeCrossing places[4];
    uint64_t count = 0;
    assert_succeeds(baize_world_count_crossings(world, places, 4, &count, &error));
    assert_int_equal(count, 6);
    assert_int_equal(baize_world_info(world)->start_crossings, 6);
    assert_indices(places[0].edge, 2, 4, 6);
    assert_indices(places[3].edge, 2, 12, 14);
    baize_world_destroy(world);
    baize_scene_destroy(crossed);
    baize_scene_destroy(empty);
}

/* Two triangles stand in the floor, and each has its own copy of their common edge. */
static void a_welded_edge_counts_once(void **state)
{
    (void)state;
    write_text("m.obj", FLOOR "v 1 -1 1\nv 1 1 1\nv 2 1 1\nv 1 -1 1\nv 1 1 1\nv 1 1 2\n"
                              "f 4 5 6\nf 8 7 9\n");
    for (int weld = 0; weld < 2; ++weld) {
        Sim sim = sim_start("cloths: [{mesh: m.obj, weld: %s}]", weld ? "true" : "false");
        assert_int_equal(crossings_of(&sim), 4 - weld);
        assert_int_equal(baize_world_info(sim.world)->start_crossings, 4 - weld);
        sim_end(&sim);
    }
}

static void saved_cloth_is_searched_against_the_bodies_at_a_time(void **state)
{
    (void)state;
    write_text("m.obj", FLOOR);
    BaizeScene *scene = scene_from("colliders: [{plane: {point: [0, -2, 0]}}, {mesh: m.obj, "
                                   "translate: [0, 9, 0]}, {mesh: m.obj, translate: "
                                   "[0, -5, 0], path: {hermite: {end: 1, x1: [0, 5, 0]}}}]");
    BaizeMesh *tip = mesh_from("v 1 -1 1\nv 1 1 1\nv 2 1 1\nf 1 2 3\n");
    BaizeCrossing place;
    uint64_t count = UINT64_MAX;
    assert_succeeds(baize_scene_count_crossings(scene, 0, tip, NULL, 0, &count, &error));
    assert_int_equal(count, 0);
    assert_succeeds(baize_scene_count_crossings(scene, 1, tip, &place, 1, &count, &error));
    assert_int_equal(count, 2);
    assert_int_equal(place.edge_collider, BAIZE_CROSSING_CLOTH);
    assert_int_equal(place.triangle_collider, 2);
    assert_int_equal(place.triangle[0] + place.triangle[1] + place.triangle[2], 0 + 1 + 2);
    baize_mesh_destroy(tip);
    baize_scene_destroy(scene);
}

/* The lower part of a curtain tears off, and falls through a shelf that is pinned below it.
 * Self-collision would stop that. */
static void nothing_crosses_in_the_gap_of_a_tear(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "drag: 5\ncloths: [{grid: {particles: [9, 9]}, self_collision: false, rotate: [90, 0, 0], "
        "pins: [{box: [[-9, "
        "0.4999, -9], [9, 9, 9]]}], material: {stretch: 10, tear: 0.15}}, {grid: {size: [9, 9], "
        "particles: [2, 2]}, translate: [0, -1, 2], self_collision: false, pins: [{vertices: [0, "
        "1, 2, 3]}]}]");
    uint64_t maximum = 0;
    for (int frame = 0; frame < 120; ++frame) {
        sim_run(&sim, 1);
        BaizeCrossing places[64];
        uint64_t count = 0;
        assert_succeeds(baize_world_count_crossings(sim.world, places, 64, &count, &error));
        maximum = count > maximum ? count : maximum;
        for (size_t i = 0; i < count && i < COUNT_OF(places); ++i) {
            bool on_shelf = fabs(places[i].point[1] + 1) < 1e-9;
            assert_true(places[i].edge[0] < 81 && places[i].edge[1] < 81);
            assert_int_equal(places[i].triangle[0] >= 81, on_shelf);
        }
    }
    assert_true(maximum >= 17);
    assert_true(sim.positions[76][1] < -2.5);
    assert_int_equal(crossings_of(&sim), 0);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(passing_through_counts_and_touching_does_not),
        scratch_test(places_fill_only_the_capacity_given),
        scratch_test(uneven_triangles_and_fans_are_quick),
        scratch_test(generated_layers_have_their_known_count),
        scratch_test(public_meshes_have_their_known_counts),
        scratch_test(a_crossed_start_gets_one_warning_with_places),
        scratch_test(the_count_follows_the_cloth),
        scratch_test(scenes_of_a_batch_do_not_cross_each_other),
        scratch_test(a_welded_edge_counts_once),
        scratch_test(saved_cloth_is_searched_against_the_bodies_at_a_time),
        scratch_test(nothing_crosses_in_the_gap_of_a_tear),
    };
    backend_under_test = on_cpu(1, NULL); /* The search is the host's, whatever the back end. */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
