/* Cloth against colliders. */
#include "support/worlds.h"

#define PATCH "grid: {size: [0.1, 0.1], particles: [6, 6]}"

/* A patch with friction 0.5, resting on a plane or a box that falls away towards -x. */
static Sim on_slope(double degrees, bool box, double at, bool self_collides)
{
    double nx = -sin(degrees * M_PI / 180);
    double ny = cos(degrees * M_PI / 180);
    char slope[256];
    if (box) {
        snprintf(slope, sizeof slope,
                 "box: {center: [%.17g, %.17g, 0], size: [4, 1, 1]}, rotate: [0, 0, %g]",
                 at - nx / 2, at - ny / 2, degrees);
    } else {
        snprintf(slope, sizeof slope, "plane: {point: [%g, %g, 0], normal: [%.17g, %.17g, 0]}", at,
                 at, nx, ny);
    }
    /* The pair's friction is the geometric mean. */
    return sim_start(
        "cloths: [{" PATCH ", rotate: [0, 0, %g], translate: [%.17g, %.17g, 0],"
        " self_collision: %s, material: {friction: 1, springs: {structural: 20, shear: 2}}}]\n"
        "colliders: [{%s, friction: 0.25}]",
        degrees, at + 0.001 * nx, at + 0.001 * ny, self_collides ? "true" : "false", slope);
}

static void static_friction_does_not_creep(void **state)
{
    (void)state;
    for (int i = 0; i < 3; ++i) {
        /* These runs are long, so only one searches the flat patch for contacts with itself. */
        Sim sim = on_slope(20, i == 1, i == 2 ? 100 : 0, i == 0);
        double x = mean_position(&sim, 0);
        double y = mean_position(&sim, 1);
        sim_run(&sim, 600);
        /* docs/validation.md: under 1e-10 m. */
        assert_below("creep in 10 s, m",
                     hypot(mean_position(&sim, 0) - x, mean_position(&sim, 1) - y), 1e-10);
        sim_end(&sim);
    }
}

static void sliding_friction_gives_the_textbook_rate(void **state)
{
    (void)state;
    double angle = 35 * M_PI / 180;
    for (int i = 0; i < 3; ++i) {
        Sim sim = on_slope(35, i == 1, i == 2 ? 100 : 0, true);
        double x = mean_position(&sim, 0);
        sim_run(&sim, 60);
        /* docs/validation.md: +0.03%. */
        assert_close("acceleration, m/s^2", 2 * (x - mean_position(&sim, 0)) / cos(angle),
                     GRAVITY * (sin(angle) - 0.5 * cos(angle)), 5e-4);
        sim_end(&sim);
    }
}

/* Each has its top at y = 0.2. */
static const char *const SHAPES[] = {
    "plane: {point: [0, 0.2, 0]}",
    "sphere: {radius: 0.2}",
    "capsule: {a: [-1, 0, 0], b: [1, 0, 0], radius: 0.2}",
    "box: {size: [0.3, 0.4, 0.3]}",
    "cylinder: {radius: 0.15, height: 0.4}",
};

static void cloth_rests_half_its_thickness_away(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SHAPES); ++i) {
        Sim sim = sim_start("drag: 5\ncloths: [{grid: {size: [0.1, 0.1], particles: [5, 5]},"
                            " translate: [0, 0.25, 0], material: {thickness: 0.01, springs:"
                            " {structural: 20, shear: 0.1, bend: 0}}}]\ncolliders: [{%s}]",
                            SHAPES[i]);
        sim_run(&sim, 60);
        assert_near(sim.positions[12][1], 0.205, 2e-5);
        sim_end(&sim);
    }
}

static void fast_cloth_does_not_pass_through_a_thin_box(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {substeps: 2}\n"
                        "cloths: [{" PATCH ", translate: [0, 1, 0], velocity: [0, -50, 0]}]\n"
                        "colliders: [{box: {size: [1, 0.002, 1]}}]");
    sim_run(&sim, 5);
    assert_near(mean_position(&sim, 1), 0.002, 1e-5);
    sim_end(&sim);
}

static void cloth_that_passes_close_by_is_left_alone(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {substeps: 1}\ngravity: [0, 0, 0]\n"
                        "cloths: [{" PATCH ", translate: [-1, 0.23, 0], velocity: [10, 0, 0]}]\n"
                        "colliders: [{sphere: {radius: 0.2}}]");
    sim_run(&sim, 12);
    assert_near(mean_position(&sim, 0), 1, 1e-5);
    assert_near(mean_position(&sim, 1), 0.23, 1e-5);
    sim_end(&sim);
}

static void a_pair_bounces_by_the_smaller_restitution(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" PATCH ", translate: [0, 0.1013, 0],"
                        " velocity: [0, -1, 0], material: {restitution: 0.9}}]\n"
                        "colliders: [{plane: {}, restitution: 0.5}]");
    sim_run(&sim, 30);
    assert_near(sim.velocities[0][1], 0.5, 1e-5);
    assert_near(mean_position(&sim, 1), 0.001 + 0.5 * (0.5 - 0.1003), 1e-5);
    sim_end(&sim);
}

static void cloth_inside_a_flat_top_is_eased_out_without_speed(void **state)
{
    (void)state;
    const char *shapes[] = {SHAPES[0], SHAPES[3]};
    const double heights[] = {0.2, 0.15, 0};
    for (size_t i = 0; i < 2 * COUNT_OF(heights); ++i) {
        /* Its rim is nearer to the box's sides than to the top. */
        Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{grid: {size: [0.28, 0.28], particles:"
                            " [8, 8]}, translate: [0, %g, 0]}]\ncolliders: [{%s}]",
                            heights[i / 2], shapes[i % 2]);
        for (int frame = 0; frame < 60; ++frame) {
            sim_run(&sim, 1);
            require(top_speed(&sim) < 1e-3, "%g m/s in frame %d", top_speed(&sim), frame);
        }
        assert_near(mean_position(&sim, 1), 0.201, 1e-5);
        assert_true(stretch_of(&sim).max < 1e-4);
        sim_end(&sim);
    }
}

static void a_sheet_through_a_collider_comes_out_on_top_without_speed(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(SHAPES); ++i) {
        Sim sim = sim_start("gravity: [0, 0, 0]\ncolliders: [{%s}]\ncloths: [{grid: {particles:"
                            " [21, 21]}, rotate: [%d, 0, 0], translate: [0, 0.05, 0]}]",
                            SHAPES[i / 2], i % 2 == 0 ? 0 : 10);
        for (int frame = 0; frame < 70; ++frame) {
            sim_run(&sim, 1);
            require(top_speed(&sim) < 1e-3, "case %zu: %g m/s in frame %d", i, top_speed(&sim),
                    frame);
        }
        assert_true(stretch_of(&sim).max < 1e-4);
        assert_true(sim.positions[220][1] > 0.195);
        sim_end(&sim);
    }
}

/* What overhangs the collider would otherwise fall round it, faster than the rest is pushed out. */
static void a_sheet_through_a_collider_comes_out_under_gravity(void **state)
{
    (void)state;
    const char *const shapes[] = {"box: {size: [0.4, 0.2, 0.4]}",
                                  "cylinder: {radius: 0.2, height: 0.2}"};
    for (size_t k = 0; k < COUNT_OF(shapes); ++k) {
        Sim sim = sim_start(
            "cloths: [{grid: {size: [0.8, 0.8], particles: [11, 11]}}]\ncolliders: [{%s}]",
            shapes[k]);
        sim_run(&sim, 45);
        uint64_t crossings = 0;
        assert_succeeds(baize_world_count_crossings(sim.world, NULL, 0, &crossings, &error));
        assert_int_equal(crossings, 0);
        /* Its middle is on top, and its corners have fallen. */
        assert_true(sim.positions[60][1] > 0.1);
        assert_true(sim.positions[0][1] < 0);
        sim_end(&sim);
    }
}

static void a_sheet_in_several_colliders_leaves_them_together(void **state)
{
    (void)state;
    const char *shapes[] = {"{sphere: {center: [0.1, 0.05, 0], radius: 0.2}}, {sphere: {center: "
                            "[-0.15, -0.05, 0], radius: 0.2}}",
                            "{plane: {}}, {sphere: {center: [0, 0.1, 0], radius: 0.15}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim sim = sim_start(
            "gravity: [0, 0, 0]\ncolliders: [%s]\ncloths: [{grid: {particles: [21, 21]}}]",
            shapes[i]);
        sim_run(&sim, 30);
        assert_near(mean_position(&sim, 1), 0.125, 0.001);
        sim_run(&sim, 40);
        assert_near(mean_position(&sim, 1), 0.251, 0.001);
        assert_true(top_speed(&sim) < 1e-3 && stretch_of(&sim).max < 1e-4);
        sim_end(&sim);
    }
}

static void a_pole_through_a_sheet_does_not_lift_it_and_is_warned_of(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {particles: [21, 21]}}]\n"
                        "colliders: [{capsule: {a: [0, -1, 0], b: [0, 1, 0], radius: 0.02}}]");
    assert_true(has_warning(&sim, "collider 0 through 'cloth0'"));
    sim_run(&sim, 2);
    assert_true(mean_position(&sim, 1) < -0.004);
    sim_end(&sim);
}

static void a_plane_is_as_precise_far_from_its_point(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{" PATCH ", translate: [0, 0.01, 0]}]\n"
                        "colliders: [{plane: {point: [10000, 0, 0]}}]");
    sim_run(&sim, 10);
    assert_near(mean_position(&sim, 1), 0.001, 1e-6);
    sim_end(&sim);
}

/* What is inside drags the rest along, which gains speed: 1.3 m/s, and 3.6 m/s with self-collision.
 */
static void a_pinned_sheet_is_lifted_over_a_collider_that_it_starts_in(void **state)
{
    (void)state;
    for (int collides = 0; collides < 2; ++collides) {
        Sim sim = sim_start(
            "gravity: [0, 0, 0]\ncolliders: [{%s}]\ncloths: [{grid: {particles: [21, 21]},"
            " translate: [0, 0.1, 0], pins: [{vertices: [0, 20, 420, 440]}], self_collision: %s}]",
            SHAPES[1], collides ? "true" : "false");
        double fastest = 0;
        for (int frame = 0; frame < 60; ++frame) {
            sim_run(&sim, 1);
            fastest = fmax(fastest, top_speed(&sim));
        }
        assert_below("top speed", fastest, collides ? 4.5 : 1.5);
        assert_true(sim.positions[220][1] > 0.2);
        assert_near(sim.positions[0][1], 0.1, 1e-9);
        sim_end(&sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(static_friction_does_not_creep),
        scratch_test(sliding_friction_gives_the_textbook_rate),
        scratch_test(cloth_rests_half_its_thickness_away),
        scratch_test(fast_cloth_does_not_pass_through_a_thin_box),
        scratch_test(cloth_that_passes_close_by_is_left_alone),
        scratch_test(a_pair_bounces_by_the_smaller_restitution),
        scratch_test(cloth_inside_a_flat_top_is_eased_out_without_speed),
        scratch_test(a_sheet_through_a_collider_comes_out_on_top_without_speed),
        scratch_test(a_sheet_through_a_collider_comes_out_under_gravity),
        scratch_test(a_sheet_in_several_colliders_leaves_them_together),
        scratch_test(a_pole_through_a_sheet_does_not_lift_it_and_is_warned_of),
        scratch_test(a_plane_is_as_precise_far_from_its_point),
        scratch_test(a_pinned_sheet_is_lifted_over_a_collider_that_it_starts_in),
    };
    return run_on_each_backend(tests);
}
