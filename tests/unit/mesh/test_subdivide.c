/* A cloth's `subdivide`. */
#include "support/meshes.h"

#include "mesh/subdivide.h"

/*   4 --- 3
 *   |     | \      A quad and a triangle, with a UV seam between them.
 *   1 --- 2 - 5
 */
#define HOUSE                                                                                      \
    "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 4 0 0\n"                                                \
    "vt 0 0\nvt 2 0\nvt 2 2\nvt 0 2\nvt 12 0\nvt 14 0\nvt 12 2\n"                                  \
    "g quad\nf 1/1 2/2 3/3 4/4\ng\nf 2/5 5/6 3/7\ng hem\np 1 2 5\ng apart\np 1 3\n"

static void new_vertices_follow_the_old_in_a_fixed_order(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from(HOUSE);
    assert_succeeds(mesh_subdivide(&mesh, &error));
    const double xy[][2] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {4, 0}, {1, 0},
                            {0, 1}, {2, 1}, {3, 0}, {1, 2}, {3, 1}, {1, 1}};
    assert_int_equal(mesh->def.vertex_count, COUNT_OF(xy));
    for (size_t v = 0; v < COUNT_OF(xy); ++v) {
        assert_vector(mesh->positions + 3 * v, xy[v][0], xy[v][1], 0);
    }
    assert_indices(mesh->face_starts, mesh->def.face_count + 1, 0, 4, 8, 12, 16, 19, 22, 25, 28);
    assert_group(mesh, "quad", 0, 1, 2, 3, 5, 6, 7, 9, 11);
    assert_group(mesh, "hem", 0, 1, 4, 5, 8);
    assert_group(mesh, "apart", 0, 2);
    baize_mesh_destroy(mesh);
}

static void uvs_keep_their_seams(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from(HOUSE "f 1 2 5 3 4\n");
    assert_succeeds(mesh_subdivide(&mesh, &error));
    assert_succeeds(mesh_subdivide(&mesh, &error));
    assert_int_equal(mesh->face_starts[mesh->def.face_count], 16 * (4 + 3 + 5));
    for (uint32_t k = 0; k < 16 * (4 + 3); ++k) {
        const double *position = mesh->positions + 3 * (size_t)mesh->corners[k];
        const double *uv = mesh->uvs + 2 * (size_t)mesh->corner_uvs[k];
        assert_near(uv[0], position[0] + (k < 16 * 4 ? 0 : 10), 0);
        assert_near(uv[1], position[1], 0);
    }
    for (uint32_t k = 16 * (4 + 3); k < 16 * (4 + 3 + 5); ++k) {
        assert_int_equal(mesh->corner_uvs[k], BAIZE_NO_UV);
    }
    baize_mesh_destroy(mesh);
}

static void pins_and_outputs_see_a_finer_mesh_of_the_same_shape(void **state)
{
    (void)state;
    write_text("m.obj", HOUSE);
    BaizeScene *scene = scene_from("cloths: [{mesh: m.obj, subdivide: 2, pins: [{group: hem}, "
                                   "{box: [[0, 0, 0], [4, 0, 0]]}]}, {grid: {}}]");
    assert_int_equal(baize_scene_cloth_first_vertex(scene, 1), 25 + 15 - 5);
    for (uint32_t pin = 0; pin < 2; ++pin) {
        assert_int_equal(baize_scene_pin(scene, pin)->vertex_count, 9);
    }
    BaizeMesh *mesh = NULL;
    BaizeMeshSurvey survey = BAIZE_MESH_SURVEY_INIT;
    assert_succeeds(baize_scene_cloth_mesh(scene, 0, &mesh, &error));
    assert_succeeds(baize_mesh_survey(mesh, &survey, &error));
    assert_near(survey.area, 6, 0);
    assert_int_equal(survey.boundary_edges, 4 * 5);
    assert_int_equal(survey.miswound_edges + survey.coincident_vertices, 0);
    baize_mesh_destroy(mesh);

    /* A stored definition makes the same cloth again, not a finer one. */
    BaizeClothDef again = *baize_scene_cloth(scene, 0);
    again.name = NULL;
    assert_succeeds(baize_scene_add_cloth(scene, &again, &error));
    assert_int_equal(baize_scene_cloth_vertex_count(scene, 2), 25 + 15 - 5);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(new_vertices_follow_the_old_in_a_fixed_order),
        scratch_test(uvs_keep_their_seams),
        scratch_test(pins_and_outputs_see_a_finer_mesh_of_the_same_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
