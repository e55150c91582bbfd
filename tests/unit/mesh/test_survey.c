/* Surveys of meshes, and the warnings that a scene makes of them. */
#include "support/meshes.h"

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
#define HALVES SQUARE "f 1 2 3\nf 1 3 4\n"

static BaizeMeshSurvey survey_of(const char *text)
{
    BaizeMesh *mesh = mesh_from(text);
    BaizeMeshSurvey survey = BAIZE_MESH_SURVEY_INIT;
    assert_succeeds(baize_mesh_survey(mesh, &survey, &error));
    baize_mesh_destroy(mesh);
    return survey;
}

static void sizes_are_those_of_the_faces(void **state)
{
    (void)state;
    BaizeMeshSurvey s = survey_of(SQUARE "v 99 99 99\nv 0 0 -1\nv 3 0 -1\nv 0 4 -1\n"
                                         "f 1 2 3 4\nf 6 7 8\n");
    const uint32_t counts[] = {s.vertices, s.faces,          s.triangles,
                               s.edges,    s.boundary_edges, s.pieces};
    assert_indices(counts, COUNT_OF(counts), 8, 2, 3, 7, 7, 2);
    assert_near(s.area, 2 + 6, 0);
    assert_vector(s.bounds_min, 0, 0, -1);
    assert_vector(s.bounds_max, 3, 4, 0);
    const double edges[] = {s.shortest_edge, s.mean_edge, s.longest_edge};
    assert_vector(edges, 1, (6 + 12) / 7.0, 5);
}

static void each_defect_is_counted_as_itself(void **state)
{
    (void)state;
    const struct {
        const char *text;
        /* degenerate, duplicate, non-manifold edges and vertices, mis-wound, unused, coincident */
        uint32_t counts[7];
    } cases[] = {
        {HALVES, {0}},
        {HALVES "v 1 -1e-7 0\nf 2 1 5\n", {1, 0, 0, 0, 0, 0, 0}},
        {HALVES "v 1 -1e-4 0\nf 2 1 5\n", {0}},
        {SQUARE "f 1 2 3 3 4\n", {0}},
        {SQUARE "f 1 2 3 4\nf 2 1 4 3\n", {0, 1, 0, 0, 0, 0, 0}},
        {HALVES "v 1 1 1\nf 1 3 5\n", {0, 0, 1, 0, 0, 0, 0}},
        {HALVES "v 3 1 0\nv 3 2 0\nf 3 5 6\n", {0, 0, 0, 1, 0, 0, 0}},
        {SQUARE "f 1 2 3\nf 1 4 3\n", {0, 0, 0, 0, 1, 0, 0}},
        {HALVES "v 5 5 5\n", {0, 0, 0, 0, 0, 1, 0}},
        {SQUARE "v -0 0 -1e-6\nv 2 1 0\nf 1 2 3\nf 5 6 4\n", {0, 0, 0, 0, 0, 0, 2}},
        {"v 7 7 7\nv 7 7 7\nv 7 7 7\nf 1 2 3\n", {1, 0, 0, 0, 0, 0, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        BaizeMeshSurvey s = survey_of(cases[i].text);
        const uint32_t counts[] = {s.degenerate_faces,      s.duplicate_faces, s.non_manifold_edges,
                                   s.non_manifold_vertices, s.miswound_edges,  s.unused_vertices,
                                   s.coincident_vertices};
        require(memcmp(counts, cases[i].counts, sizeof counts) == 0, "%s", cases[i].text);
    }
}

/* Every face is on one edge, and all the tips are in one place. Comparing pairs of either would
 * take 10^10 steps, and the alarm would end the test. */
static void a_heap_of_defects_takes_no_longer(void **state)
{
    (void)state;
    const uint32_t faces = 150000;
    BaizeMesh *mesh = NULL;
    BaizeMeshDef counts = {.vertex_count = faces + 2, .face_count = faces};
    assert_succeeds(mesh_allocate(&counts, 3 * (size_t)faces, &mesh, &error));
    mesh->positions[0] = mesh->positions[4] = 1;
    for (uint32_t face = 0; face < faces; ++face) {
        memcpy(mesh->corners + 3 * (size_t)face, (uint32_t[]){0, 1, face + 2}, 3 * sizeof face);
        mesh->face_starts[face + 1] = 3 * (face + 1);
    }
    BaizeMeshSurvey survey = BAIZE_MESH_SURVEY_INIT;
    alarm(10);
    assert_succeeds(baize_mesh_survey(mesh, &survey, &error));
    alarm(0);
    assert_int_equal(survey.coincident_vertices, faces - 1);
    assert_int_equal(survey.non_manifold_edges, 1);
    baize_mesh_destroy(mesh);
}

static void an_older_callers_survey_is_not_overrun(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from(HALVES);
    BaizeMeshSurvey survey = {.size = offsetof(BaizeMeshSurvey, area), .area = -1};
    assert_succeeds(baize_mesh_survey(mesh, &survey, &error));
    assert_int_equal(survey.size, offsetof(BaizeMeshSurvey, area));
    assert_int_equal(survey.edges, 5);
    assert_near(survey.area, -1, 0);
    survey.size = 0;
    assert_refused(baize_mesh_survey(mesh, &survey, &error), BAIZE_INVALID_ARGUMENT, "INIT macro");
    baize_mesh_destroy(mesh);
}

static void defects_make_one_warning(void **state)
{
    (void)state;
    write_text("m.obj", SQUARE "v 2 1 0\nv 9 9 9\nv 8 8 8\nf 1 2 3\nf 1 4 3\nf 2 5 3\n");
    BaizeScene *scene = scene_from("cloths: [{grid: {}}, {name: rag, mesh: m.obj}]");
    assert_string_equal(baize_scene_warning(scene, 0),
                        "cloth 'rag' has defects, and is simulated anyway: 1 degenerate face, 1 "
                        "mis-wound edge, 2 unused vertices, 1 coincident vertex; 'weld: true' "
                        "joins coincident vertices");
    assert_null(baize_scene_warning(scene, 1));
    assert_null(baize_scene_cloth_survey(scene, 0));
    assert_int_equal(baize_scene_cloth_survey(scene, 1)->unused_vertices, 2);
    assert_null(baize_scene_cloth_survey(scene, 2));
    baize_scene_destroy(scene);
}

static void only_large_numbers_left_large_get_a_hint_about_scale(void **state)
{
    (void)state;
    write_text("cm.obj", "v 0 0 0\nv 70 0 0\nv 0 50 0\nf 1 2 3\n");
    write_text("m.obj", HALVES);
    BaizeScene *scene = scene_from("cloths: [{mesh: cm.obj, scale: 0.01}, {mesh: m.obj, scale: 30},"
                                   " {grid: {size: [70, 50]}}, {mesh: cm.obj, scale: 0.5}]");
    assert_string_equal(baize_scene_warning(scene, 0),
                        "cloth 'cloth3' is 35 m across; if its mesh is in centimetres, use 'scale: "
                        "0.01' (0.7 m), and if in millimetres, 'scale: 0.001' (0.07 m)");
    assert_null(baize_scene_warning(scene, 1));
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(sizes_are_those_of_the_faces),
        scratch_test(each_defect_is_counted_as_itself),
        scratch_test(a_heap_of_defects_takes_no_longer),
        scratch_test(an_older_callers_survey_is_not_overrun),
        scratch_test(defects_make_one_warning),
        scratch_test(only_large_numbers_left_large_get_a_hint_about_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
