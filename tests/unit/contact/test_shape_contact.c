/* Boxes, capsules and spheres against the edges and faces of cloth, and as fingers that grip it. */
#include "support/resuming.h"
#include "support/touching.h"

#define SAMPLES 20 /* along a side of a triangle */

/* The minimum distance of a square grid's surface from a shape, which is a box with these half
 * sizes, about `center`, grown by `radius`. Inside it is negative. */
static double clearance_of(const Sim *sim, const double center[3], const double half[3],
                           double radius)
{
    uint32_t n = (uint32_t)lround(sqrt(sim->count));
    double lowest = HUGE_VAL;
    for (uint32_t v = 0; v + n < sim->count; ++v) {
        for (int i = 0; v % n != n - 1 && i < (SAMPLES + 1) * (SAMPLES + 1); ++i) {
            double p[3];
            sample_cell(sim, n, v, SAMPLES, i, p);
            double squared = 0;
            double inside = -HUGE_VAL;
            for (int axis = 0; axis < 3; ++axis) {
                double beyond = fabs(p[axis] - center[axis]) - half[axis];
                squared += beyond > 0 ? beyond * beyond : 0;
                inside = fmax(inside, beyond);
            }
            lowest = fmin(lowest, (inside > 0 ? sqrt(squared) : inside) - radius);
        }
    }
    return lowest;
}

static const double ORIGIN[3] = {0, 0, 0};

/* All are far thinner than the cells that are dropped on them. */
static const struct {
    const char *yaml;
    double half[3];
    double radius;
} THIN[] = {
    {"capsule: {a: [-1, 0, 0], b: [1, 0, 0], radius: 0.002}", {1, 0, 0}, 0.002},
    {"box: {size: [2, 0.004, 0.004]}", {1, 0.002, 0.002}, 0},
    {"sphere: {radius: 0.005}", {0, 0, 0}, 0.005},
    {"box: {size: [0.01, 0.01, 0.01]}", {0.005, 0.005, 0.005}, 0},
};

static void thin_shapes_stop_cloth_between_its_particles(void **state)
{
    (void)state;
    const char *const materials[] = {"preset: cotton, thickness: 0.0003",
                                     "thickness: 0.005, springs: {structural: 300, shear: 30}"};
    for (size_t k = 0; k < 2 * COUNT_OF(THIN); ++k) {
        Sim sim = sim_start("cloths: [{grid: {size: [0.35, 0.35], particles: [8, 8]}, translate: "
                            "[0.003, 0.02, 0], velocity: [0, -10, 0], "
                            "material: {%s}}]\ncolliders: [{%s}]",
                            materials[k % 2], THIN[k / 2].yaml);
        for (int frame = 0; frame < 3; ++frame) {
            run_uncrossed(&sim, 1);
            assert_true(clearance_of(&sim, ORIGIN, THIN[k / 2].half, THIN[k / 2].radius) > 0);
        }
        /* Unhindered, it would have fallen 0.5 m. */
        assert_true(mean_position(&sim, 1) > -0.3);
        sim_end(&sim);
    }
}

static void a_rail_bears_the_weight_of_a_mesh_once(void **state)
{
    (void)state;
    write_square("square.obj", 8, 0.1);
    for (size_t k = 0; k < 2; ++k) {
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 "drag: 12\ncloths: [{mesh: square.obj, scale: 0.2, translate: [0, 0.004, 0], "
                 "material: {friction: 2}}]\ncolliders: [{%s}]",
                 THIN[k].yaml);
        assert_close("weight", borne_weight(yaml, false, 90), 0.2 * 0.04 * GRAVITY, 1e-4);
    }
}

static void a_table_does_not_cut_its_cloth(void **state)
{
    (void)state;
    Sim sim = sim_start("drag: 2\ncloths: [{grid: {size: [0.5, 0.5], particles: [11, 11]}, rotate: "
                        "[0, 30, 0], translate: [0, 0.02, 0]}]\n"
                        "colliders: [{box: {size: [0.3, 0.02, 0.3]}}]");
    sim_run(&sim, 40);
    double clearance = clearance_of(&sim, ORIGIN, (const double[]){0.15, 0.01, 0.15}, 0);
    assert_near(clearance, 0.00075, 0.00025);
    sim_end(&sim);
}

static void a_towel_slides_off_a_box_that_has_only_its_hem(void **state)
{
    (void)state;
    Sim sim =
        sim_start("drag: 3\ncloths: [{grid: {size: [0.06, 0.3], particles: [4, 16]}, "
                  "translate: [0, 0.001, 0.14], pins: [{vertices: [0, 1, 2, 3], end: 0.7}]}]\n"
                  "colliders: [{box: {center: [0, -0.02, -0.3], size: [0.6, 0.04, 0.6]}}]");
    sim_run(&sim, 80);
    assert_true(sim.positions[0][1] < -0.3);
    sim_end(&sim);
}

static Sim over_a_rail(void)
{
    return sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {size: [0.2, 0.2], particles: [4, 4]}, "
                     "translate: [0, 0.01, 0]}]\ncolliders: [{%s}]",
                     THIN[0].yaml);
}

static void move_rail(const Sim *sim, BaizePathMode mode, double from, double to)
{
    BaizeHermiteDef rise = BAIZE_HERMITE_DEF_INIT;
    rise.end = 0.1;
    rise.x0[1] = from;
    rise.x1[1] = to;
    BaizePathDef path = BAIZE_PATH_DEF_INIT;
    path.mode = mode;
    path.hermite_count = 1;
    path.hermite = &rise;
    assert_succeeds(baize_world_set_path(sim->world, BAIZE_DRIVEN_COLLIDER, 0, &path, &error));
}

/* It rises from between two rows of particles. */
static void a_rail_that_a_caller_moves_lifts_cloth_and_a_checkpoint_puts_it_back(void **state)
{
    (void)state;
    Sim sim = over_a_rail();
    run_and_save(&sim, 1);
    move_rail(&sim, BAIZE_PATH_OFFSET, 0, 0.2);
    run_uncrossed(&sim, 5);
    assert_true(sim.positions[5][1] > 0.15);
    sim_end(&sim);

    sim = over_a_rail();
    move_rail(&sim, BAIZE_PATH_ABSOLUTE, 1, 1);
    assert_succeeds(resume_from(&sim, "a.ckpt"));
    assert_succeeds(
        baize_world_set_gravity(sim.world, 0, (const double[]){0, -GRAVITY, 0}, &error));
    run_uncrossed(&sim, 15);
    assert_near(clearance_of(&sim, ORIGIN, THIN[0].half, THIN[0].radius), 0.001, 0.001);
    sim_end(&sim);
}

/* A strip that is too stiff to bend lies on two rollers, which touch only its edges. */
static void rollers_convey_cloth_by_its_edges(void **state)
{
    (void)state;
    const char *roller = "radius: 0.01}, path: {turn: {axis: [0, 0, 1], angle: -90, end: 0.5}}";
    Sim sim = sim_start("cloths: [{grid: {size: [0.3, 0.1], particles: [2, 2]}, translate: [0, "
                        "0.01075, 0]}]\ncolliders: [{capsule: {a: [-0.1, 0, -1], b: [-0.1, 0, 1], "
                        "%s}, {capsule: {a: [0.1, 0, -1], b: [0.1, 0, 1], %s}]",
                        roller, roller);
    sim_run(&sim, 36);
    assert_close("distance", mean_position(&sim, 0), 0.01 * M_PI / 2, 0.001);
    sim_end(&sim);
}

typedef enum Finger {
    BOX,
    CAPSULE,
    SMALL_SPHERE,
    LARGE_SPHERE, /* It meets only particles. */
    MESH,
    PLANE
} Finger;

/* It goes from 10 mm to `gap` from z = 0 on one side, and back after 0.35 s. */
static void write_finger(char *text, size_t size, Finger finger, double side, double gap,
                         double friction)
{
    const double halves[] = {0.005, 0.004, 0.004, 0.15, 0.015, 0};
    double z = side * (0.01 + halves[finger]);
    char shape[128];
    if (finger == PLANE) {
        snprintf(text, size, "{plane: {point: [0, 0, %g], normal: [0, 0, %g]}, friction: %g}",
                 side * gap, -side, friction);
        return;
    }
    if (finger == BOX) {
        snprintf(shape, sizeof shape, "box: {center: [0, 0.013, %g], size: [0.03, 0.03, 0.01]}", z);
    } else if (finger == CAPSULE) {
        snprintf(shape, sizeof shape,
                 "capsule: {a: [-0.01, 0.013, %g], b: [0.01, 0.013, %g], radius: 0.004}", z, z);
    } else if (finger == MESH) {
        snprintf(shape, sizeof shape, "mesh: cube.obj, scale: 0.03, translate: [0, 0.013, %g]", z);
    } else {
        snprintf(shape, sizeof shape, "sphere: {center: [0.003, 0.013, %g], radius: %g}", z,
                 halves[finger]);
    }
    double travel = side * (gap - 0.01);
    snprintf(text, size,
             "{%s, friction: %g, path: {keys: [{time: 0, position: [0, 0, 0]}, {time: 0.1, "
             "position: [0, 0, %g]}, {time: 0.35, position: [0, 0, %g]}, {time: 0.4, position: [0, "
             "0, 0]}]}}",
             shape, friction, travel, travel);
}

/* A 4 mm towel hangs by pins for 0.15 s, between fingers that close to `gap`. */
static void write_gripper(char yaml[1024], Finger first, Finger second, double gap, double friction)
{
    write_cube(true);
    char fingers[2][320];
    write_finger(fingers[0], sizeof *fingers, first, 1, second == PLANE ? gap - 0.002 : gap / 2,
                 friction);
    write_finger(fingers[1], sizeof *fingers, second, -1, second == PLANE ? 0.002 : gap / 2,
                 friction);
    snprintf(yaml, 1024,
             "fps: 20\ncloths: [{grid: {size: [0.1, 0.1], particles: [7, 7]}, rotate: [90, 0, 0], "
             "material: {thickness: 0.004}, pins: [{box: [[-1, 0.049, -1], "
             "[1, 1, 1]], end: "
             "0.15}]}]\ncolliders: [%s, %s]",
             fingers[0], fingers[1]);
}

#define GRIPPED 17 /* a vertex at the fingers */

static void fingers_grip_and_let_go_even_if_they_overlap(void **state)
{
    (void)state;
    for (int k = 0; k < 4 * PLANE; ++k) {
        Finger finger = (Finger)(k / 4);
        bool overlaps = k % 2 == 1;
        char yaml[1024];
        write_gripper(yaml, finger, k / 2 % 2 == 0 ? finger : PLANE, overlaps ? -0.004 : 0.0025, 1);
        Sim sim = sim_start("%s", yaml);
        double height = sim.positions[GRIPPED][1];
        sim_run(&sim, 7);
        const double *p = sim.positions[GRIPPED];
        /* It may swivel between two points, which are 4.8 mm from that vertex. */
        require(finger == SMALL_SPHERE ? hypot(p[0] - 0.003, p[1] - 0.013) < 0.0068
                                       : fabs(p[1] - height) < 0.002,
                "case %d slips", k);
        require((crossings_of(&sim) > 0) == overlaps, "case %d has the wrong crossings", k);
        require(has_warning(&sim, "is crushed") == overlaps, "case %d has the wrong warning", k);
        sim_run(&sim, 6);
        require(sim.positions[GRIPPED][1] < height - 0.15, "case %d does not let go", k);
        assert_int_equal(crossings_of(&sim), 0);
        sim_end(&sim);
    }
}

static void fingers_without_friction_hold_nothing(void **state)
{
    (void)state;
    char yaml[1024];
    write_gripper(yaml, LARGE_SPHERE, PLANE, 0.002, 0);
    Sim sim = sim_start("%s", yaml);
    sim_run(&sim, 7);
    assert_true(sim.positions[GRIPPED][1] < -0.1);
    sim_end(&sim);
}

static void a_pinch_goes_on_from_a_checkpoint(void **state)
{
    (void)state;
    char yaml[1024];
    write_gripper(yaml, MESH, BOX, -0.004, 1);
    Sim sim = sim_start("%s", yaml);
    run_and_save(&sim, 4);
    sim_run(&sim, 5);
    Sim other = sim_start("%s", yaml);
    assert_succeeds(resume_from(&other, "a.ckpt"));
    sim_run(&other, 5);
    assert_int_equal(hash_of(other.world), hash_of(sim.world));
    sim_end(&sim);
    sim_end(&other);
}

/* Squeezed to 3/4 of its thickness, it presses with 5 kPa on each plane, which bear its weight. */
static void squeezed_cloth_presses_on_both_sides(void **state)
{
    (void)state;
    BaizeWorldDef def = backend_under_test;
    def.forces = true;
    Sim sim =
        sim_on(def, "cloths: [{grid: {size: [0.1, 0.1], particles: [5, 5]}, rotate: [90, 0, "
                    "0]}]\ncolliders: [{plane: {point: [0, 0, -0.00075], normal: [0, 0, 1]}}, "
                    "{plane: {point: [0, 0, 0.00075], normal: [0, 0, -1]}}]");
    sim_run(&sim, 10);
    assert_near(mean_position(&sim, 1), 0, 1e-6);
    for (uint32_t c = 0; c < 2; ++c) {
        double force[3];
        assert_succeeds(baize_world_read_collider_force(sim.world, c, force, &error));
        /* docs/contact.md: 20 kPa times the fraction of the thickness that is lost. */
        assert_close("squeeze", force[2], c == 0 ? -50 : 50, 1e-5);
        assert_close("friction", -force[1], 0.2 * 0.01 * GRAVITY / 2, 1e-5);
    }
    sim_end(&sim);
}

/* The cloth is one square, cut from (-, -) to (+, +) in x and z. */
static void crossings_take_in_shapes(void **state)
{
    (void)state;
    const struct {
        const char *shape;
        uint64_t count;
    } cases[] = {
        {"sphere: {center: [0.2, 0.009, -0.2], radius: 0.01}", 1},
        {"sphere: {center: [0.2, 0.011, -0.2], radius: 0.01}", 0},
        {"sphere: {radius: 0.01}", 2},
        {"capsule: {a: [0.2, -1, -0.2], b: [0.2, 1, -0.2], radius: 0.01}", 1},
        {"capsule: {a: [0.509, -1, 0], b: [0.509, 1, 0], radius: 0.01}", 1},
        {"capsule: {a: [0.511, -1, 0], b: [0.511, 1, 0], radius: 0.01}", 0},
        {"capsule: {a: [-2, 0.009, 0], b: [2, 0.009, 0], radius: 0.01}", 2},
        {"box: {center: [0.2, 0.014, -0.2], size: [0.02, 0.02, 0.02]}, rotate: [45, 0, 0]", 1},
        {"box: {center: [0.2, 0.0142, -0.2], size: [0.02, 0.02, 0.02]}, rotate: [45, 0, 0]", 0},
        {"box: {size: [3, 3, 3]}", 2},
        {"cylinder: {center: [0.2, 0.009, -0.2], radius: 0.05, height: 0.02}", 1},
        {"cylinder: {center: [0.2, 0.011, -0.2], radius: 0.05, height: 0.02}", 0},
        /* Off a corner of the cloth, which both their bounding boxes hold. */
        {"cylinder: {center: [0.53, 0, -0.54], radius: 0.051, height: 1}", 1},
        {"cylinder: {center: [0.53, 0, -0.54], radius: 0.049, height: 1}", 0},
        /* The rim reaches 0.02 sin 45 below the centre. */
        {"cylinder: {center: [0.2, 0.014, -0.2], radius: 0.01, height: 0.02}, rotate: [45, 0, 0]",
         1},
        {"cylinder: {center: [0.2, 0.0142, -0.2], radius: 0.01, height: 0.02}, rotate: [45, 0, 0]",
         0},
        {"plane: {}", 0},
        {"plane: {point: [0.45, 0, -0.45], normal: [-1, 0, 1]}", 1},
    };
    for (size_t k = 0; k < COUNT_OF(cases); ++k) {
        Sim sim =
            sim_start("cloths: [{grid: {particles: [2, 2]}}]\ncolliders: [{plane: {point: [0, "
                      "-9, 0]}}, {%s}]",
                      cases[k].shape);
        BaizeCrossing place = {0};
        uint64_t count = 0;
        assert_succeeds(baize_world_count_crossings(sim.world, &place, 1, &count, &error));
        require(count == cases[k].count, "case %zu has %d crossings", k, (int)count);
        assert_int_equal(baize_world_info(sim.world)->start_crossings, count);
        assert_true(count == 0 ||
                    (place.edge_collider == 1 && place.triangle_collider == BAIZE_CROSSING_CLOTH));
        if (k == 0) {
            assert_point(place.point, 0.2, 0, -0.2, 1e-6);
        }
        sim_end(&sim);
    }
}

static void saved_cloth_is_counted_against_a_shape_where_its_path_has_it(void **state)
{
    (void)state;
    BaizeScene *scene =
        scene_from("cloths: [{grid: {particles: [2, 2]}}]\ncolliders: [{sphere: {center: [0.2, -1, "
                   "-0.2], radius: 0.01}, path: {hermite: {end: 1, x1: [0, 1, 0]}}}]");
    BaizeMesh *cloth = NULL;
    assert_succeeds(baize_scene_cloth_mesh(scene, 0, &cloth, &error));
    for (uint64_t time = 0; time < 2; ++time) {
        uint64_t count = 0;
        assert_succeeds(
            baize_scene_count_crossings(scene, (double)time, cloth, NULL, 0, &count, &error));
        assert_int_equal(count, time);
    }
    baize_mesh_destroy(cloth);
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(thin_shapes_stop_cloth_between_its_particles),
        scratch_test(a_rail_bears_the_weight_of_a_mesh_once),
        scratch_test(a_table_does_not_cut_its_cloth),
        scratch_test(a_towel_slides_off_a_box_that_has_only_its_hem),
        scratch_test(a_rail_that_a_caller_moves_lifts_cloth_and_a_checkpoint_puts_it_back),
        scratch_test(rollers_convey_cloth_by_its_edges),
        scratch_test(fingers_grip_and_let_go_even_if_they_overlap),
        scratch_test(fingers_without_friction_hold_nothing),
        scratch_test(a_pinch_goes_on_from_a_checkpoint),
        scratch_test(squeezed_cloth_presses_on_both_sides),
        scratch_test(crossings_take_in_shapes),
        scratch_test(saved_cloth_is_counted_against_a_shape_where_its_path_has_it),
    };
    return run_on_each_backend(tests);
}
