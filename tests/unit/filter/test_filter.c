/* Fabric that is far too stiff for its substeps, and so is filtered, against closed forms. */
#include "sim/state/world.h"
#include "support/touching.h"

/* With self-collision, substeps and filter rounds follow the load on contact. The closed forms here
 * are for a known filter, so their scenes turn it off. */
#define NO_CONTACT "self_collision: false, "
#define HUNG NO_CONTACT "rotate: [90, 0, 0], pins: [{box: [[-9, 0.4999, -9], [9, 9, 9]]}]"

static const char *const SQUARES[] = {"grid: {particles: [25, 25]}", "mesh: triangles.obj"};
#define SQUARE 625

static void assert_filtered(const Sim *sim, int min_rounds)
{
    assert_in_range(sim->world->model.cloth_plans.items->filter_rounds, min_rounds, 100);
    assert_in_range(baize_world_info(sim->world)->substeps, 20, 30);
    assert_null(baize_world_warning(sim->world, 0));
}

static void a_stiff_sheet_hangs_by_hookes_law_and_its_pins_bear_it(void **state)
{
    (void)state;
    write_square("triangles.obj", 25, 0.25);
    for (size_t i = 0; i < COUNT_OF(SQUARES); ++i) {
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 "drag: 200\ncloths: [{%s, " HUNG ", material: {stretch: 2000}}]", SQUARES[i]);
        Sim sim = sim_start("%s", yaml);
        assert_filtered(&sim, 3);
        sim_run(&sim, 15);
        /* docs/validation.md: 0.005%, and 0.001% for the force. */
        assert_close("extension", -0.5 - mean_of(&sim, SQUARE - 25, SQUARE, 1),
                     0.2 * GRAVITY / (2 * 2000), 7e-5);
        sim_end(&sim);
        assert_close("force on the pins", borne_weight(yaml, true, 15), 0.2 * GRAVITY, 1e-5);
    }
}

/* With waves of 60 m/s, a sheet that is let go is longest after 2 L / c, which is two frames, and
 * is then twice as far stretched as at rest. For the first frame its end falls freely, in 20
 * substeps. */
static void a_wave_of_stretch_has_the_right_speed(void **state)
{
    (void)state;
    write_square("triangles.obj", 25, 0.25);
    for (size_t i = 0; i < COUNT_OF(SQUARES); ++i) {
        Sim sim = sim_start("cloths: [{%s, " HUNG ", material: {stretch: 720}}]", SQUARES[i]);
        assert_filtered(&sim, 2);
        sim_run(&sim, 1);
        assert_close("after a quarter of a swing", -0.5 - mean_of(&sim, SQUARE - 25, SQUARE, 1),
                     GRAVITY / (2 * 60 * 60) * (1 + 1.0 / 20), 0.015);
        sim_run(&sim, 1);
        assert_close("after half", -0.5 - mean_of(&sim, SQUARE - 25, SQUARE, 1),
                     0.2 * GRAVITY / 720, 0.01);
        sim_end(&sim);
    }
}

/* The kinetic energy of a square grid, for each kilogram. */
static double energy_of(const Sim *sim, uint32_t side)
{
    double sum = 0;
    for (uint32_t v = 0; v < side * side; ++v) {
        const float *u = sim->velocities[v];
        sum += grid_mass_fraction(v, side, side) * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / 2;
    }
    return sum;
}

/* Its edges turn fast, from which the filter would gain energy without its sideways viscosity. */
static void a_fine_sheet_that_hits_a_ball_calms_down(void **state)
{
    (void)state;
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\ncloths: [{grid: {size: [0.16, 0.16], particles: [41, 41]}, translate: "
        "[0, 0.045, 0],"
        " velocity: [0, -2, 0], " NO_CONTACT
        "material: cotton}]\ncolliders: [{sphere: {radius: 0.04}}]");
    assert_true(sim.world->model.cloth_plans.items->filter_rounds > 8);
    for (int frame = 0; frame < 12; ++frame) {
        sim_run(&sim, 1);
        require(energy_of(&sim, 41) < 2, "it has gained energy in frame %d", frame);
    }
    assert_below("mean stretch", stretch_of(&sim).mean, 0.003);
    sim_end(&sim);
}

#define HALF "mesh: triangles.obj, scale: 0.5, rotate: [90, 0, 0], " NO_CONTACT
#define HALVES                                                                                     \
    "cloths:\n- {name: top, " HALF "material: {stretch: 1000}%s}\n"                                \
    "- {" HALF "translate: [0, -0.52, 0], material: {stretch: 1000, density: %g},"                 \
    " seams: {a: {cloth: top, vertices: [72, 73, 74, 75, 76, 77, 78, 79, 80]},"                    \
    " b: [0, 1, 2, 3, 4, 5, 6, 7, 8], end: 0.3}}"

static void a_seam_draws_shut_keeps_momentum_and_bears_a_load(void **state)
{
    (void)state;
    write_square("triangles.obj", 9, 0.25);
    /* The second is three times as heavy, so it goes a quarter of the way. */
    Sim sim = sim_start("gravity: [0, 0, 0]\n" HALVES, "", 0.6);
    assert_filtered(&sim, 2);
    const double starts[] = {mean_of(&sim, 0, 81, 1), mean_of(&sim, 81, 162, 1)};
    sim_run(&sim, 30);
    const double distances[] = {starts[0] - mean_of(&sim, 0, 81, 1),
                                mean_of(&sim, 81, 162, 1) - starts[1]};
    assert_true(distances[0] + distances[1] > 0.0199);
    assert_close("ratio of their distances", distances[0] / distances[1], 3, 0.005);
    sim_end(&sim);

    sim = sim_start("drag: 100\n" HALVES, ", pins: [{box: [[-9, 0.2499, -9], [9, 9, 9]]}]", 0.2);
    sim_run(&sim, 45);
    double gap = 0;
    assert_succeeds(baize_world_measure_seams(sim.world, &gap, &error));
    assert_below("gap", gap, 1e-4);
    /* The seam bears half the strip, and is no softer than one more row of cells. */
    double added = -0.75 - mean_of(&sim, 153, 162, 1) - 0.2 * GRAVITY / (2 * 1000);
    assert_true(added > 0);
    assert_below("stretch of the seam", added, 0.2 * GRAVITY * 0.5 / 1000 * 0.5 / 8);
    sim_end(&sim);
}

/* As a spring alone, each of the two stitches would gape by 2 mm. */
static void a_stitch_under_a_great_load_takes_up_its_gap(void **state)
{
    (void)state;
    write_square("triangles.obj", 9, 0);
    Sim sim = sim_start("drag: 100\ncloths:\n- {name: top, " HALF
                        "material: {stretch: 1000}, pins: [{box: [[-9, -9, -9], [9, 9, 9]]}]}\n"
                        "- {" HALF "translate: [0, -0.5, 0], "
                        "material: {stretch: 1000, density: 4},"
                        " seams: {a: {cloth: top, vertices: [74, 78]}, b: [2, 6], end: 0.05}}");
    assert_filtered(&sim, 1);
    sim_run(&sim, 45);
    double gap = 0;
    assert_succeeds(baize_world_measure_seams(sim.world, &gap, &error));
    assert_below("gap", gap, 3e-4);
    sim_end(&sim);
}

/* A square whose middle column of vertices is doubled, with triangles of no area between. */
static void write_slit_square(const char *path, int n)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "cannot write %s", path);
    for (int v = 0; v < n * (n + 1); ++v) {
        int column = v % (n + 1) - (v % (n + 1) > n / 2);
        int row = v / (n + 1);
        fprintf(file, "v %g %g %g\n", 0.01 * column, 1e-4 * column * row, 0.01 * row);
    }
    for (int v = 1; v < (n - 1) * (n + 1); ++v) {
        if (v % (n + 1) != 0) {
            fprintf(file, "f %d %d %d\nf %d %d %d\n", v, v + n + 1, v + 1, v + 1, v + n + 1,
                    v + n + 2);
        }
    }
    assert_int_equal(fclose(file), 0);
}

static void edges_of_no_length_stay_calm(void **state)
{
    (void)state;
    write_slit_square("slit.obj", 8);
    for (int substeps = 20; substeps < 60; substeps += 9) {
        Sim sim = sim_start("gravity: [0, 0, 0]\nsolver: {substeps: %d}\ncloths: [{mesh: slit.obj, "
                            "weld: false, " NO_CONTACT "rotate: [20, 30, 0], material: cotton}]",
                            substeps);
        sim_run(&sim, 40);
        assert_below("speed", top_speed(&sim), 1e-3);
        sim_end(&sim);
    }
}

/* Its thin triangles have light corners, which take mass from their neighbours. */
static void a_rough_mesh_keeps_its_weight_and_its_stiffness(void **state)
{
    (void)state;
    write_square("rough.obj", 25, 0.45);
    const char *yaml =
        "drag: 200\ncloths: [{mesh: rough.obj, " HUNG ", material: {stretch: 2000}}]";
    assert_close("weight", borne_weight(yaml, true, 15), 0.2 * GRAVITY, 1e-5);
    Sim sim = sim_start("%s", yaml);
    sim_run(&sim, 15);
    assert_close("extension", -0.5 - mean_of(&sim, SQUARE - 25, SQUARE, 1),
                 0.2 * GRAVITY / (2 * 2000), 7e-5);
    sim_end(&sim);
}

#define HEAP(shape)                                                                                \
    "colliders: [{plane: {}}]\ncloths: [{" shape ", rotate: [85, 0, 4],"                           \
    " translate: [0, 0.11, 0], velocity: [0, -3, 0], material: cotton}]\n"

/* They differ in their rounds and their substeps, and the last is not filtered. */
static void heaps_do_not_cross_and_are_the_same_in_a_batch_and_restored(void **state)
{
    (void)state;
    write_square("triangles.obj", 14, 0.25);
    const char *yamls[] = {
        HEAP("grid: {size: [0.13, 0.2], particles: [18, 27]}"),
        HEAP("mesh: triangles.obj, scale: 0.2") "solver: {substeps: 41}",
        HEAP("grid: {size: [0.1, 0.2], particles: [5, 9]}") "solver: {substeps: 70}"};
    Sim batch = batch_on(backend_under_test, yamls, COUNT_OF(yamls));
    sim_run(&batch, 6);
    uint32_t first = 0;
    for (size_t s = 0; s < COUNT_OF(yamls); ++s) {
        Sim alone = sim_start("%s", yamls[s]);
        assert_int_equal(alone.world->model.cloth_plans.items->filter_rounds > 0, s < 2);
        run_uncrossed(&alone, 4);
        BaizeSnapshot *snapshot = NULL;
        assert_succeeds(baize_world_snapshot(alone.world, &snapshot, &error));
        run_uncrossed(&alone, 2);
        assert_memory_equal(batch.positions + first, alone.positions,
                            alone.count * sizeof *alone.positions);
        Sim restored = sim_on(backend_under_test, yamls[s]);
        assert_succeeds(baize_world_restore(restored.world, snapshot, &error));
        sim_run(&restored, 2);
        assert_int_equal(hash_of(restored.world), hash_of(alone.world));
        first += alone.count;
        baize_snapshot_destroy(snapshot);
        sim_end(&restored);
        sim_end(&alone);
    }
    sim_end(&batch);
}

/* Its weight is far more than contact bears, so it is kept off the mesh by impact zones. */
static void cloth_that_is_pressed_on_a_smooth_mesh_still_slides(void **state)
{
    (void)state;
    write_square("floor.obj", 2, 0);
    Sim sim = sim_start("gravity: [0, -2e5, 0]\nsolver: {substeps: 30}\ncolliders: [{mesh: "
                        "floor.obj, friction: 0}]\n"
                        "cloths: [{grid: {size: [0.02, 0.02], particles: [2, 2]}, translate: "
                        "[-0.3, 0.001, 0.1], velocity: [1, 0, 0]}]");
    run_uncrossed(&sim, 3);
    assert_close("distance", mean_of(&sim, 0, 4, 0) + 0.3, 0.05, 0.01);
    sim_end(&sim);
}

/* A ball meets fabric that is not filtered, so the world that takes over has more substeps. */
static void a_world_with_a_ball_takes_over_with_the_same_motion(void **state)
{
    (void)state;
    const char *cloths = "cloths:\n- {grid: {particles: [25, 25]}, velocity: [1, 0, 0], " NO_CONTACT
                         "material: {stretch: 2000}}\n"
                         "- {grid: {particles: [2, 2]}, " NO_CONTACT
                         "pins: [{sphere: {radius: 9}, path: {hermite: {end: 0.2, x1: "
                         "[0, 1, 0]}}}]}\n";
    Sim old = sim_start("%s", cloths);
    Sim heir = sim_start("%sballs: [{position: [9, 0, 0]}]", cloths);
    assert_true(baize_world_info(heir.world)->substeps > 2 * baize_world_info(old.world)->substeps);
    sim_run(&old, 3);
    assert_succeeds(baize_world_take_over(heir.world, old.world, &error));
    sim_run(&heir, 3);
    assert_close("distance", mean_of(&heir, 0, SQUARE, 0), 0.1, 1e-4);
    assert_velocity(&heir, SQUARE / 2, 1, -GRAVITY * 0.1, 0, 1e-4);
    assert_close("half of the path", heir.positions[SQUARE][1], 0.5, 1e-6);
    sim_end(&heir);
    sim_end(&old);
}

static void every_machine_gives_the_same_bits(void **state)
{
    (void)state;
    write_square("triangles.obj", 12, 0.25);
    write_square("floor.obj", 6, 0.25);
    const char *yaml =
        "colliders: [{mesh: floor.obj, scale: 0.3, path: {turn: {angle: 30, end: 1}}}]\ncloths:\n"
        "- {grid: {size: [0.66, 0.59], particles: [67, 60]}, translate: [0, "
        "0.004, 0], material: cotton}\n"
        "- {mesh: triangles.obj, scale: 0.1, rotate: [80, 0, 4], translate: [0, 0.06, 0], "
        "velocity: [0, -2, 0], material: cotton}";
    Sim first = sim_start("%s", yaml);
    sim_run(&first, 4);
    for (uint32_t i = 0;
         baize_cpu_simd(i) != NULL && backend_under_test.backend == BAIZE_BACKEND_CPU; ++i) {
        Sim other = sim_on(on_cpu(3, baize_cpu_simd(i)), yaml);
        sim_run(&other, 4);
        assert_int_equal(hash_of(other.world), hash_of(first.world));
        sim_end(&other);
    }
    assert_int_equal(crossings_of(&first), 0);
    sim_end(&first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_stiff_sheet_hangs_by_hookes_law_and_its_pins_bear_it),
        scratch_test(a_wave_of_stretch_has_the_right_speed),
        scratch_test(a_fine_sheet_that_hits_a_ball_calms_down),
        scratch_test(a_seam_draws_shut_keeps_momentum_and_bears_a_load),
        scratch_test(a_stitch_under_a_great_load_takes_up_its_gap),
        scratch_test(edges_of_no_length_stay_calm),
        scratch_test(a_rough_mesh_keeps_its_weight_and_its_stiffness),
        scratch_test(heaps_do_not_cross_and_are_the_same_in_a_batch_and_restored),
        scratch_test(cloth_that_is_pressed_on_a_smooth_mesh_still_slides),
        scratch_test(a_world_with_a_ball_takes_over_with_the_same_motion),
        scratch_test(every_machine_gives_the_same_bits),
    };
    return run_on_each_backend(tests);
}
