/* Balls and cloth against a cylinder's caps, side and rim. */
#include "support/touching.h"

#define BALL "radius: 0.03, restitution: 1, friction: 0"
#define SAMPLES 40 /* along a side of a cell */

/* The minimum distance of a square grid's surface from a cylinder about the origin and along
 * `axis`. Inside it is negative. */
static double clearance_of(const Sim *sim, int axis, double radius, double height)
{
    uint32_t n = (uint32_t)lround(sqrt(sim->count));
    double lowest = HUGE_VAL;
    for (uint32_t v = 0; v + n < sim->count; ++v) {
        for (int i = 0; v % n != n - 1 && i < (SAMPLES + 1) * (SAMPLES + 1); ++i) {
            double p[3];
            sample_cell(sim, n, v, SAMPLES, i, p);
            double out = hypot(p[(axis + 1) % 3], p[(axis + 2) % 3]) - radius;
            double up = fabs(p[axis]) - height / 2;
            lowest = fmin(lowest, out > 0 && up > 0 ? hypot(out, up) : fmax(out, up));
        }
    }
    return lowest;
}

/* A rounded cap would shed it. */
static void a_ball_rests_on_the_cap_near_the_rim(void **state)
{
    (void)state;
    Sim sim = sim_start("balls: [{position: [1.14, 2.2, 3.14], radius: 0.03}]\n"
                        "colliders: [{cylinder: {center: [1, 2, 3], radius: 0.2, height: 0.3}}]");
    sim_run(&sim, 60);
    assert_point(sim.balls[0].position, 1.14, 2.18, 3.14, 1e-5);
    assert_point(sim.balls[0].velocity, 0, 0, 0, 1e-6);
    sim_end(&sim);
}

/* Each ball meets a normal that has 0.6 and 0.8 in it, and is reflected in that. */
static void a_ball_is_reflected_by_the_side_the_caps_and_the_rim(void **state)
{
    (void)state;
    const struct {
        const char *rotate;
        const char *ball;
        double after[3];
    } cases[] = {
        /* The side, 0.6 of the two radii off the axis. */
        {"0, 0, 0", "position: [0.5, 0.1, 0.138], velocity: [-1, 0, 0]", {0.28, 0, 0.96}},
        /* The rim, 0.6 of the ball's radius beyond it: from above, and from below at an angle. */
        {"0, 0, 0", "position: [0.218, 0.5, 0], velocity: [0, -1, 0]", {0.96, 0.28, 0}},
        {"0, 0, 0",
         "position: [0.1308, -0.5, -0.1744], velocity: [0, 1, 0]",
         {0.576, -0.28, -0.768}},
        /* The axis is along z, so these are the side and a cap. */
        {"90, 0, 0", "position: [0.138, 0.5, 0.1], velocity: [0, -1, 0]", {0.96, 0.28, 0}},
        {"90, 0, 0", "position: [0.3, 0, 0.42], velocity: [-0.6, 0, -0.8]", {-0.6, 0, 0.8}},
    };
    for (size_t k = 0; k < COUNT_OF(cases); ++k) {
        Sim sim = sim_start("gravity: [0, 0, 0]\nballs: [{%s, " BALL "}]\ncolliders: [{cylinder: "
                            "{radius: 0.2, height: 0.3}, rotate: [%s], restitution: 1}]",
                            cases[k].ball, cases[k].rotate);
        sim_run(&sim, 30);
        const double *after = cases[k].after;
        assert_point(sim.balls[0].velocity, after[0], after[1], after[2], 1e-3);
        sim_end(&sim);
    }
}

static void drape_over_the_rim(double radius, double thickness)
{
    Sim sim = sim_start("cloths: [{grid: {size: [%g, %g], particles: [12, 12]}, translate: [0, "
                        "0.03, 0], material: {thickness: %g}}]\n"
                        "colliders: [{cylinder: {radius: %g, height: 0.04}}]",
                        3 * radius, 3 * radius, thickness, radius);
    for (int k = 0; k < 10; ++k) {
        run_uncrossed(&sim, 4);
        assert_true(clearance_of(&sim, 1, radius, 0.04) > 0);
    }
    assert_below("clearance, m", clearance_of(&sim, 1, radius, 0.04), 0.51 * thickness);
    assert_true(sim.positions[0][1] < -radius / 4);
    sim_end(&sim);
}

static void the_rim_does_not_cut_coarse_cloth(void **state)
{
    (void)state;
    drape_over_the_rim(0.1, 0.002);
}

/* The chords of 32 sides would be 2.4 mm inside this rim, which is more than the cloth is thick. */
static void a_wide_rim_does_not_cut_thin_cloth(void **state)
{
    (void)state;
    drape_over_the_rim(0.5, 0.002);
    drape_over_the_rim(0.5, 0.0003);
}

/* A rail and the end of a post, both far thinner than the cells that are dropped on them. */
static void a_thin_cylinder_stops_cloth_between_its_particles(void **state)
{
    (void)state;
    for (int axis = 0; axis < 2; ++axis) {
        Sim sim =
            sim_start("cloths: [{grid: {size: [0.35, 0.35], particles: [8, 8]}, translate: "
                      "[0.003, %g, 0.011], velocity: [0, -10, 0]}]\n"
                      "colliders: [{cylinder: {radius: 0.002, height: 2}, rotate: [0, 0, %d]}]",
                      axis + 0.02, axis == 0 ? 90 : 0);
        for (int frame = 0; frame < 3; ++frame) {
            run_uncrossed(&sim, 1);
            assert_true(clearance_of(&sim, axis, 0.002, 2) > 0);
        }
        /* Unhindered, it would have fallen 0.5 m. */
        assert_true(mean_position(&sim, 1) > axis - 0.3);
        sim_end(&sim);
    }
}

/* A quarter turn about y takes (x, z) to (z, -x). */
static void a_rising_turntable_carries_cloth(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {size: [0.1, 0.1], particles: [4, 4]}, translate: [0.1, "
                        "0.051, 0]}]\ncolliders: [{cylinder: {radius: 0.2, height: 0.1}, path: "
                        "{hermite: {end: 1, x1: [0, 0.1, 0]}, turn: {axis: [0, 1, 0], angle: 90, "
                        "end: 1}}}]");
    run_uncrossed(&sim, 66);
    assert_point(sim.positions[0], -0.05, 0.151, -0.05, 1e-4);
    assert_point(sim.positions[15], 0.05, 0.151, -0.15, 1e-4);
    sim_end(&sim);
}

/* The strip is one cell, so the rollers touch only its edges. */
static void rollers_convey_cloth_by_its_edges(void **state)
{
    (void)state;
    const char *roller = "radius: 0.01, height: 2}, rotate: [90, 0, 0], path: {turn: {axis: [0, 0, "
                         "1], angle: -90, end: 0.5}}";
    Sim sim = sim_start("cloths: [{grid: {size: [0.3, 0.1], particles: [2, 2]}, translate: [0, "
                        "0.01075, 0]}]\ncolliders: [{cylinder: {center: [-0.1, 0, 0], %s}, "
                        "{cylinder: {center: [0.1, 0, 0], %s}]",
                        roller, roller);
    sim_run(&sim, 36);
    assert_close("distance", mean_position(&sim, 0), 0.01 * M_PI / 2, 0.005);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_ball_rests_on_the_cap_near_the_rim),
        scratch_test(a_ball_is_reflected_by_the_side_the_caps_and_the_rim),
        scratch_test(the_rim_does_not_cut_coarse_cloth),
        scratch_test(a_wide_rim_does_not_cut_thin_cloth),
        scratch_test(a_thin_cylinder_stops_cloth_between_its_particles),
        scratch_test(a_rising_turntable_carries_cloth),
        scratch_test(rollers_convey_cloth_by_its_edges),
    };
    return run_on_each_backend(tests);
}
