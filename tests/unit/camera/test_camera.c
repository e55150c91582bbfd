/* Cameras, against answers in closed form. tests/python/test_camera.py has the ray cast. */
#include "sim/state/world.h"
#include "support/images.h"

/* One object of every kind, with ids 1 to 11. */
static const char EVERYTHING[] =
    "fps: 600\ntable: {length: 1, width: 0.6}\ncloths:\n"
    "- {grid: {size: [0.3, 0.2], particles: [13, 9]}, rotate: [20, 0, 10], translate: [0, 0.2, 0],"
    "   self_collision: false, material: &m {springs: {}}}\n"
    "- {grid: {size: [0.2, 0.2], particles: [9, 9]}, lod: 2, translate: [0.3, 0.1, 0.2],"
    "   rotate: [150, 0, 0], self_collision: false, material: *m}\n"
    "- {mesh: square.obj, scale: 0.2, translate: [-0.3, 0.1, 0.2], self_collision: false,"
    "   material: {stretch: 5, shear: 2, tear: 0.1}}\n"
    "colliders:\n"
    "- {plane: {point: [0, -0.2, 0]}}\n"
    "- {sphere: {center: [-0.3, 0.1, -0.1], radius: 0.06}}\n"
    "- {capsule: {a: [0.25, 0.1, -0.2], b: [0.4, 0.15, -0.1], radius: 0.03}}\n"
    "- {box: {center: [-0.1, 0.05, 0.25], size: [0.1, 0.05, 0.08]}, rotate: [0, 20, 10]}\n"
    "- {cylinder: {center: [0.1, 0.05, 0.25], radius: 0.04, height: 0.08}, rotate: [30, 0, 0]}\n"
    "- {mesh: square.obj, scale: 0.2, translate: [-0.6, 0.2, 0]}\n"
    "balls: [{position: [0.6, 0.2, 0], radius: 0.05, name: red, color: [1, 0, 0]}]\n";

static BaizePinholeDef overview(void)
{
    return pinhole_at(0.1, 1.1, 0.9, 75, 50);
}

static void a_camera_that_looks_straight_down_has_x_to_the_right(void **state)
{
    (void)state;
    Sim sim = sim_start("colliders: [{box: {center: [0.5, 0, -0.25], size: [1, 0.5, 0.5]}}]");
    BaizePinholeDef camera = pinhole_at(0, 1.25, 0, 8, 4);
    camera.fov = 90;
    BaizeImagesDef images = images_of(sim.world, camera);
    /* The box's top is 1 m away, where a pixel is 0.5 m wide. */
    for (int i = 0; i < 32; ++i) {
        bool is_box = i == 12 || i == 13;
        assert_int_equal(images.mask[i], is_box);
        assert_near(images.depth[i], is_box, 1e-6);
        assert_int_equal(isnan(images.points[3 * i]) != 0, !is_box);
    }
    const float *p = images.points + 3 * 13;
    assert_point((const double[]){p[0], p[1], p[2]}, 0.75, 0.25, -0.25, 1e-6);
    double k[9];
    double pose[16];
    assert_succeeds(baize_pinhole_matrices(&camera, k, pose, &error));
    assert_point(k, 2, 0, 3.5, 1e-12);
    assert_point(k + 3, 0, 2, 1.5, 1e-12);
    assert_point(pose + 4, 0, 0, 1, 1e-12);
    assert_near(pose[11], 1.25, 1e-12);
    images_free(&images);
    sim_end(&sim);
}

static void assert_sheet_fills(BaizeImagesDef images)
{
    assert_int_equal(count_pixels(&images, 1), images.pixel_count);
    for (size_t i = 0; i < images.pixel_count; ++i) {
        assert_near(images.points[3 * i + 1], 0, 5e-6);
    }
    images_free(&images);
}

/* The first camera's rays go exactly through vertices and along edges. The others are so low that
 * triangles cross the near plane and reach behind them. */
static void a_sheet_has_no_cracks(void **state)
{
    (void)state;
    write_square("square.obj", 21, 0.3);
    const char *sheets[] = {
        "cloths: [{grid: {size: [4, 4], particles: [129, 129]}, self_collision: false}]",
        "colliders: [{mesh: square.obj, scale: 4}]", "colliders: [{mesh: square.obj, scale: 400}]"};
    const double heights[] = {1, 0.3, 0.01};
    for (size_t s = 0; s < COUNT_OF(sheets); ++s) {
        Sim sim = sim_start("%s", sheets[s]);
        for (size_t h = 0; h < COUNT_OF(heights); ++h) {
            BaizePinholeDef camera = pinhole_at(0, heights[h], 0, 64, 64);
            camera.fov = 90;
            camera.near_plane = 0.005;
            camera.target[2] = h > 0 ? 0.6 * heights[h] : 0;
            assert_sheet_fills(images_of(sim.world, camera));
        }
        sim_end(&sim);
    }
}

static void only_depths_between_the_planes_are_seen(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {particles: [2, 2]}, translate: [0, 0.5, 0]}]\n"
                        "colliders: [{sphere: {center: [0, 0, 0], radius: 0.25}}]");
    const double cases[][4] = {
        {0.1, 9, 0.5, 1}, {0.6, 9, 0.75, 2}, {0.8, 9, 1.25, 2}, {1.3, 9, 0, 0}, {0.1, 0.4, 0, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); ++k) {
        BaizePinholeDef camera = pinhole_at(0, 1, 0, 1, 1);
        camera.near_plane = cases[k][0];
        camera.far_plane = cases[k][1];
        BaizeImagesDef images = images_of(sim.world, camera);
        assert_near(images.depth[0], cases[k][2], 1e-6);
        assert_int_equal(images.mask[0], (int)cases[k][3]);
        images_free(&images);
    }
    sim_end(&sim);
}

static void cloth_that_starts_in_the_floor_s_plane_hides_it(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {size: [3, 3], particles: [9, 9]}}]\n"
                        "colliders: [{plane: {}}]");
    assert_sheet_fills(images_of(sim.world, pinhole_at(0.3, 0.7, 0.4, 40, 40)));
    sim_end(&sim);
}

static void cloth_that_has_flown_apart_still_renders(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {particles: [9, 9]}}]");
    MappedBuffers mapped;
    assert_succeeds(MAP_BUFFERS(sim.world->backend, &mapped, &error, WRITING(position)));
    const double wild[] = {NAN, HUGE_VAL, -1e30, 1e15};
    for (size_t k = 0; k < COUNT_OF(wild); ++k) {
        world_set_slot_vector(sim.world, mapped.position,
                              sim.world->model.vertex_slots.items[20 + 13 * k],
                              vec3(wild[k], -wild[k], 0));
    }
    assert_succeeds(backend_unmap(&mapped, BAIZE_OK, &error));
    BaizeImagesDef images = images_of(sim.world, pinhole_at(0, 1, 0, 40, 40));
    assert_true(count_pixels(&images, 1) > 800);
    for (size_t i = 0; i < images.pixel_count; ++i) {
        assert_true(images.depth[i] >= 0 && images.depth[i] < 100);
    }
    images_free(&images);
    sim_end(&sim);
}

static void ids_name_the_objects_and_rendering_changes_nothing(void **state)
{
    (void)state;
    write_square("square.obj", 4, 0.3);
    BaizeScene *scene = scene_from(EVERYTHING);
    assert_int_equal(baize_scene_object_count(scene), 11);
    BaizeObject ball = BAIZE_OBJECT_INIT;
    assert_succeeds(baize_scene_object(scene, 10, &ball, &error));
    assert_true(ball.kind == BAIZE_OBJECT_BALL && ball.index == 0);
    assert_string_equal(ball.name, "red");
    assert_vector(ball.color, 255, 0, 0);
    assert_refused(baize_scene_object(scene, 12, &ball, &error), BAIZE_INVALID_ARGUMENT,
                   "id is 12");

    Sim seen = sim_of_scene(scene);
    Sim unseen = sim_on(backend_under_test, EVERYTHING);
    const BaizeWorldInfo *info = baize_world_info(seen.world);
    uint64_t bytes = info->buffer_bytes;
    BaizeImagesDef first = images_of(seen.world, overview());
    assert_true(info->buffer_bytes > bytes + 12 * first.pixel_count);
    for (int32_t id = 1; id <= 11; ++id) {
        require(count_pixels(&first, id) > 4, "object %d is not seen", id);
    }
    for (size_t i = 0; i < first.pixel_count; ++i) {
        const uint8_t *rgb = first.color + 3 * i;
        assert_true(first.mask[i] != 10 || (rgb[0] > 90 && rgb[1] == 0 && rgb[2] == 0));
    }
    sim_run(&seen, 2);
    sim_run(&unseen, 2);
    assert_int_equal(hash_of(seen.world), hash_of(unseen.world));
    BaizeImagesDef later = images_of(seen.world, overview());
    assert_same_images(&later, 0, images_of(unseen.world, overview()));
    images_free(&first);
    images_free(&later);
    sim_end(&seen);
    sim_end(&unseen);
}

/* On OpenCL the members share a world. On a float back end, each must match a `cpu` world. */
static void each_member_of_a_batch_looks_as_it_does_alone(void **state)
{
    (void)state;
    write_square("square.obj", 4, 0.3);
    const char *yamls[] = {"balls: [{position: [0, 0, 0], radius: 0.2}]", EVERYTHING, "fps: 30",
                           EVERYTHING};
    BaizeScene *scenes[4];
    BaizePinholeDef cameras[4];
    for (int s = 0; s < 4; ++s) {
        scenes[s] = scene_from(yamls[s]);
        cameras[s] = overview();
        cameras[s].position[0] += 0.3 * s;
    }
    BaizeWorldDef def = backend_under_test;
    def.threads = def.backend == BAIZE_BACKEND_OPENCL ? 0 : 2;
    BaizeBatch *batch = NULL;
    assert_succeeds(baize_batch_create((const BaizeScene *const *)scenes, 4, &def, &batch, &error));
    BaizeImagesDef own = images_for(cameras, 4);
    BaizeImagesDef shared = images_for(cameras, 4);
    assert_succeeds(baize_batch_render(batch, cameras, 4, &own, &error));
    assert_succeeds(baize_batch_render(batch, cameras, 1, &shared, &error));
    def = def.backend == BAIZE_BACKEND_OPENCL ? on_cpu(1, NULL) : backend_under_test;
    for (size_t s = 0; s < 4; ++s) {
        BaizeWorld *alone = NULL;
        assert_succeeds(baize_world_create(scenes[s], &def, &alone, &error));
        assert_same_images(&own, s, images_of(alone, cameras[s]));
        assert_same_images(&shared, s, images_of(alone, cameras[0]));
        baize_world_destroy(alone);
        baize_scene_destroy(scenes[s]);
    }
    images_free(&own);
    images_free(&shared);
    baize_batch_destroy(batch);
}

static void a_scene_s_camera_is_followed_or_else_frames_the_cloth(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("camera: {position: [1, 2, 3], target: [4, 5, 6], fov: 20}");
    BaizePinholeDef camera = pinhole_at(0, 1, 0, 24, 48);
    assert_succeeds(baize_scene_aim_pinhole(scene, &camera, &error));
    assert_vector(camera.position, 1, 2, 3);
    assert_vector(camera.target, 4, 5, 6);
    assert_true(camera.fov == 20 && camera.width == 24);
    baize_scene_destroy(scene);

    scene = scene_from("cloths: [{grid: {particles: [3, 3]}, translate: [7, 8, 9]}]");
    assert_succeeds(baize_scene_aim_pinhole(scene, &camera, &error));
    Sim sim = sim_of_scene(scene);
    BaizeImagesDef images = images_of(sim.world, camera);
    assert_true(count_pixels(&images, 1) > 100);
    for (size_t y = 0; y < 48; ++y) {
        assert_true(images.mask[24 * y] == 0 && images.mask[24 * y + 23] == 0);
    }
    images_free(&images);
    sim_end(&sim);
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    const char *yamls[] = {"fps: 30", "fps: 30"};
    Sim sim = batch_on(backend_under_test, yamls, 2);
    BaizePinholeDef good = pinhole_at(0, 1, 0, 4, 4);
    BaizeImagesDef images = images_for(&good, 2);
    BaizePinholeDef bad[] = {good, good, good, good, good, good, good};
    const char *keys[] = {"width", "position.1", "target", "up", "fov", "far_plane", "cameras"};
    bad[0].width = 0;
    bad[1].position[1] = NAN;
    bad[2].target[1] = 1;
    bad[3].up[1] = 0;
    bad[4].fov = 180;
    bad[5].far_plane = good.near_plane;
    bad[6].height = 5;
    for (size_t k = 0; k < COUNT_OF(bad); ++k) {
        const BaizePinholeDef pair[] = {good, bad[k]};
        assert_refused(baize_world_render(sim.world, pair, 2, &images, &error),
                       BAIZE_INVALID_ARGUMENT, "camera 1");
        assert_string_equal(error.key, keys[k]);
    }
    assert_refused(baize_world_render(sim.world, bad, 3, &images, &error), BAIZE_INVALID_ARGUMENT,
                   "3 cameras for 2 scenes");
    assert_refused(baize_world_render(sim.world, NULL, 1, &images, &error), BAIZE_INVALID_ARGUMENT,
                   "NULL");
    images.pixel_count = 16;
    assert_refused(baize_world_render(sim.world, &good, 1, &images, &error), BAIZE_INVALID_ARGUMENT,
                   "pixel_count is 16");
    images_free(&images);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_camera_that_looks_straight_down_has_x_to_the_right),
        scratch_test(a_sheet_has_no_cracks),
        scratch_test(only_depths_between_the_planes_are_seen),
        scratch_test(cloth_that_starts_in_the_floor_s_plane_hides_it),
        scratch_test(cloth_that_has_flown_apart_still_renders),
        scratch_test(ids_name_the_objects_and_rendering_changes_nothing),
        scratch_test(each_member_of_a_batch_looks_as_it_does_alone),
        scratch_test(a_scene_s_camera_is_followed_or_else_frames_the_cloth),
        scratch_test(bad_requests_are_refused),
    };
    return run_on_each_backend(tests);
}
