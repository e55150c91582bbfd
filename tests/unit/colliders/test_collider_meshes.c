/* The triangles that stand for each shape, against its volume and its area in closed form. */
#include "support/io_checks.h"

typedef struct Measures {
    double volume;
    double area;
    double top; /* the highest y */
} Measures;

static Measures measure(const char *collider, double time)
{
    char yaml[256];
    (void)snprintf(yaml, sizeof yaml, "balls: [{position: [9, 9, 9]}]\ncolliders: [%s]", collider);
    BaizeScene *scene = scene_from(yaml);
    BaizeMesh *made = NULL;
    assert_succeeds(baize_scene_collider_mesh(scene, 0, &made, &error));
    const BaizeMeshDef *mesh = baize_mesh_def(made);
    double(*xyz)[3] = calloc(mesh->vertex_count, sizeof *xyz);
    require(xyz != NULL, "out of memory");
    assert_succeeds(
        baize_scene_collider_positions(scene, 0, time, *xyz, mesh->vertex_count, &error));
    Measures sum = {0, 0, -HUGE_VAL};
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        for (uint32_t k = 2; k < mesh->face_starts[face + 1] - mesh->face_starts[face]; ++k) {
            const double *a = xyz[corners[0]];
            const double *b = xyz[corners[k - 1]];
            const double *c = xyz[corners[k]];
            double squared = 0;
            for (int i = 0; i < 3; ++i) {
                int j = (i + 1) % 3;
                int l = (i + 2) % 3;
                double normal = (b[j] - a[j]) * (c[l] - a[l]) - (b[l] - a[l]) * (c[j] - a[j]);
                sum.volume += a[i] * normal / 6;
                squared += normal * normal;
            }
            sum.area += sqrt(squared) / 2;
            sum.top = fmax(sum.top, fmax(a[1], fmax(b[1], c[1])));
        }
    }
    free(xyz);
    baize_mesh_destroy(made);
    baize_scene_destroy(scene);
    return sum;
}

/* Chords lie inside a round surface: 32 sides and 16 rings lose 1.6% of a sphere's volume. */
static void assert_inscribed(const char *collider, double volume, double area, double loss)
{
    Measures found = measure(collider, 0);
    require(found.volume <= volume * (1 + 1e-12) && found.volume >= volume * (1 - loss),
            "%s has a volume of %g, not %g", collider, found.volume, volume);
    require(found.area <= area * (1 + 1e-12) && found.area >= area * (1 - loss),
            "%s has an area of %g, not %g", collider, found.area, area);
}

static void each_surface_is_closed_and_faces_outward(void **state)
{
    (void)state;
    assert_inscribed("{box: {center: [1, 2, 3], size: [1, 2, 3]}, rotate: [10, 20, 30]}", 6, 22,
                     1e-12);
    assert_inscribed("{sphere: {center: [1, 2, 3], radius: 2}}", 32 * M_PI / 3, 16 * M_PI, 0.017);
    assert_inscribed("{capsule: {a: [1, 0, 0], b: [1, 3, 4], radius: 1}}", (5 + 4.0 / 3) * M_PI,
                     14 * M_PI, 0.01);
    /* A polygon with 32 sides has 0.64% less area than its circle. */
    assert_inscribed("{cylinder: {center: [1, 2, 3], radius: 2, height: 3}, rotate: [10, 20, 30]}",
                     12 * M_PI, 20 * M_PI, 0.0065);
    assert_inscribed("{mesh: " BAIZE_SOURCE_DIR "/scenes/cube.obj, scale: 2, translate: [1, 2, 3]}",
                     8, 24, 1e-12);
}

static void a_path_moves_the_surface(void **state)
{
    (void)state;
    const char *box = "{box: {center: [0, 1, 0], size: [1, 1, 1]}, path: {hermite: {begin: 0, end: "
                      "1, x1: [0, 2, 0]}}}";
    require(fabs(measure(box, 0).top - 1.5) < 1e-12, "it starts elsewhere");
    require(fabs(measure(box, 1).top - 3.5) < 1e-12, "it ends elsewhere");
}

static void a_plane_has_no_mesh(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("balls: [{}]\ncolliders: [{plane: {}}]");
    BaizeMesh *mesh = NULL;
    assert_int_equal(baize_scene_collider_mesh(scene, 0, &mesh, &error), BAIZE_INVALID_ARGUMENT);
    assert_int_equal(baize_scene_collider_mesh(scene, 1, &mesh, &error), BAIZE_INVALID_ARGUMENT);
    assert_null(mesh);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_surface_is_closed_and_faces_outward),
        scratch_test(a_path_moves_the_surface),
        scratch_test(a_plane_has_no_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
