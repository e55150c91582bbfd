/* A cloth's `weld`. */
#include "support/meshes.h"
#include "support/worlds.h"

#include "base/maths.h"
#include "mesh/weld.h"

/* Two quads side by side. In SPLIT, the second has its own copies, 7 and 8, of vertices 2 and 5. */
#define SIX "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 0 1\nv 1 0 1\nv 2 0 1\n"
#define JOINED SIX "f 1 4 5 2\nf 2 5 6 3\n"
#define SPLIT SIX "v 1.01 0 0\nv 1 0 1\nf 1 4 5 2\nf 7 8 6 3\n"

static void welds_match_a_search_of_every_pair(void **state)
{
    (void)state;
    enum {
        COUNT = 1500
    };
    static double points[COUNT][3];
    uint32_t random = 1;
    for (size_t i = 0; i < 3 * (size_t)COUNT; ++i) {
        random = random * 1664525 + 1013904223;
        points[i / 3][i % 3] =
            (random >> 27) / 16.0 - 1; /* on a lattice, so that there are spring joints */
    }
    const double distance = 0.125;
    Welds welds = {0};
    BaizeMeshDef mesh = {.vertex_count = COUNT, .positions = *points};
    assert_succeeds(welds_find(&mesh, distance, &welds, &error));
    require(welds.count > COUNT / 4, "too few welds to show anything");
    for (uint32_t v = 0; v < COUNT; ++v) {
        uint32_t nearest = v;
        double minimum = distance;
        for (uint32_t other = v; other-- > 0;) {
            if (welds.lowest[other] == other &&
                point_distance(points[v], points[other]) <= minimum) {
                nearest = other;
                minimum = point_distance(points[v], points[other]);
            }
        }
        assert_int_equal(welds.lowest[v], nearest);
    }
    free(welds.lowest);
}

static void collapsed_corners_and_faces_are_dropped(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from(SIX "v 0 0 0\nvt 0 0\nvt 0 1\nvt 1 0\n"
                                    "f 1 7 2\n"             /* to an edge */
                                    "f 1/1 7/1 2/2 5/3\n"   /* to a triangle */
                                    "f 1 2 7 4\n"           /* to two edges */
                                    "f 1/3 5/2 4/1 7/1\n"   /* where the face closes */
                                    "f 3 1/1 5/1 6/2 7\n"); /* a spike there */
    uint32_t lowest[] = {0, 1, 2, 3, 4, 5, 0};
    welds_join_faces((Welds){1, lowest}, mesh);
    assert_indices(mesh->face_starts, mesh->def.face_count + 1, 0, 3, 6, 9);
    assert_indices(mesh->corners, 9, 0, 1, 4, 0, 4, 3, 0, 4, 5);
    assert_indices(mesh->corner_uvs, 9, 0, 1, 2, 2, 1, 0, 0, 0, 1);
    baize_mesh_destroy(mesh);
}

static Sim swing(const char *mesh, const char *keys)
{
    write_text("m.obj", mesh);
    Sim sim = sim_start("{cloths: [{mesh: m.obj, scale: 0.1, %s}],"
                        " balls: [{position: [0.1, 0.04, 0.03], mass: 0.01}]}",
                        keys);
    sim_run(&sim, 10);
    return sim;
}

static void a_welded_mesh_moves_as_one_that_was_never_split(void **state)
{
    (void)state;
    Sim joined = swing(JOINED, "pins: [{vertices: [0, 1]}]");
    Sim welded = swing(SPLIT, "pins: [{vertices: [0, 6]}], weld: 0.002");
    assert_int_equal(welded.count, 8);
    assert_memory_equal(welded.positions, joined.positions, 6 * sizeof *joined.positions);
    assert_memory_equal(welded.positions[6], joined.positions[1], sizeof *joined.positions);
    assert_memory_equal(welded.positions[7], joined.positions[4], sizeof *joined.positions);
    assert_near(welded.positions[6][1], 0, 0);
    require(welded.positions[7][1] < -0.01, "the free edge has not fallen");
    sim_end(&joined);
    sim_end(&welded);
}

static BaizeScene *split_with(const char *keys)
{
    char yaml[200];
    (void)snprintf(yaml, sizeof yaml, "cloths: [{mesh: m.obj, %s}]", keys);
    write_text("m.obj", SPLIT);
    return scene_from(yaml);
}

static void the_distance_is_in_metres_and_faces_are_kept(void **state)
{
    (void)state;
    const struct {
        const char *keys;
        uint32_t welded;
    } cases[] = {{"weld: false", 0},
                 {"weld: true", 1},
                 {"weld: 0.009", 1},
                 {"weld: 0.011", 2},
                 {"weld: 0.011, scale: 2", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        BaizeScene *scene = split_with(cases[i].keys);
        const BaizeMeshSurvey *survey = baize_scene_cloth_survey(scene, 0);
        assert_int_equal(survey->welded_vertices, cases[i].welded);
        assert_int_equal(survey->vertices, 8 - cases[i].welded);
        assert_int_equal(survey->coincident_vertices, cases[i].welded == 0);
        assert_int_equal(survey->unused_vertices, 0);
        assert_int_equal(survey->boundary_edges, cases[i].welded == 2 ? 6 : 8);
        BaizeMesh *shown = NULL;
        assert_succeeds(baize_scene_cloth_mesh(scene, 0, &shown, &error));
        assert_indices(shown->corners, shown->face_starts[2], 0, 3, 4, 1, 6, 7, 5, 2);
        baize_mesh_destroy(shown);
        baize_scene_destroy(scene);
    }
}

static uint64_t hash_with(const char *keys)
{
    BaizeScene *scene = split_with(keys);
    uint64_t hash = baize_scene_hash(scene);
    baize_scene_destroy(scene);
    return hash;
}

static void the_hash_follows_what_the_keys_do(void **state)
{
    (void)state;
    assert_true(hash_with("weld: true") != hash_with("weld: false"));
    assert_true(hash_with("weld: true") != hash_with("weld: 0.02"));
    assert_true(hash_with("weld: true") == hash_with("weld: 0.001"));
    assert_true(hash_with("subdivide: 1") != hash_with("subdivide: 0"));
}

/* The finer edges, of 1/8, are shorter than the distance, and must not be welded. */
static void subdividing_keeps_a_seam_shut(void **state)
{
    (void)state;
    write_text("m.obj", SPLIT);
    Sim sim = sim_start("cloths: [{mesh: m.obj, weld: 0.3, subdivide: 3,"
                        " pins: [{box: [[0, 0, 0], [0, 0, 1]]}]}]");
    sim_run(&sim, 5);
    assert_int_equal(sim.count, 2 * 9 * 9);
    uint32_t pairs = 0;
    for (uint32_t v = 0; v < sim.count; ++v) {
        for (uint32_t other = 0; other < v; ++other) {
            pairs += point_distance(sim.positions[v], sim.positions[other]) == 0;
        }
    }
    assert_int_equal(pairs, 9);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(welds_match_a_search_of_every_pair),
        scratch_test(collapsed_corners_and_faces_are_dropped),
        scratch_test(the_distance_is_in_metres_and_faces_are_kept),
        scratch_test(the_hash_follows_what_the_keys_do),
    };
    const struct CMUnitTest moving[] = {
        scratch_test(a_welded_mesh_moves_as_one_that_was_never_split),
        scratch_test(subdividing_keeps_a_seam_shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_on_each_backend(moving);
}
