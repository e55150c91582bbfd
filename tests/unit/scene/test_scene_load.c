/* Scene files that load, and what they mean. */
#include "support/io_checks.h"

/* No value here is a default. */
static const char every_key[] =
    "version: 1\n"
    "fps: 24\n"
    "frames: 7\n"
    "seed: 18446744073709551615\n"
    "gravity: [1, 2, 3]\n"
    "drag: 1e-5\n"
    "solver: {substeps: 9, max_substeps: 11}\n"
    "cloths:\n"
    "  - name: sheet\n"
    "    grid: {size: [2, 4], particles: [3, 5]}\n"
    "    scale: 0.5\n"
    "    rotate: [0, 180, 0]\n"
    "    translate: [0, 6, 0]\n"
    "    velocity: [7, 8, 9]\n"
    "    material:\n"
    "      {density: 0.3, thickness: 0.004, friction: 0.6, restitution: 0.1,\n"
    "       springs: {structural: rigid, shear: 50, bend: 5, damping: 0.25}}\n"
    "    pins:\n"
    "      - {name: corners, vertices: [2, 0]}\n"
    "      - box: [[-1, 6, -1], [1, 6, -1]]\n"
    "      - sphere: {center: [0, 6, 0], radius: 0.1}\n"
    "  - mesh: parts/patch.obj\n"
    "    pins: [{group: hem}]\n"
    "colliders:\n"
    "  - {name: floor, plane: {point: [0, -1, 0], normal: [0, 2, 1]}, friction: 0.7}\n"
    "  - {sphere: {center: [1, 2, 3], radius: 0.25}, restitution: 0.4}\n"
    "  - {capsule: {a: [1, 0, 0], b: [2, 0, 0], radius: 0.05}}\n"
    "  - {box: {center: [3, 2, 1], size: [4, 5, 6]}, rotate: [10, 20, 30]}\n"
    "balls:\n"
    "  - {name: cue, position: [1, 1, 1], velocity: [2, 2, 2], spin: [3, 3, 3],\n"
    "     radius: 0.5, mass: 4, friction: 0.3, restitution: 0.8}\n";

static BaizeScene *load_every_key(const char *const *overrides, size_t count)
{
    write_text("in/scene.yaml", every_key);
    write_text("in/parts/patch.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ng hem\nl 3 2\n");
    write_text("in/wider.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\ng hem\nl 3 2\n");
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load("in/scene.yaml", overrides, count, &scene, &error));
    return scene;
}

static uint64_t take_hash(BaizeScene *scene)
{
    uint64_t hash = baize_scene_hash(scene);
    baize_scene_destroy(scene);
    return hash;
}

static void settings_are_read(void **state)
{
    (void)state;
    BaizeScene *scene = load_every_key(NULL, 0);
    const BaizeSceneDef *def = baize_scene_def(scene);
    assert_true(def->fps == 24 && def->frames == 7 && def->seed == UINT64_MAX);
    assert_true(def->drag == 1e-5 && def->substeps == 9 && def->max_substeps == 11);
    assert_vector(def->gravity, 1, 2, 3);
    assert_string_equal(baize_scene_input(scene, 0), "in/scene.yaml");
    assert_string_equal(baize_scene_input(scene, 1), "in/parts/patch.obj");
    assert_null(baize_scene_input(scene, 2));
    assert_null(baize_scene_warning(scene, 0));
    baize_scene_destroy(scene);
}

static void cloths_and_pins_are_read(void **state)
{
    (void)state;
    BaizeScene *scene = load_every_key(NULL, 0);
    const BaizeClothDef *cloth = baize_scene_cloth(scene, 0);
    assert_string_equal(cloth->name, "sheet");
    assert_true(cloth->grid_size[0] == 2 && cloth->grid_size[1] == 4 && cloth->scale == 0.5);
    assert_indices(cloth->grid_particles, 2, 3, 5);
    assert_vector(cloth->rotate, 0, 180, 0);
    assert_vector(cloth->translate, 0, 6, 0);
    assert_vector(cloth->velocity, 7, 8, 9);
    const BaizeMaterialDef *material = cloth->material;
    assert_true(material->density == 0.3 && material->thickness == 0.004);
    assert_true(material->friction == 0.6 && material->restitution == 0.1);
    assert_true(material->springs->structural == BAIZE_RIGID && material->springs->shear == 50);
    assert_true(material->springs->bend == 5 && material->springs->damping == 0.25);
    assert_int_equal(baize_scene_cloth_vertex_count(scene, 1), 3);

    const BaizePinDef *pin = baize_scene_pin(scene, 0);
    assert_string_equal(pin->name, "corners");
    assert_indices(pin->vertices, pin->vertex_count, 0, 2);
    pin = baize_scene_pin(scene, 1);
    assert_indices(pin->vertices, pin->vertex_count, 12, 13, 14);
    pin = baize_scene_pin(scene, 2);
    assert_indices(pin->vertices, pin->vertex_count, 7);
    pin = baize_scene_pin(scene, 3);
    assert_int_equal(pin->cloth, 1);
    assert_indices(pin->vertices, pin->vertex_count, 1, 2);
    baize_scene_destroy(scene);
}

static void colliders_and_balls_are_read(void **state)
{
    (void)state;
    BaizeScene *scene = load_every_key(NULL, 0);
    const BaizeColliderDef *plane = baize_scene_collider(scene, 0);
    assert_true(plane->shape == BAIZE_SHAPE_PLANE && plane->friction == 0.7);
    assert_string_equal(plane->name, "floor");
    assert_vector(plane->center, 0, -1, 0);
    assert_vector(plane->normal, 0, 2, 1);
    const BaizeColliderDef *sphere = baize_scene_collider(scene, 1);
    assert_true(sphere->shape == BAIZE_SHAPE_SPHERE && sphere->radius == 0.25);
    assert_true(sphere->friction == 0.5 && sphere->restitution == 0.4);
    assert_vector(sphere->center, 1, 2, 3);
    const BaizeColliderDef *capsule = baize_scene_collider(scene, 2);
    assert_true(capsule->shape == BAIZE_SHAPE_CAPSULE && capsule->radius == 0.05);
    assert_vector(capsule->a, 1, 0, 0);
    assert_vector(capsule->b, 2, 0, 0);
    const BaizeColliderDef *box = baize_scene_collider(scene, 3);
    assert_int_equal(box->shape, BAIZE_SHAPE_BOX);
    assert_vector(box->center, 3, 2, 1);
    assert_vector(box->box_size, 4, 5, 6);
    assert_vector(box->rotate, 10, 20, 30);
    const BaizeBallDef *ball = baize_scene_ball(scene, 0);
    assert_string_equal(ball->name, "cue");
    assert_vector(ball->position, 1, 1, 1);
    assert_vector(ball->velocity, 2, 2, 2);
    assert_vector(ball->spin, 3, 3, 3);
    assert_true(ball->radius == 0.5 && ball->mass == 4);
    assert_true(ball->friction == 0.3 && ball->restitution == 0.8);
    baize_scene_destroy(scene);
}

static void a_file_has_the_defaults_of_the_api(void **state)
{
    (void)state;
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_create(NULL, &scene, &error));
    assert_succeeds(baize_scene_add_cloth(scene, NULL, &error));
    assert_succeeds(baize_scene_add_collider(scene, NULL, &error));
    assert_succeeds(baize_scene_add_ball(scene, NULL, &error));
    assert_int_equal(take_hash(scene), take_hash(scene_from("cloths: [{grid: {}, pins: null}]\n"
                                                            "colliders: [{plane: {}}]\n"
                                                            "balls: [{}]\n")));
}

static void spellings_give_the_same_scene(void **state)
{
    (void)state;
    const char *plain = "drag: 0.00001\nballs:\n  - {mass: 2}\n  - {mass: 2, radius: 1}\n";
    const char *const others[] = {
        "\357\273\277drag: 1e-5\r\nballs:\r\n- mass: 2\r\n- mass: 2\r\n  radius: 1\r\n",
        "{\n\t\"drag\":1E-05,\n\t\"balls\":[{\"mass\":2.0},{\"radius\":1,\"mass\":\"2\"}]\n}",
        "drag: +1.0e-5\nballs: [&b {mass: &m 2}, {radius: 1, mass: *m}]",
        "drag: .00001\nballs: [&b {mass: 2, radius: 0.028575}, {radius: 1, <<: *b}]",
        "%YAML 1.1\n---\ndrag: !!float 1e-5 # slow\nballs: [{mass: 2}, {mass: 2, radius: "
        "1}]\n---\n",
        "frames: 3.0\ngravity: [-0.0, -9.81, 0]\nsolver: {substeps: auto}\ncloths:\n"
        "drag: 1e-5\nballs: [{name: a, mass: 2}, {name: b, mass: 2, radius: 1}]",
    };
    uint64_t hash = take_hash(scene_from(plain));
    for (size_t i = 0; i < COUNT_OF(others); ++i) {
        require(take_hash(scene_from(others[i])) == hash, "this differs:\n%s", others[i]);
    }
    for (int big_endian = 0; big_endian < 2; ++big_endian) {
        write_utf16("wide.yaml", plain, big_endian);
        BaizeScene *scene = NULL;
        assert_succeeds(baize_scene_load("wide.yaml", NULL, 0, &scene, &error));
        assert_int_equal(take_hash(scene), hash);
    }
}

static void json_escapes_beyond_the_first_plane_are_read(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("{\"balls\": [{\"name\": \"\\ud83c\\udfb1\\u00e9\\\\ud83c\"}]}");
    assert_string_equal(baize_scene_ball(scene, 0)->name, "\xF0\x9F\x8E\xB1\xC3\xA9\\ud83c");
    baize_scene_destroy(scene);
}

static void every_physical_value_changes_the_hash(void **state)
{
    (void)state;
    const char *const changes[] = {
        "fps=25",
        "seed=1",
        "gravity.2=0",
        "drag=0",
        "solver.substeps=auto",
        "cloths.0.grid.size.0=1.5",
        "cloths.0.grid.particles.1=7",
        "cloths.1.mesh=wider.obj",
        "cloths.1.scale=2",
        "cloths.1.rotate=[0, 0, 1]",
        "cloths.1.translate=[0, 0, 1]",
        "cloths.1.velocity=[0, 0, 1]",
        "cloths.1.material.density=1",
        "cloths.1.material.thickness=1",
        "cloths.1.material.friction=1",
        "cloths.1.material.restitution=1",
        "cloths.1.material.springs.structural=1",
        "cloths.1.material.springs.shear=1",
        "cloths.1.material.springs.bend=1",
        "cloths.1.material.springs.damping=1",
        "cloths.0.pins.0.vertices.0=1",
        "colliders.0.plane.point.2=1",
        "colliders.0.plane.normal.2=2",
        "colliders.0.friction=1",
        "colliders.0.restitution=1",
        "colliders.1.sphere.radius=1",
        "colliders.2.capsule.a.2=1",
        "colliders.2.capsule.b.2=1",
        "colliders.3.box.size.2=1",
        "colliders.3.rotate.2=1",
        "balls.0.position.2=0",
        "balls.0.velocity.2=0",
        "balls.0.spin.2=0",
        "balls.0.radius=1",
        "balls.0.mass=1",
        "balls.0.friction=1",
        "balls.0.restitution=1",
    };
    uint64_t hash = take_hash(load_every_key(NULL, 0));
    for (size_t i = 0; i < COUNT_OF(changes); ++i) {
        require(take_hash(load_every_key(&changes[i], 1)) != hash, "%s went unseen", changes[i]);
    }
}

static void overrides_replace_create_append_and_remove(void **state)
{
    (void)state;
    const char *const overrides[] = {
        "frames=1",
        "frames = 2",
        "cloths.sheet.material={density: 3}",
        "cloths.1.mesh=null",
        "cloths.1.grid.particles=[2, 2]",
        "cloths.1.pins=[]",
        "cloths.1.name=a=b",
        "balls.1.mass=5",
    };
    BaizeScene *scene = load_every_key(overrides, COUNT_OF(overrides));
    assert_int_equal(baize_scene_def(scene)->frames, 2);
    assert_near(baize_scene_cloth(scene, 0)->material->density, 3, 0);
    assert_near(baize_scene_cloth(scene, 0)->material->friction, 0.5, 0);
    assert_int_equal(baize_scene_cloth_vertex_count(scene, 1), 4);
    assert_string_equal(baize_scene_cloth(scene, 1)->name, "a=b");
    assert_int_equal(baize_scene_pin_count(scene), 3);
    assert_near(baize_scene_ball(scene, 1)->mass, 5, 0);
    baize_scene_destroy(scene);
}

static void an_override_changes_one_use_of_an_anchor(void **state)
{
    (void)state;
    write_text("scene.yaml", "balls: [&ball {mass: 2}, *ball, *ball]");
    const char *override = "balls.1.mass=3";
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load("scene.yaml", &override, 1, &scene, &error));
    for (uint32_t i = 0; i < 3; ++i) {
        assert_near(baize_scene_ball(scene, i)->mass, i == 1 ? 3 : 2, 0);
    }
    baize_scene_destroy(scene);
}

static void cloth_collides_with_itself_unless_told_not_to(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{grid: {}, self_collision: false}, {grid: {}}]");
    assert_false(baize_scene_cloth(scene, 0)->self_collision);
    assert_true(baize_scene_cloth(scene, 1)->self_collision);
    baize_scene_destroy(scene);
}

static void a_preset_is_overridden_key_by_key(void **state)
{
    (void)state;
    write_text(
        "s.yaml",
        "cloths: [{grid: {}, material: {shear: 1, preset: denim}}, {grid: {}, material: denim}]");
    const char *override = "cloths.1.material.shear=1";
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load("s.yaml", &override, 1, &scene, &error));
    for (uint32_t cloth = 0; cloth < 2; ++cloth) {
        const BaizeMaterialDef *material = baize_scene_cloth(scene, cloth)->material;
        assert_near(material->density, 0.324, 0);
        assert_near(material->fabric->stretch[1], 1014, 0);
        assert_near(material->fabric->shear, 1, 0);
    }
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_preset_is_overridden_key_by_key),
        scratch_test(settings_are_read),
        scratch_test(cloths_and_pins_are_read),
        scratch_test(colliders_and_balls_are_read),
        scratch_test(a_file_has_the_defaults_of_the_api),
        scratch_test(spellings_give_the_same_scene),
        scratch_test(json_escapes_beyond_the_first_plane_are_read),
        scratch_test(every_physical_value_changes_the_hash),
        scratch_test(overrides_replace_create_append_and_remove),
        scratch_test(an_override_changes_one_use_of_an_anchor),
        scratch_test(cloth_collides_with_itself_unless_told_not_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
