/* Reading PLY files. Every type and byte order is tried in tests/cli/test_meshes.py. */
#include "support/meshes.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define CORNERS "property list uchar int vertex_indices\n"
#define ELEMENTS "element vertex 3\n" XYZ "element face 1\n" CORNERS
#define END "end_header\n"
#define THREE "0 0 0\n1.5 0 0\n0 -2 0\n"

/* Each value is one byte. The first is a line feed, which must not be taken for the header's. */
#define BINARY(newline)                                                                            \
    "ply" newline "format binary_big_endian 1.0" newline "element vertex 3" newline                \
    "property char x" newline "property char y" newline "property char z" newline                  \
    "element face 1" newline "property list uchar uchar vertex_indices" newline                    \
    "end_header" newline "\n\0\0\r\0\0\0\xFE\0\3\0\1\2"

static BaizeMesh *ply_from(const char *text)
{
    write_text("m.ply", text);
    return load("m.ply");
}

static void assert_is_a_triangle(BaizeMesh *mesh, double first_x, double second_x)
{
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    assert_int_equal(def->vertex_count, 3);
    assert_vector(def->positions, first_x, 0, 0);
    assert_vector(def->positions + 3, second_x, 0, 0);
    assert_vector(def->positions + 6, 0, -2, 0);
    assert_indices(def->corners, def->face_starts[def->face_count], 0, 1, 2);
    assert_int_equal(def->uv_count, 0);
    baize_mesh_destroy(mesh);
}

static void spellings_give_the_same_mesh(void **state)
{
    (void)state;
    const char *const texts[] = {
        ASCII ELEMENTS END THREE "3 0 1 2",
        "\xEF\xBB\xBF" ASCII ELEMENTS END THREE "3 0 1 2\n\x1A",
        "PLY\r\nformat ASCII 1.0\r\n" ELEMENTS END
        "0 0 0 \r\n\r\n\t15e-1\t0 0\r0 -2 0\n3 0 1 2.0\n",
        ASCII "comment end_header\nobj_info a\nMade by hand\n" ELEMENTS END THREE
              "3\302\2400 1 2\n\n",
        ASCII "element face 1\nproperty int flags\nproperty list int uint vertex_index\n"
              "element edge 1\nproperty list uchar int vertex_indices\nelement none 0\n" XYZ
              "element vertex 3\nproperty double z\nproperty list uchar float x\n"
              "property float t\nproperty int y\nproperty float x\n" END
              "7 3 0 1 2\n2 8 9\n0 0 nan 0 0\n0 2 5 5 1 0 1.5\n0 1 5 1 -2 0\n",
        ASCII "element nothing 18446744073709551615\n" ELEMENTS END THREE "3 0 1 2\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        assert_is_a_triangle(ply_from(texts[i]), 0, 1.5);
    }
    assert_is_a_triangle(mesh_from(texts[0]), 0, 1.5); /* whatever its name */
    write_utf16("wide.ply", texts[0], false);
    assert_is_a_triangle(load("wide.ply"), 0, 1.5);
}

static void faces_with_no_surface_and_values_after_a_face_are_skipped(void **state)
{
    (void)state;
#define FACES(count) ASCII "element vertex 3\n" XYZ "element face " count "\n" CORNERS
    const char *const texts[] = {
        FACES("4") END THREE "0\n1 2\n3 0 1 2\n2 1 0\n",
        FACES("3") "property uchar red\n" END THREE "0\n0 255\n3 0 1 2 255\n",
        FACES("2") "property list uchar float texcoord\n" END THREE "1 2 2 .5 .5\n3 0 1 2 0\n",
        FACES("1") END THREE "3 0 1 2 0.5 0.5 0.5 # grey\n",
        FACES("1") "property uchar red\n" END THREE "3 0 1 2 9 1 1 1 1 1 1 1 1 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        assert_is_a_triangle(ply_from(texts[i]), 0, 1.5);
    }
    static const char binary[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty char x\nproperty char y\n"
        "property char z\nelement face 3\nproperty list uchar uchar vertex_indices\n"
        "property uchar red\n" END "\0\0\0\1\0\0\0\xFE\0"
        "\0\7"
        "\3\0\1\2\7"
        "\2\1\0\7";
    write_bytes("m.ply", binary, sizeof binary - 1);
    assert_is_a_triangle(load("m.ply"), 0, 1);
}

static void a_binary_body_starts_right_after_any_line_ending(void **state)
{
    (void)state;
    write_bytes("lf.ply", BINARY("\n"), sizeof BINARY("\n") - 1);
    write_bytes("cr.ply", BINARY("\r"), sizeof BINARY("\r") - 1);
    write_bytes("crlf.ply", BINARY("\r\n") "\r\n", sizeof BINARY("\r\n") + 1);
    assert_is_a_triangle(load("lf.ply"), 10, 13);
    assert_is_a_triangle(load("cr.ply"), 10, 13);
    assert_is_a_triangle(load("crlf.ply"), 10, 13);
}

static void uvs_come_from_vertices_or_from_faces(void **state)
{
    (void)state;
    const char *const names[][2] = {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}};
    const double uvs[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        char text[400];
        (void)snprintf(text, sizeof text,
                       ASCII "element vertex 3\nproperty float %s\n" XYZ "property float %s\n"
                             "element face 1\n" CORNERS END
                             ".2 0 0 0 .1\n.4 1 0 0 .3\n.6 0 1 0 .5\n3 2 0 1\n",
                       names[i][1], names[i][0]);
        BaizeMesh *mesh = ply_from(text);
        assert_int_equal(mesh->def.uv_count, 3);
        assert_memory_equal(mesh->uvs, uvs, sizeof uvs);
        assert_indices(mesh->corner_uvs, 3, 2, 0, 1);
        baize_mesh_destroy(mesh);
    }
    BaizeMesh *mesh = ply_from(ASCII "element vertex 4\n" XYZ "element face 2\n"
                                     "property list uchar float texcoord\n" CORNERS END THREE
                                     "1 1 1\n0 4 0 1 3 2\n6 .1 .2 .3 .4 .5 .6 3 2 0 1\n");
    const uint32_t no = BAIZE_NO_UV;
    assert_indices(mesh->corners, mesh->face_starts[2], 0, 1, 3, 2, 2, 0, 1);
    assert_indices(mesh->corner_uvs, 7, no, no, no, no, 0, 1, 2);
    assert_memory_equal(mesh->uvs, uvs, sizeof uvs);
    baize_mesh_destroy(mesh);
}

static void faults_say_where_and_what(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {"", "m.ply:1: this is not a PLY file"},
        {"ply\nformat binary 1.0\n", "m.ply:2: the format is 'binary'"},
        {"ply\n" ELEMENTS END, "m.ply:8: the header has no 'format'"},
        {ASCII ELEMENTS THREE, "m.ply: the header has no 'end_header'"},
        {ASCII XYZ, "m.ply:3: a property comes before any element"},
        {ASCII "element vertex -3\n", "m.ply:3: element 'vertex' needs a count"},
        {ASCII "element vertex 3\nproperty real x\n", "m.ply:4: 'real' is not a type"},
        {ASCII "element vertex 3\nproperty float\n", "m.ply:4: a property needs a name"},
        {ASCII "element vertex 3\n" XYZ END THREE, "m.ply: found no 'face' elements"},
        {ASCII ELEMENTS ELEMENTS END, "two elements named 'vertex'"},
        {ASCII "element vertex 3\nelement face 1\n" CORNERS END, "'vertex' has no property 'x'"},
        {ASCII "element vertex 3\n" XYZ "element face 1\n" END, "no list property 'vertex_ind"},
        {ASCII ELEMENTS END "0 0 0\n1 0\n", "m.ply:11: vertex 1 has fewer numbers"},
        {ASCII ELEMENTS END "0 0 0 1\n", "m.ply:10: vertex 0 has more on its line"},
        {ASCII ELEMENTS END "0 0,5 0\n", "decimal point"},
        {ASCII ELEMENTS END "0 inf 0\n", "m.ply:10: vertex 0 has y = inf"},
        {ASCII ELEMENTS END THREE, "face 0 is cut off: the header promises 1"},
        {ASCII ELEMENTS END THREE "3 0 1 3\n", "m.ply:13: face 0 uses vertex 3, but"},
        {ASCII ELEMENTS END THREE "3 0 1 -1\n", "face 0 uses vertex -1"},
        {ASCII ELEMENTS END THREE "3 0 1 1.5\n", "face 0 uses vertex 1.5"},
        {ASCII ELEMENTS END THREE "2 0 1\n", "m.ply: no face has 3 corners or more"},
        {ASCII ELEMENTS END THREE "0 3 0 1 2\n", "m.ply:13: face 0 has more on its line"},
        {ASCII ELEMENTS "property uchar red\n" END THREE "3 0 1 2\n", "face 0 has fewer numbers"},
        {ASCII ELEMENTS END THREE "-3 0 1 2\n", "a length of -3"},
        {ASCII ELEMENTS END THREE "4000000000 0 1 2\n", "face 0 has fewer numbers"},
        {ASCII ELEMENTS END THREE "3 0 1 2\n\n3 2 1 0\n", "m.ply:15: the file goes on"},
        {ASCII ELEMENTS "property list uchar float texcoord\n" END THREE "3 0 1 2 2 0 0\n",
         "its texcoord needs 6 numbers, but has 2"},
        {"ply\nformat binary_little_endian 1.0\nelement vertex 9000000000000000000\n" XYZ
         "element face 1\n" CORNERS END "abcdefghijklmn",
         "m.ply: vertex 1 is cut off: the header promises 9000000000000000000"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        BaizeMesh *mesh = NULL;
        write_text("m.ply", faults[i][0]);
        assert_refused(baize_mesh_load("m.ply", &mesh, &error), BAIZE_BAD_FILE, faults[i][1]);
        assert_null(mesh);
    }
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    static const char whole[] = BINARY("\r\n");
    for (size_t size = 0; size < sizeof whole - 1; ++size) {
        BaizeMesh *mesh = NULL;
        write_bytes("m.ply", whole, size);
        assert_refused(baize_mesh_load("m.ply", &mesh, &error), BAIZE_BAD_FILE, "m.ply:");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(spellings_give_the_same_mesh),
        scratch_test(faces_with_no_surface_and_values_after_a_face_are_skipped),
        scratch_test(a_binary_body_starts_right_after_any_line_ending),
        scratch_test(uvs_come_from_vertices_or_from_faces),
        scratch_test(faults_say_where_and_what),
        scratch_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
