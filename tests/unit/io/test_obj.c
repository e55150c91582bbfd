/* Reading OBJ files. */
#include "support/meshes.h"

static void everything_keeps_its_count_and_order(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from("v 9 9 9\n" /* unused */
                                "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                                "v 0 1 0\n" /* a duplicate */
                                "vt 0.25 0.75\nvt 0.5\nvt 1 1 0\nvn 0 0 1\n"
                                "f 2 3 4\n"
                                "f 2/3 3/2 4/1 5/1\n"
                                "f 2//1 3//1 4//1 5//1 6//1\n"
                                "f -1/-1/-1 -1/-2/-1 -5/-3/-1\n"); /* degenerate */
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    assert_int_equal(def->vertex_count, 6);
    assert_vector(def->positions, 9, 9, 9);
    assert_vector(def->positions + 15, 0, 1, 0);
    assert_indices(def->face_starts, def->face_count + 1, 0, 3, 7, 12, 15);
    assert_indices(def->corners, 15, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 5, 5, 1);
    const uint32_t no = BAIZE_NO_UV;
    assert_indices(def->corner_uvs, 15, no, no, no, 2, 1, 0, 0, no, no, no, no, no, 2, 1, 0);
    const double uvs[] = {0.25, 0.75, 0.5, 0, 1, 1};
    assert_int_equal(def->uv_count, 3);
    assert_memory_equal(def->uvs, uvs, sizeof uvs);
    baize_mesh_destroy(mesh);
}

static void assert_is_the_triangle(BaizeMesh *mesh)
{
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    const double positions[] = {0, 0, 0, 1.5, 0, 0, 0, -2, 0};
    assert_int_equal(def->vertex_count, 3);
    assert_memory_equal(def->positions, positions, sizeof positions);
    assert_indices(def->corners, def->face_starts[def->face_count], 0, 1, 2);
    assert_null(def->corner_uvs);
    baize_mesh_destroy(mesh);
}

static void spellings_give_the_same_mesh(void **state)
{
    (void)state;
    const char *const texts[] = {
        "v 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1 2 3",
        "\xEF\xBB\xBFv 0 0 0\r\nv 1.5 0 0\r\nv 0 -2 0\r\nf 1 2 3\r\n\x1A",
        "v 0 0 0\rv 1.5 0 0\rv 0 -2 0\rf 1 2 3\r",
        "  v\t0  0\t0 \n\n\tv +15e-1 0. .0\nv\302\2400 -2 0\nf 1 2 3 \n",
        "v 0 0 0 1\nv 1.5 0 0 0.2 0.4 0.6\nv 0 -2 0 1 1 1 1\nf 1 2 3\n",
        "v 0 0 \\\n 0\nv 1.5\\ \r\n0 0\nv 0 -2 0\nf 1 \\\n2 \\\n3\n",
        "# C:\\caf\xE9\\\nv 0 0 0 # a\nv 1.5 0 0# b\nv 0 -2 0\nf 1 2 3 #4\n",
        "mtllib a.mtl\nv 0 0 0\nvp 1\ns off\nv 1.5 0 0\nseam 0 1\nv 0 -2 0\nl 1 2\nf 1 2 3\n",
        "f 1 2 3\nv 0 0 0\nv 1.5 0 0\nv 0 -2 0\n",
        "v 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1/1 2/2 3/3\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        assert_is_the_triangle(mesh_from(texts[i]));
    }
    write_utf16("wide.obj", texts[0], false);
    assert_is_the_triangle(load("wide.obj"));
}

static void groups_and_objects_name_the_vertices_of_their_elements(void **state)
{
    (void)state;
    BaizeMesh *mesh = mesh_from("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n"
                                "o left sleeve\ng top seam#2\nf 1 2 4\n"
                                "g\nf 2 5 4\n"
                                "g top\np 6\n"
                                "o body\nf 2 3 5\n"
                                "g hem\nl 1 3\n");
    assert_group(mesh, "left sleeve", 0, 1, 3, 4, 5);
    assert_group(mesh, "top", 0, 1, 3, 5);
    assert_group(mesh, "seam#2", 0, 1, 3);
    assert_group(mesh, "body", 0, 1, 2, 4);
    assert_group(mesh, "hem", 0, 2);
    assert_int_equal(mesh->groups.count, 5);
    baize_mesh_destroy(mesh);
}

#define THREE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void faults_give_file_and_line(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {"", "m.obj: found no vertices"},
        {THREE, "m.obj: found no faces"},
        {THREE "v 1 2\n", "m.obj:4: a vertex needs 3 numbers"},
        {THREE "v 1 nan 2\n", "m.obj:4: a vertex has 'nan'"},
        {THREE "v 1 2 1e999\n", "m.obj:4: a vertex has '1e999'"},
        {THREE "v 1 2 1.#INF\n", "m.obj:4: a vertex has '1.#INF'"},
        {THREE "v 1 2 3 v 4 5 6\n", "m.obj:4: a vertex has 'v'"},
        {THREE "v 0,5 0 0\n", "decimal point"},
        {THREE "v1 0 0\n", "m.obj:4: 'v1' needs a space"},
        {THREE "vt inf 0\n", "m.obj:4: a UV has 'inf'"},
        {THREE "f 1 \\\n 2 3\r\nf 1 2\n", "m.obj:6: a face needs 3 corners"},
        {THREE "f 0 1 2\n", "m.obj:4: there is no vertex 0"},
        {THREE "f 1 2 3\nf 1 2 4\nf 1 2 9\n", "m.obj:5: vertex 4 is out of range"},
        {THREE "f 1 2 -4\n", "m.obj:4: vertex -4 is out of range"},
        {THREE "f 1 2 4294967299\n", "m.obj:4: vertex 4294967299 is out of range"},
        {THREE "f 1 2 2.5\n", "m.obj:4: '2.5' is not the number of a vertex"},
        {THREE "f 1 2 3//x\n", "m.obj:4: 'x' is not the number of a normal"},
        {THREE "vt 0 0\nf 1/1 2/1 3/2\n", "m.obj:5: UV 2 is out of range"},
    };
    BaizeMesh *mesh = NULL;
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        write_text("m.obj", faults[i][0]);
        assert_refused(baize_mesh_load("m.obj", &mesh, &error), BAIZE_BAD_FILE, faults[i][1]);
        assert_null(mesh);
    }
    static const char zeroed_end[] = THREE "f 1 2 3\n\0\0\0";
    write_bytes("m.obj", zeroed_end, sizeof zeroed_end);
    assert_refused(baize_mesh_load("m.obj", &mesh, &error), BAIZE_BAD_FILE,
                   "m.obj:5: found a zero");
}

static void assert_loads(const char *path, uint32_t vertices, uint32_t triangles)
{
    BaizeMesh *mesh = load(path);
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    assert_int_equal(def->vertex_count, vertices);
    assert_int_equal(def->face_starts[def->face_count] - 2 * def->face_count, triangles);
    baize_mesh_destroy(mesh);
}

/* Has what the public meshes have: CRLF, materials, normals, quads among triangles, negative
 * indices, unused vertices, loose edges and stitches, and more than a megabyte. */
static void a_generated_export_loads(void **state)
{
    (void)state;
    enum {
        N = 120
    };
    FILE *file = fopen("m.obj", "wb");
    require(file != NULL, "cannot create m.obj");
    fputs("# export\r\nmtllib m.mtl\r\no panel\r\nv 9 9 9\r\nvn 0 1 0\r\nusemtl a\r\ns 1\r\n",
          file);
    for (int row = 0; row < N; ++row) {
        for (int column = 0; column < N; ++column) {
            fprintf(file, "v %f 0 %f\r\nvt %d %d\r\n", 0.01 * column, 0.01 * row, column, row);
            if (row > 0 && column > 0 && row % 2 == 0) {
                fprintf(file, "f -1/-1/1 %d/-1/1 %d/-1/1 -2/-2/1\r\n", -N - 1, -N - 2);
            } else if (row > 0 && column > 0) {
                fprintf(file, "f -1/-1/1 %d/-1/1 -2/-2/1\r\n", -N - 1);
                fprintf(file, "f -2/-2/1 %d/-1/1 %d/-1/1\r\n", -N - 1, -N - 2);
            }
        }
    }
    fputs("l 2 5\r\nstitch 1 7 8 0.5\r\n", file);
    assert_int_equal(fclose(file), 0);
    assert_true(size_of_file("m.obj") > 1 << 20);
    assert_loads("m.obj", N * N + 1, 2 * (N - 1) * (N - 1));
}

static void public_meshes_load(void **state)
{
    (void)state;
    if (chdir(BAIZE_SOURCE_DIR "/../shared/meshes") != 0) {
        print_message("../shared/meshes is absent\n");
        skip();
    }
    const struct {
        const char *path;
        uint32_t vertices;
        uint32_t triangles;
    } meshes[] = {
        {"cloth_dress_panels.obj", 15656, 29456},
        {"cloth_flag.obj", 540, 1026},
        {"cloth_hat.ply", 579, 1099},
        {"cloth_square_irregular_2k.obj", 1939, 3716},
        {"cloth_square_regular_441.obj", 441, 800},
        {"cloth_tshirt.obj", 1426, 2745},
        {"cloth_tshirt_dirty.obj", 588, 1106},
        {"cloth_tshirt_folded.obj", 1921, 3726},
        {"cloth_vest_quads.obj", 423, 728},
        {"collider_mannequin.obj", 12811, 25472},
        {"collider_spot.obj", 829, 1654},
        {"loader_negative_indices.obj", 76, 36},
    };
    for (size_t i = 0; i < COUNT_OF(meshes); ++i) {
        assert_loads(meshes[i].path, meshes[i].vertices, meshes[i].triangles);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(everything_keeps_its_count_and_order),
        scratch_test(spellings_give_the_same_mesh),
        scratch_test(groups_and_objects_name_the_vertices_of_their_elements),
        scratch_test(faults_give_file_and_line),
        scratch_test(a_generated_export_loads),
        scratch_test(public_meshes_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
