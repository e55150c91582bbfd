/* Building scenes through the C API. */
#include "support/io_checks.h"

static int create_scene(void **state)
{
    BaizeScene *scene = NULL;
    BaizeStatus status = baize_scene_create(NULL, &scene, NULL);
    *state = scene;
    return (int)status;
}

static int destroy_scene(void **state)
{
    baize_scene_destroy(*state);
    return 0;
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, create_scene, destroy_scene)

static BaizeClothDef grid_of(uint32_t columns, uint32_t rows)
{
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.grid_particles[0] = columns;
    cloth.grid_particles[1] = rows;
    return cloth;
}

static const double square_positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const uint32_t square_corners[] = {0, 1, 2, 0, 2, 3};

static BaizeMeshDef square_def(void)
{
    BaizeMeshDef def = BAIZE_MESH_DEF_INIT;
    def.vertex_count = 4;
    def.positions = square_positions;
    def.face_count = 2;
    def.corners = square_corners;
    return def;
}

static void cloths_get_defaults_and_follow_one_another(void **state)
{
    BaizeScene *scene = *state;
    BaizeClothDef cloth = grid_of(3, 2);
    assert_succeeds(baize_scene_add_cloth(scene, &cloth, &error));
    assert_succeeds(baize_scene_add_cloth(scene, NULL, &error));
    assert_string_equal(baize_scene_cloth(scene, 1)->name, "cloth1");
    assert_near(baize_scene_cloth(scene, 0)->material->fabric->stretch[1], 200, 0);
    assert_null(baize_scene_cloth(scene, 0)->material->springs);
    assert_null(baize_scene_cloth(scene, 2));
    assert_int_equal(baize_scene_cloth_first_vertex(scene, 1), 6);
    assert_int_equal(baize_scene_cloth_vertex_count(scene, 1), 64 * 64);
    assert_int_equal(baize_scene_vertex_count(scene), 6 + 64 * 64);
}

static void a_grid_is_numbered_by_rows_and_faces_up(void **state)
{
    BaizeClothDef cloth = grid_of(3, 2);
    cloth.grid_size[0] = 4;
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_scene_cloth_mesh(*state, 0, &mesh, &error));
    const BaizeMeshDef *def = baize_mesh_def(mesh);
    assert_vector(def->positions, -2, 0, -0.5);
    assert_vector(def->positions + 3, 0, 0, -0.5);
    assert_vector(def->positions + 15, 2, 0, 0.5);
    assert_indices(def->face_starts, def->face_count + 1, 0, 4, 8);
    assert_indices(def->corners, 8, 0, 3, 4, 1, 1, 4, 5, 2); /* +z cross +x is +y. */
    assert_indices(def->corner_uvs, 8, 0, 3, 4, 1, 1, 4, 5, 2);
    const double uvs[] = {0, 0, 0.5, 0, 1, 0, 0, 1, 0.5, 1, 1, 1};
    assert_memory_equal(def->uvs, uvs, sizeof uvs);
    baize_mesh_destroy(mesh);
}

static void a_mesh_is_copied_then_scaled_rotated_and_translated(void **state)
{
    BaizeMeshDef def = square_def();
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_mesh_create(&def, &mesh, &error));
    BaizeClothDef cloth = {.size = sizeof cloth,
                           .mesh = mesh,
                           .lod = 1,
                           .scale = 2,
                           .rotate = {90, 90},
                           .translate = {10}};
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
    baize_mesh_destroy(mesh);
    assert_succeeds(baize_scene_cloth_mesh(*state, 0, &mesh, &error));
    assert_vector(baize_mesh_def(mesh)->positions + 3, 10, 0, -2); /* x stays, then goes to -z */
    assert_vector(baize_mesh_def(mesh)->positions + 9, 12, 0, 0);  /* y goes to z, then to x */
    baize_mesh_destroy(mesh);
}

static void bad_meshes_are_refused(void **state)
{
    BaizeMesh *mesh = NULL;
    BaizeMeshDef def = square_def();
    def.vertex_count = 3;
    assert_refused(baize_mesh_create(&def, &mesh, &error), BAIZE_INVALID_ARGUMENT, "uses vertex 3");
    def = square_def();
    def.face_starts = (const uint32_t[]){0, 4, 6};
    assert_refused(baize_mesh_create(&def, &mesh, &error), BAIZE_INVALID_ARGUMENT, "3 corners");
    def = square_def();
    def.positions = (const double[12]){[4] = NAN};
    assert_refused(baize_mesh_create(&def, &mesh, &error), BAIZE_INVALID_ARGUMENT, "vertex 1");
    def.positions = (const double[12]){[3] = 1, [6] = 2};
    assert_succeeds(baize_mesh_create(&def, &mesh, &error));
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.mesh = mesh;
    assert_refused(baize_scene_add_cloth(*state, &cloth, &error), BAIZE_INVALID_ARGUMENT, "area");
    baize_mesh_destroy(mesh);
}

static void every_number_of_a_cloth_refuses_nan_and_the_absurd(void **state)
{
    BaizeSpringNetworkDef springs = BAIZE_SPRING_NETWORK_DEF_INIT;
    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    material.springs = &springs;
    cloth.material = &material;
    const struct {
        double *value;
        const char *key;
    } numbers[] = {
        {&cloth.grid_size[1], "grid.size.1"},
        {&cloth.scale, "scale"},
        {&cloth.rotate[0], "rotate.0"},
        {&cloth.translate[1], "translate.1"},
        {&cloth.velocity[2], "velocity.2"},
        {&material.density, "material.density"},
        {&material.thickness, "material.thickness"},
        {&material.friction, "material.friction"},
        {&material.restitution, "material.restitution"},
        {&springs.structural, "material.springs.structural"},
        {&springs.shear, "material.springs.shear"},
        {&springs.bend, "material.springs.bend"},
        {&springs.damping, "material.springs.damping"},
    };
    const double bad[] = {NAN, -HUGE_VAL, 1e30, -1e30};
    for (size_t i = 0; i < COUNT_OF(numbers) * COUNT_OF(bad); ++i) {
        double *value = numbers[i / COUNT_OF(bad)].value;
        const char *key = numbers[i / COUNT_OF(bad)].key;
        double good = *value;
        *value = bad[i % COUNT_OF(bad)];
        assert_refused(baize_scene_add_cloth(*state, &cloth, &error), BAIZE_INVALID_ARGUMENT, key);
        assert_string_equal(error.key, key);
        *value = good;
    }
    assert_int_equal(baize_scene_vertex_count(*state), 0);
    springs.structural = BAIZE_RIGID;
    springs.bend = 0;
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
}

static void the_vertex_limit_holds_across_cloths(void **state)
{
    BaizeClothDef cloth = grid_of(65536, 65536); /* 0 in 32 bits */
    assert_refused(baize_scene_add_cloth(*state, &cloth, &error), BAIZE_OUT_OF_MEMORY,
                   "4294967296 particles");
    cloth = grid_of(16384, 16384);
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
    cloth = grid_of(2, 2);
    assert_refused(baize_scene_add_cloth(*state, &cloth, &error), BAIZE_OUT_OF_MEMORY,
                   "268435460 particles");
}

static const BaizePinDef *add_pin(BaizeScene *scene, BaizePinDef pin)
{
    pin.size = sizeof pin;
    pin.end = BAIZE_NEVER;
    assert_succeeds(baize_scene_add_pin(scene, &pin, &error));
    const BaizePinDef *kept = baize_scene_pin(scene, baize_scene_pin_count(scene) - 1);
    assert_int_equal(kept->select, BAIZE_SELECT_VERTICES);
    return kept;
}

static void pins_select_in_world_space_and_forgive_rounding(void **state)
{
    BaizeClothDef cloth = grid_of(3, 3);
    cloth.grid_size[0] = 0.4;
    cloth.translate[0] = 0.1; /* The last column is at 0.1 + 0.2, which is more than 0.3. */
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
    BaizePinDef box = {.size = sizeof box,
                       .select = BAIZE_SELECT_BOX,
                       .box_min = {0.3, 0, -1},
                       .box_max = {0.3, 0, 1},
                       .end = BAIZE_NEVER};
    const BaizePinDef *pin = add_pin(*state, box);
    assert_indices(pin->vertices, pin->vertex_count, 2, 5, 8);
    pin = add_pin(*state,
                  (BaizePinDef){.select = BAIZE_SELECT_SPHERE, .center = {0.1}, .radius = 0.2});
    assert_indices(pin->vertices, pin->vertex_count, 3, 4, 5);
    pin = add_pin(*state, (BaizePinDef){.vertex_count = 3, .vertices = (uint32_t[]){8, 1, 8}});
    assert_indices(pin->vertices, pin->vertex_count, 1, 8);

    box.box_min[0] = box.box_max[0] = 0.29999;
    assert_refused(baize_scene_add_pin(*state, &box, &error), BAIZE_INVALID_ARGUMENT, "nothing");
    box.cloth = 1;
    assert_refused(baize_scene_add_pin(*state, &box, &error), BAIZE_INVALID_ARGUMENT, "cloth is 1");
    assert_int_equal(baize_scene_pin_count(*state), 3);
}

static void a_group_named_twice_is_the_union(void **state)
{
    BaizeMeshDef def = square_def();
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_mesh_create(&def, &mesh, &error));
    assert_succeeds(baize_mesh_add_group(mesh, "top", (uint32_t[]){3}, 1, &error));
    assert_succeeds(baize_mesh_add_group(mesh, "hem", (uint32_t[]){0}, 1, &error));
    assert_succeeds(baize_mesh_add_group(mesh, "top", (uint32_t[]){3, 2}, 2, &error));
    assert_refused(baize_mesh_add_group(mesh, "top", (uint32_t[]){4}, 1, &error),
                   BAIZE_INVALID_ARGUMENT, "vertex 4");
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.mesh = mesh;
    assert_succeeds(baize_scene_add_cloth(*state, &cloth, &error));
    baize_mesh_destroy(mesh);
    BaizePinDef wanted_pin = BAIZE_PIN_DEF_INIT;
    wanted_pin.select = BAIZE_SELECT_GROUP;
    wanted_pin.group = "top";
    const BaizePinDef *pin = add_pin(*state, wanted_pin);
    assert_indices(pin->vertices, pin->vertex_count, 2, 3);
    wanted_pin.group = "collar";
    assert_refused(baize_scene_add_pin(*state, &wanted_pin, &error), BAIZE_INVALID_ARGUMENT,
                   "only 'hem', 'top'");
}

static void a_collider_keeps_only_its_own_shape(void **state)
{
    BaizeColliderDef sphere = BAIZE_COLLIDER_DEF_INIT;
    sphere.shape = BAIZE_SHAPE_SPHERE;
    sphere.radius = 0.5;
    sphere.a[0] = NAN;
    assert_succeeds(baize_scene_add_collider(*state, &sphere, &error));
    assert_vector(baize_scene_collider(*state, 0)->a, 0, 0, 0);
    sphere.shape = BAIZE_SHAPE_CAPSULE;
    assert_refused(baize_scene_add_collider(*state, &sphere, &error), BAIZE_INVALID_ARGUMENT,
                   "capsule.a.0");
}

static void a_shorter_struct_gets_defaults_and_a_longer_one_is_refused(void **state)
{
    BaizeBallDef ball = {.size = offsetof(BaizeBallDef, mass), .radius = 1, .mass = -1};
    assert_succeeds(baize_scene_add_ball(*state, &ball, &error));
    assert_near(baize_scene_ball(*state, 0)->radius, 1, 0);
    assert_near(baize_scene_ball(*state, 0)->mass, 0.17, 0);
    ball.size = sizeof ball + 8;
    assert_refused(baize_scene_add_ball(*state, &ball, &error), BAIZE_INVALID_ARGUMENT, "size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(cloths_get_defaults_and_follow_one_another),
        scene_test(a_grid_is_numbered_by_rows_and_faces_up),
        scene_test(a_mesh_is_copied_then_scaled_rotated_and_translated),
        scene_test(bad_meshes_are_refused),
        scene_test(every_number_of_a_cloth_refuses_nan_and_the_absurd),
        scene_test(the_vertex_limit_holds_across_cloths),
        scene_test(pins_select_in_world_space_and_forgive_rounding),
        scene_test(a_group_named_twice_is_the_union),
        scene_test(a_collider_keeps_only_its_own_shape),
        scene_test(a_shorter_struct_gets_defaults_and_a_longer_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
