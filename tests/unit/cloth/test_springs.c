/* Springs deliver what was asked for, or say that they do not. */
#include "support/strip.h"

#define GRID_32 "grid: {particles: [32, 32]}"
#define RIGID "material: {springs: {structural: rigid, shear: rigid, bend: rigid}}"
#define FIRST_ROW "pins: [{box: [[-1, -1, -0.5], [1, 1, -0.5]]}]"

static void a_strip_stretches_by_hookes_law(void **state)
{
    (void)state;
    assert_strip_hangs_right(GRID_32, 32);
    write_square("quads.obj", 32, 0);
    assert_strip_hangs_right("mesh: quads.obj", 32);
}

/* The strip's slowest mode has w = (pi / 2L) sqrt(K / sigma), and decays at (c / k) w^2 / 2. */
static void damping_has_the_strength_asked_for(void **state)
{
    (void)state;
    write_square("quads.obj", 16, 0);
    /* With self-collision, contact would set the substeps. */
    const char *shapes[] = {"grid: {particles: [16, 16]}, self_collision: false",
                            "mesh: quads.obj, self_collision: false"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim sim = strip_start(shapes[i], 0, 0.5);
        assert_contains(baize_world_info(sim.world)->substeps_reason, "damping");
        double w = M_PI / 2 * sqrt(STRIP_STIFFNESS / STRIP_DENSITY);
        double amplitudes[2];
        for (int k = 0; k < 2; ++k) {
            sim_run(&sim, 30);
            double offset = strip_extension(&sim) - STRIP_DENSITY * GRAVITY / STRIP_STIFFNESS / 2;
            double rate = 0.5 / STRIP_STIFFNESS * w * w / 2;
            amplitudes[k] = hypot(offset, (rate * offset - sim.velocities[sim.count - 1][1]) / w);
        }
        /* The look-ahead adds k h / 8 to c, here 1%. */
        assert_close("decay, 1/s", 2 * log(amplitudes[0] / amplitudes[1]),
                     0.5 / STRIP_STIFFNESS * w * w / 2, 0.015);
        sim_end(&sim);
    }
}

/* Grids and meshes have kernels of their own, and a mesh's springs are found from its faces. */
static void a_mesh_of_quads_moves_like_a_grid(void **state)
{
    (void)state;
    write_square("quads.obj", 30, 0);
    const char *rest = "rotate: [30, 0, 0], pins: [{vertices: [0, 29]}], material: {springs:"
                       " {structural: 80, shear: 30, bend: 20, damping: 0.005}}";
    /* In one frame, since the two have their imperfections in other places. */
    Sim grid = sim_start("fps: 12\ncloths: [{grid: {particles: [30, 30]}, %s}]", rest);
    Sim mesh = sim_start("fps: 12\ncloths: [{mesh: quads.obj, %s}]", rest);
    assert_int_equal(baize_world_info(grid.world)->spring_count, 2 * (29 * 30 + 29 * 29 + 28 * 30));
    assert_int_equal(baize_world_info(mesh.world)->spring_count,
                     baize_world_info(grid.world)->spring_count);
    sim_run(&grid, 1);
    sim_run(&mesh, 1);
    assert_true(stretch_of(&grid).max > 0.02);
    for (uint32_t i = 0; i < 3 * grid.count; ++i) {
        assert_near(mesh.positions[i / 3][i % 3], grid.positions[i / 3][i % 3], 1e-6);
    }
    sim_end(&grid);
    sim_end(&mesh);
}

/* A corner on one shear spring and nothing else: it stretches by m g / k. */
static void shear_and_bend_springs_have_their_stiffness(void **state)
{
    (void)state;
    Sim sim = sim_start("drag: 20\ngravity: [3, 0, 4]\n"
                        "cloths: [{grid: {size: [0.3, 0.4], particles: [2, 2]},"
                        " pins: [{vertices: [0, 1, 2]}],"
                        " material: {density: 1, springs: {structural: 0, shear: 10, bend: 0}}}]");
    sim_run(&sim, 120);
    assert_close("shear spring, m",
                 hypot(sim.positions[3][0] + 0.15, sim.positions[3][2] + 0.2) - 0.5, 0.03 * 5 / 10,
                 1e-5);
    sim_end(&sim);
    /* The last row hangs on two bend springs, which count half as they are on the boundary. */
    sim = sim_start("drag: 20\ngravity: [0, 0, 5]\n"
                    "cloths: [{grid: {size: [0.3, 0.8], particles: [2, 3]},"
                    " pins: [{vertices: [0, 1, 2, 3]}],"
                    " material: {density: 1, springs: {structural: 0, shear: 0, bend: 10}}}]");
    sim_run(&sim, 120);
    assert_close("bend spring, m", sim.positions[5][2] - 0.4, 0.03 * 5 / 5, 1e-5);
    sim_end(&sim);
}

static double mean_stretch_over_two_seconds(Sim *sim)
{
    double sum = 0;
    for (int frame = 0; frame < 120; ++frame) {
        sim_run(sim, 1);
        sum += stretch_of(sim).mean;
    }
    return sum / 120;
}

static void rigid_springs_get_about_one_percent(void **state)
{
    (void)state;
    write_square("triangles.obj", 24, 0.3);
    const char *shapes[] = {"grid: {particles: [24, 24]}", "mesh: triangles.obj"};
    const char *others[] = {"shear: rigid, bend: rigid", "shear: 0, bend: 0"};
    for (size_t i = 0; i < 4; ++i) {
        /* Gravity is strong so that so coarse a cloth needs more than the fewest substeps. With
         * self-collision, contact would set them. */
        Sim sim =
            sim_start("gravity: [0, -600, 0]\nfps: 470\ncloths: [{%s, " FIRST_ROW
                      ", self_collision: false, material: {springs: {structural: rigid, %s}}}]",
                      shapes[i / 2], others[i % 2]);
        assert_contains(baize_world_info(sim.world)->substeps_reason, "rigid");
        assert_close("mean stretch", mean_stretch_over_two_seconds(&sim), 0.007, 0.45);
        sim_end(&sim);
    }
}

static void rigid_springs_come_to_rest(void **state)
{
    (void)state;
    FILE *file = fopen("dome.obj", "w");
    require(file != NULL, "cannot create the mesh");
    for (int v = 0; v < 144; ++v) {
        int row = v / 12;
        double x = (v % 12 + v * 37 % 11 / 25.0) / 12;
        double z = (row + v * 53 % 13 / 30.0) / 12;
        fprintf(file, "v %.9g %.9g %.9g\n", x, x * (1 - x) + z * (1 - z), z);
        if (v % 12 > 0 && row > 0) {
            fprintf(file, "f -1 -2 -14\nf -1 -14 -13\n");
        }
    }
    assert_int_equal(fclose(file), 0);
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{mesh: dome.obj, " RIGID "}]");
    sim_run(&sim, 240);
    assert_below("speed with no load", top_speed(&sim), 1e-3);
    sim_end(&sim);
    sim = sim_start(
        "drag: 5\ncloths: [{grid: {size: [0.3, 0.3], particles: [40, 40]}, rotate: [89, 0, 0],"
        " material: {springs: {structural: rigid}}, pins: [{vertices: [0, 39]}]}]");
    sim_run(&sim, 150);
    assert_below("speed when hung by two corners", top_speed(&sim), 0.01);
    sim_end(&sim);
}

/* Without drag it may swing as far as its energy takes it, but no farther. That does not hold with
 * self-collision: at one substep a frame, contact can add energy. */
static void one_substep_is_soft_but_stable_and_says_so(void **state)
{
    (void)state;
    write_square("triangles.obj", 32, 0.3);
    const char *shapes[] = {GRID_32, "mesh: triangles.obj"};
    const char *materials[] = {RIGID, "material: {springs: {structural: 1e6, damping: 100}}"};
    for (size_t i = 0; i < 4; ++i) {
        Sim sim = sim_start("solver: {substeps: 1}\ncloths: [{%s, " FIRST_ROW
                            ", self_collision: false, %s}]",
                            shapes[i / 2], materials[i % 2]);
        assert_non_null(baize_world_warning(sim.world, 0));
        assert_contains(baize_world_warning(sim.world, 0), "softer than asked");
        for (int frame = 0; frame < 600; ++frame) {
            sim_run(&sim, 1);
            double energy = 0;
            for (uint32_t v = 0; v < sim.count; ++v) {
                const float *u = sim.velocities[v];
                energy +=
                    (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / 2 + GRAVITY * sim.positions[v][1];
            }
            require(energy < 0 && mean_position(&sim, 1) > -10, "energy %g in frame %d", energy,
                    frame);
        }
        sim_end(&sim);
    }
}

static void the_substep_limit_is_named_and_weakens_damping_first(void **state)
{
    (void)state;
    Sim sim = sim_start("solver: {max_substeps: 50}\n"
                        "cloths: [{name: felt, " GRID_32 ", material: {springs: {damping: 5}}}]");
    assert_int_equal(baize_world_info(sim.world)->substeps, 50);
    assert_contains(baize_world_info(sim.world)->substeps_reason, "max_substeps");
    assert_contains(baize_world_warning(sim.world, 0), "'felt' is less damped than asked");
    sim_end(&sim);
}

static void a_sliver_does_not_set_the_step(void **state)
{
    (void)state;
    write_square("plain.obj", 12, 0.3);
    char *text = read_whole("plain.obj");
    char *more = NULL;
    /* A tiny triangle, one with no area, and a vertex in no face. */
    assert_true(asprintf(&more,
                         "%sv -0.5 0 -0.50001\nv -0.50001 0 -0.5\nv 0 1 0\nf 1 145 146\nf 1 1 2\n",
                         text) > 0);
    write_text("sliver.obj", more);
    free(text);
    free(more);
    /* With self-collision, contact would set the substeps. */
    Sim plain =
        sim_start("cloths: [{mesh: plain.obj, self_collision: false, material: {springs: {}}}]");
    Sim sim = sim_start("cloths: [{mesh: sliver.obj, self_collision: false, material: {springs: "
                        "{}}, pins: [{vertices: [11]}]}]");
    assert_true(baize_world_info(sim.world)->substeps <=
                2 * baize_world_info(plain.world)->substeps);
    assert_contains(baize_world_warning(sim.world, 0), "1 degenerate face");
    assert_contains(baize_world_warning(sim.world, 1), "at 2 of its 147 vertices");
    sim_run(&sim, 60);
    assert_below("top speed", top_speed(&sim), 12);
    assert_close("the loose vertex's fall", 1 - sim.positions[146][1], GRAVITY / 2, 0.001);
    sim_end(&plain);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_strip_stretches_by_hookes_law),
        scratch_test(damping_has_the_strength_asked_for),
        scratch_test(a_mesh_of_quads_moves_like_a_grid),
        scratch_test(shear_and_bend_springs_have_their_stiffness),
        scratch_test(rigid_springs_get_about_one_percent),
        scratch_test(rigid_springs_come_to_rest),
        scratch_test(one_substep_is_soft_but_stable_and_says_so),
        scratch_test(the_substep_limit_is_named_and_weakens_damping_first),
        scratch_test(a_sliver_does_not_set_the_step),
    };
    return run_on_each_backend(tests);
}
