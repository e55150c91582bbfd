/* Loads that the usual substeps cannot bear, and those that nothing could. */
#include "support/resuming.h"
#include "support/touching.h"

#define RIM                                                                                        \
    "pins: [{box: [[-1, -1, -1], [-0.249, 1, 1]]}, {box: [[0.249, -1, -1], [1, 1, 1]]},"           \
    " {box: [[-1, -1, -1], [1, 1, -0.249]]}, {box: [[-1, -1, 0.249], [1, 1, 1]]}]"
#define DRUM(material)                                                                             \
    "cloths: [{grid: {size: [0.5, 0.5], particles: [13, 13]}, material: " material ", " RIM "}]\n" \
    "balls: [{position: [0.01, 0.06, 0.02], velocity: [0, -3, 0], mass: 1, radius: 0.05}]\n"
/* A strip 0.1 m wide and long, whose far end is drawn out by %g m. */
#define PULLED(shape)                                                                              \
    "gravity: [0, 0, 0]\ndrag: 100\ncloths: [{" shape ", material: %s, pins: ["                    \
    "{box: [[-1, -1, -1], [-0.0499, 1, 1]]}, {box: [[0.0499, -1, -1], [1, 1, 1]],"                 \
    " path: {hermite: {end: 0.05, x1: [%g, 0, 0]}}%s}]}]"
#define SMALL_GRID "grid: {size: [0.1, 0.1], particles: [5, 5]}"

static bool is_overloaded(const Sim *sim)
{
    return baize_world_info(sim->world)->frame_substeps > baize_world_info(sim->world)->substeps;
}

static double tension_of(const char *yaml)
{
    BaizeWorldDef def = backend_under_test;
    def.forces = true;
    Sim sim = sim_on(def, yaml);
    sim_run(&sim, 12);
    double force[3];
    assert_succeeds(baize_world_read_pin_force(sim.world, 0, force, &error));
    sim_end(&sim);
    return force[0] / 0.1;
}

/* The curve of docs/fabrics.md, which holds to rounding. */
static void cotton_is_linear_and_then_stiffens(void **state)
{
    (void)state;
    write_square("square.obj", 5, 0);
    const double strains[] = {0.03, 0.2, 0.45};
    for (int k = 0; k < 6; ++k) {
        double strain = strains[k % 3];
        char yaml[512];
        snprintf(yaml, sizeof yaml,
                 k < 3 ? PULLED(SMALL_GRID) : PULLED("mesh: square.obj, scale: 0.1"), "cotton",
                 0.1 * strain, "");
        double beyond = fmax(strain - 0.06, 0);
        double curved = fmin(beyond, 0.15);
        assert_close("tension", tension_of(yaml),
                     261 * strain + 2e5 * 0.15 * curved * (2 * beyond - curved), 1e-5);
    }
    char yaml[512];
    snprintf(yaml, sizeof yaml, PULLED(SMALL_GRID), "{preset: cotton, stiffen_from: 0}", 0.02, "");
    assert_close("linear", tension_of(yaml), 261 * 0.2, 1e-5);
}

static double peak_stretch(const char *yaml)
{
    Sim sim = sim_start("%s", yaml);
    double peak = 0;
    for (int frame = 0; frame < 12; ++frame) {
        sim_run(&sim, 1);
        peak = fmax(peak, stretch_of(&sim).max);
        double speed = sim.balls[0].velocity[1];
        assert_true(speed * speed / 2 + GRAVITY * (sim.balls[0].position[1] - 0.06) < 1.02 * 4.5);
    }
    assert_true(sim.balls[0].velocity[1] > 0);
    sim_end(&sim);
    return peak;
}

static void a_heavy_ball_stretches_fabric_no_more_than_it_should(void **state)
{
    (void)state;
    assert_below("cotton", peak_stretch(DRUM("cotton")), 0.3);
    /* docs/fabrics.md: edges pass the limit by under 2%. */
    assert_below("max_stretch", peak_stretch(DRUM("{preset: cotton, max_stretch: 0.05}")), 0.07);
}

static void a_wrung_towel_falls_freely(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: {size: [0.4, 0.16], particles: [14, 6]}, material: cotton,"
                        " pins: [{box: [[-1, -1, -1], [-0.199, 1, 1]], end: 0.3}, {box: [[0.199, "
                        "-1, -1], [1, 1, 1]],"
                        " end: 0.3, path: {turn: {axis: [1, 0, 0], angle: 540, end: 0.3}}}]}]");
    run_uncrossed(&sim, 19);
    double before = grid_velocity(&sim, 14, 1);
    run_uncrossed(&sim, 3);
    /* Contact keeps momentum, to 0.1% by docs/validation.md. */
    assert_close("acceleration", (grid_velocity(&sim, 14, 1) - before) * 20, -GRAVITY, 1e-3);
    sim_end(&sim);
}

/* All that is far from the drum must move as if it were not there. */
static void more_substeps_leave_other_things_as_they_are(void **state)
{
    (void)state;
    const char *others =
        "- {grid: {size: [0.1, 0.1], particles: [3, 3]}, translate: [5, 0, 0], pins: [{vertices: "
        "[0, 1, 2], end: 0.12}],"
        "   rotate: [90, 0, 0], material: {springs: {structural: 0.5, shear: 0.1, damping: "
        "0.002}}}\n"
        "- {mesh: square.obj, scale: 0.1, translate: [7, 0, 0], rotate: [90, 0, 0], pins: "
        "[{vertices: [0, 1, 2],"
        "   frequency: 3, damping_ratio: 1}], material: {springs: {structural: 0.5, shear: 0.1}}}\n"
        "springs: [{a: {ball: 1}, b: {point: [9, 1, 0]}, stiffness: 20, damping: 0.5}]\n"
        "shots: [{ball: 2, at: 0.04, speed: 1}]\n";
    write_square("square.obj", 3, 0);
    Sim sims[2];
    for (int k = 0; k < 2; ++k) {
        sims[k] = sim_start(
            "balls: [{position: [0.01, 0.06, %d], velocity: [0, -3, 0], mass: 1, radius: 0.05},"
            " {position: [9, 0, 0]}, {position: [11, 0, 0], spin: [0, 3, 0]}]\ncloths:\n"
            "- {grid: {size: [0.5, 0.5], particles: [13, 13]}, material: cotton, " RIM "}\n%s",
            3 * k, others);
        sim_run(&sims[k], 4);
        assert_int_equal(is_overloaded(&sims[k]), k == 0);
        sim_run(&sims[k], 5);
    }
    for (uint32_t v = 169; v < sims[0].count; ++v) {
        const double *p = sims[1].positions[v];
        assert_point(sims[0].positions[v], p[0], p[1], p[2], 5e-4);
    }
    for (int b = 1; b < 3; ++b) {
        const BaizeBallState *ball = &sims[1].balls[b];
        assert_point(sims[0].balls[b].position, ball->position[0], ball->position[1],
                     ball->position[2], 5e-4);
        assert_point(sims[0].balls[b].velocity, ball->velocity[0], ball->velocity[1],
                     ball->velocity[2], 5e-3);
        assert_point(sims[0].balls[b].spin, ball->spin[0], ball->spin[1], ball->spin[2], 1e-3);
    }
    sim_end(&sims[0]);
    sim_end(&sims[1]);
}

/* The second scene has contacts that carry their loads. */
static void a_checkpoint_and_a_batch_keep_an_overload(void **state)
{
    (void)state;
    write_cube(true);
    const char *yamls[] = {
        DRUM("cotton"),
        "gravity: [0, -3000, 0]\ncolliders: [{mesh: cube.obj, scale: 0.05, translate: [0, -0.03, "
        "0]}]\ncloths:\n"
        "- {" SMALL_GRID ", scale: 0.4, material: cotton}\n"
        "- {" SMALL_GRID ", scale: 0.3, translate: [0, 0.003, 0], material: cotton}"};
    Sim drum = sim_start("%s", yamls[0]);
    sim_run(&drum, 3);
    assert_true(is_overloaded(&drum));
    sim_end(&drum);
    assert_resumed_matches_batch(yamls, COUNT_OF(yamls), 3, 2);
}

#define NEAR_SIDE "{box: [[-1, -1, -1], [-0.0499, 1, 1]]}"
#define FAR_SIDE "box: [[0.0499, -1, -1], [1, 1, 1]]"
/* The pins stretch the cloth from the start, in the preroll too. */
#define STRETCHED                                                                                  \
    "cloths:\n- {" SMALL_GRID ", material: {preset: cotton, stiffen_from: 0.01},\n"                \
    "   pins: [" NEAR_SIDE ",\n"                                                                   \
    "          {" FAR_SIDE ", path: {keys: [{time: 0, position: [0.03, 0, 0]}]}}]}\n"

static void a_ball_keeps_its_speed_into_an_overloaded_scene(void **state)
{
    (void)state;
    Sim sim =
        sim_start("preroll: 0.2\n" STRETCHED "balls: [{position: [2, 1, 0], velocity: [1, 0, 0]}]");
    assert_true(is_overloaded(&sim));
    assert_near(sim.balls[0].velocity[0], 1, 1e-6);
    sim_run(&sim, 8);
    assert_true(has_warning(&sim, "stretched more than it can bear"));
    Sim more = sim_start(
        STRETCHED "balls: [{position: [2, 1, 0]}, {position: [3, 1, 0], velocity: [2, 0, 0]}]");
    assert_succeeds(baize_world_take_over(more.world, sim.world, &error));
    sim_run(&more, 1);
    assert_near(more.balls[0].velocity[0], 1, 1e-5);
    assert_near(more.balls[1].velocity[0], 2, 1e-5);
    sim_end(&sim);
    sim_end(&more);
}

/* A ball of 0.17 kg that swings down from level pulls with three times its weight, 5.0 N. */
static void a_rod_does_not_break_when_the_substeps_rise(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{%s, material: {stretch: 100, max_stretch: 0.05}, pins: [%s, {%s,"
                        " path: {hermite: {begin: 0.3, end: 0.4, x1: [0.02, 0, 0]}}}]}]\n"
                        "balls: [{position: [7, 2, 0]}]\n"
                        "springs: [{a: {ball: 0}, b: {point: [6.5, 2, 0]}, break_force: 5.5}]",
                        SMALL_GRID, NEAR_SIDE, FAR_SIDE);
    sim_run(&sim, 36);
    assert_near(hypot(sim.balls[0].position[0] - 6.5, sim.balls[0].position[1] - 2), 0.5, 1e-3);
    sim_end(&sim);
}

static void a_shut_seam_bears_a_ball(void **state)
{
    (void)state;
    Sim sim =
        sim_start("cloths:\n- {grid: &g {size: [0.2, 0.2], particles: [7, 7]}, translate: [-0.1, "
                  "0, 0], material: cotton,"
                  "   pins: [{box: [[-1, -1, -1], [-0.199, 1, 1]]}]}\n"
                  "- {grid: *g, translate: [0.1, 0, 0], material: cotton, pins: [{box: [[0.199, "
                  "-1, -1], [1, 1, 1]]}]}\n"
                  "seams: [{a: {cloth: 0, from: 6, to: 48, step: 7}, b: {cloth: 1, from: 0, to: "
                  "42, step: 7}, end: 0.01}]\n"
                  "balls: [{position: [0, 0.1, 0], velocity: [0, -3, 0], mass: 1, radius: 0.03}]");
    for (int frame = 0; frame < 12; ++frame) {
        sim_run(&sim, 1);
        const double *a = sim.positions[27];
        assert_point(sim.positions[49 + 21], a[0], a[1], a[2], 3e-3);
    }
    assert_true(sim.balls[0].velocity[1] > 0);
    sim_end(&sim);
}

static void an_impossible_pull_is_reported_and_the_cloth_comes_free(void **state)
{
    (void)state;
    Sim sim =
        sim_start(PULLED(SMALL_GRID), "{stretch: 100, max_stretch: 0.05}", 0.05, ", end: 0.3");
    sim_run(&sim, 16);
    assert_false(is_overloaded(&sim));
    assert_true(
        has_warning(&sim, "cloth 'cloth0' is stretched more than it can bear from about 0.0"));
    assert_null(baize_world_warning(sim.world, 1));
    sim_run(&sim, 30);
    assert_below("top speed", top_speed(&sim), 0.05);
    assert_below("stretch", stretch_of(&sim).mean, 0.01);
    sim_end(&sim);
}

/* Pads of 9 cm^2 squeeze a towel by a quarter, beside its pins. Real cloth takes 1 to 100 kPa. */
static void a_pinch_has_a_force_of_a_real_size(void **state)
{
    (void)state;
    write_cube(true);
    BaizeWorldDef def = backend_under_test;
    def.forces = true;
    Sim sim = sim_on(def, "cloths: [{grid: {size: [0.1, 0.1], particles: [9, 9]}, material: "
                          "{preset: denim, thickness: 0.004},"
                          " pins: [{box: [[-1, -1, -1], [1, 1, -0.049]]}]}]\ncolliders:\n"
                          "- {mesh: cube.obj, scale: 0.03, translate: [0, 0.0175, -0.036], path: "
                          "{hermite: {end: 0.05, x1: [0, -0.001, 0]}}}\n"
                          "- {mesh: cube.obj, scale: 0.03, translate: [0, -0.0175, -0.036], path: "
                          "{hermite: {end: 0.05, x1: [0, 0.001, 0]}}}");
    double force[3];
    for (int frame = 0; frame < 8; ++frame) {
        sim_run(&sim, 1);
        assert_succeeds(baize_world_read_collider_force(sim.world, 0, force, &error));
        assert_below("pressure", force[1] / 9e-4, 1e5);
    }
    assert_true(force[1] / 9e-4 > 1e3);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(cotton_is_linear_and_then_stiffens),
        scratch_test(a_heavy_ball_stretches_fabric_no_more_than_it_should),
        scratch_test(a_wrung_towel_falls_freely),
        scratch_test(more_substeps_leave_other_things_as_they_are),
        scratch_test(a_checkpoint_and_a_batch_keep_an_overload),
        scratch_test(a_ball_keeps_its_speed_into_an_overloaded_scene),
        scratch_test(a_rod_does_not_break_when_the_substeps_rise),
        scratch_test(a_shut_seam_bears_a_ball),
        scratch_test(an_impossible_pull_is_reported_and_the_cloth_comes_free),
        scratch_test(a_pinch_has_a_force_of_a_real_size),
    };
    return run_on_each_backend(tests);
}
