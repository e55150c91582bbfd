/* Air and pressure, against closed forms. */
#include "support/worlds.h"

#define AIR 1.225

/* Springs and fabric, on a grid and on a mesh. */
static const char *const PLATES[] = {
    "grid: {particles: [5, 5]}",
    "grid: {particles: [5, 5]}, material: {springs: {}}",
    "mesh: plate.obj",
    "mesh: plate.obj, material: {springs: {}}",
};

static void a_flat_sheet_falls_as_tanh(void **state)
{
    (void)state;
    write_square("plate.obj", 5, 0.3);
    for (size_t i = 0; i < COUNT_OF(PLATES); ++i) {
        Sim sim = sim_start("air: {}\ncloths: [{%s}]", PLATES[i]);
        sim_run(&sim, 12);
        assert_close("speed at 0.2 s", -sim.velocities[12][1], 1.37212, 0.001);
        sim_run(&sim, 48);
        /* docs/validation.md: -0.001%. */
        assert_close("terminal speed", -sim.velocities[12][1], 1.65464, 2e-5);
        sim_end(&sim);
    }
}

/* Its normal is 60 degrees from the wind, and tilted away from it. */
static void a_tilted_plate_gets_its_lift_drag_and_skin_friction(void **state)
{
    (void)state;
    write_square("plate.obj", 5, 0.3);
    for (size_t i = 0; i < COUNT_OF(PLATES); ++i) {
        Sim sim = sim_start("fps: 1e5\ngravity: [0, 0, 0]\nair: {wind: [2, 0, 0], drag: 1.5, lift: "
                            "0.5, skin: 0.1}\n"
                            "cloths: [{%s, rotate: [0, 0, -30]}]",
                            PLATES[i]);
        sim_run(&sim, 1);
        double push = AIR * 4 / 2 / 0.2 * 1e-5;
        assert_close("drag", sim.velocities[12][0], push * (1.5 * 0.25 + 0.1 * 0.75), 1e-4);
        assert_close("lift", sim.velocities[12][1], push * (0.5 - 0.1) * sqrt(3) / 4, 1e-4);
        sim_end(&sim);
    }
}

/* A speck so light that it moves with the air. Returns a hash, and the RMS of its gusts. */
static uint64_t drift(int seed, double *rms)
{
    Sim sim = sim_start("seed: %d\ngravity: [0, 0, 0]\nfps: 20\nsolver: {substeps: 10}\n"
                        "air: {gusts: 0.5, gust_period: 0.2, skin: 1.17}\n"
                        "cloths: [{grid: {size: [0.001, 0.001], particles: [2, 2]},"
                        " material: {density: 1e-6, stretch: 0, shear: 0, bend: 0}}]",
                        seed);
    double sum = 0;
    for (int frame = 0; frame < 200; ++frame) {
        sim_run(&sim, 1);
        sum += top_speed(&sim) * top_speed(&sim);
    }
    *rms = sqrt(sum / 200);
    uint64_t hash = hash_of(sim.world);
    sim_end(&sim);
    return hash;
}

static void gusts_have_their_strength_and_follow_the_seed(void **state)
{
    (void)state;
    double rms = 0;
    uint64_t first = drift(1, &rms);
    assert_close("RMS, m/s", rms, 0.5, 0.2);
    assert_int_equal(drift(1, &rms), first);
    assert_int_not_equal(drift(2, &rms), first);
}

/* Of radius 1, and wound inside out. */
static void write_sphere(const char *path)
{
    enum {
        RINGS = 12,
        ROUND = 20
    };
    FILE *file = fopen(path, "w");
    require(file != NULL, "cannot create %s", path);
    for (int ring = 0; ring <= RINGS; ++ring) {
        for (int k = 0; k < ROUND; ++k) {
            double down = M_PI * ring / RINGS;
            double round = 2 * M_PI * k / ROUND;
            fprintf(file, "v %.9f %.9f %.9f\n", sin(down) * cos(round), cos(down),
                    sin(down) * sin(round));
        }
    }
    for (int v = 0; v < RINGS * ROUND; ++v) {
        int next = v - v % ROUND + (v + 1) % ROUND;
        fprintf(file, "f %d %d %d %d\n", v + 1, v + ROUND + 1, next + ROUND + 1, next + 1);
    }
    assert_int_equal(fclose(file), 0);
}

/* Laplace: K e / (1 + e) = p r (1 + e) / 2, which has e = 0.0102 here. */
static void a_balloon_swells_as_laplace_says_and_stays_put(void **state)
{
    (void)state;
    write_sphere("sphere.obj");
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\ndrag: 30\ncloths: [{mesh: sphere.obj, weld: true, pressure: 2,"
        " material: {stretch: 100, shear: 50, bend: 0}}]");
    sim_run(&sim, 30);
    double sum = 0;
    for (uint32_t v = 20; v < sim.count - 20; ++v) {
        sum += hypot(hypot(sim.positions[v][0], sim.positions[v][1]), sim.positions[v][2]) - 1;
    }
    /* docs/validation.md: -2.5%, since the sphere is coarse. */
    assert_close("strain", sum / (sim.count - 40), 0.010205, 0.03);
    assert_below("top speed", top_speed(&sim), 1e-3);
    sim_end(&sim);

    sim = sim_start("cloths: [{grid: {particles: [3, 3]}, pressure: 1}]");
    assert_non_null(baize_world_warning(sim.world, 0));
    assert_contains(baize_world_warning(sim.world, 0), "is not closed");
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_flat_sheet_falls_as_tanh),
        scratch_test(a_tilted_plate_gets_its_lift_drag_and_skin_friction),
        scratch_test(gusts_have_their_strength_and_follow_the_seed),
        scratch_test(a_balloon_swells_as_laplace_says_and_stays_put),
    };
    return run_on_each_backend(tests);
}
