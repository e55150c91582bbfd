/* Cloth that is exactly flat buckles under compression, and is otherwise left alone. */
#include "base/maths.h"
#include "support/worlds.h"

#define SIDE 13

static const char *const SHAPES[] = {"grid: {particles: [13, 13]}", "mesh: triangles.obj",
                                     "mesh: quads.obj"};
static const char *const MATERIALS[] = {"cotton", "{springs: {}}"};

static void write_squares(void)
{
    write_square("triangles.obj", SIDE, 0.3);
    write_square("quads.obj", SIDE, 0);
}

/* A 0.3 m square, whose last row is brought 6 cm nearer to its first along `push`. */
#define PUSHED                                                                                     \
    "drag: 3\ncloths: [{%s, material: %s, scale: 0.3, %s, pins: "                                  \
    "[{vertices: "                                                                                 \
    "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}, {vertices: [156, 157, 158, 159, 160, 161, 162, " \
    "163, 164, 165, 166, 167, 168], path: {hermite: {begin: 0.05, end: 0.35, x1: %s}}}]}]\n%s"

/* Cloth that buckles keeps its length, where cloth that stays flat loses a fifth. */
static void assert_buckled(const Sim *sim, int axis)
{
    double length = 0;
    double depth = 0;
    for (uint32_t v = SIDE; v < sim->count; v += SIDE) {
        length += point_distance(sim->positions[v], sim->positions[v - SIDE]);
        depth = fmax(depth, fabs(sim->positions[v][axis] - sim->positions[0][axis]));
    }
    assert_close("length of a side, m", length, 0.3, 0.01);
    assert_true(depth > 0.002);
}

static void it_buckles_in_any_plane(void **state)
{
    (void)state;
    write_squares();
    const struct {
        const char *place;
        const char *push;
        int normal;
    } planes[] = {{"rotate: [0, 0, 0]", "[0, 0, -0.06]", 1},
                  {"rotate: [90, 0, 0]", "[0, 0.06, 0]", 2},
                  {"rotate: [0, 0, 90], translate: [100, 0, 0]", "[0, 0, -0.06]", 0}};
    for (size_t i = 0; i < COUNT_OF(SHAPES) * COUNT_OF(MATERIALS); ++i) {
        size_t p = (i + i / 3) % COUNT_OF(planes);
        Sim sim = sim_start(PUSHED, SHAPES[i % 3], MATERIALS[i / 3], planes[p].place,
                            planes[p].push, "gravity: [0, 0, 0]");
        sim_run(&sim, 24);
        assert_buckled(&sim, planes[p].normal);
        sim_end(&sim);
    }
}

static void it_rises_from_a_floor_against_its_weight(void **state)
{
    (void)state;
    write_squares();
    for (size_t i = 0; i < COUNT_OF(MATERIALS); ++i) {
        Sim sim = sim_start(PUSHED, SHAPES[i], MATERIALS[i], "translate: [0, 0.001, 0]",
                            "[0, 0, -0.06]", "colliders: [{plane: {}}]");
        sim_run(&sim, 24);
        assert_buckled(&sim, 1);
        sim_end(&sim);
    }
}

/* By Greenhill's formula, a clamped strip stands up to a height of (7.837 B / density g)^(1/3),
 * which here is 0.2 m. */
static void a_strip_stands_only_up_to_greenhills_height(void **state)
{
    (void)state;
    for (int falls = 0; falls < 2; ++falls) {
        double height = falls ? 0.26 : 0.17;
        Sim sim = sim_start("drag: 1\ngravity: [0, 0, -9.81]\ncloths: [{grid: {size: [0.03, %g], "
                            "particles: [2, 12]}, material: {density: 0.2, stretch: 20, bend: "
                            "0.002}, pins: [{vertices: [0, 1, 2, 3]}]}]",
                            1.1 * height);
        sim_run(&sim, 180);
        double lean = fabs(sim.positions[23][1]);
        print_message("lean of %g m: %g m\n", height, lean);
        assert_true(falls ? lean > 0.05 : lean < 1e-3);
        sim_end(&sim);
    }
}

/* Gravity and a floor without friction act only in the sheet's plane. */
static void buckling_adds_no_momentum(void **state)
{
    (void)state;
    Sim sim =
        sim_start("cloths: [{grid: {size: [0.3, 0.3], particles: [13, 13]}, material: cotton, "
                  "rotate: [90, 0, 0], translate: [0, 0.16, 0]}]\ncolliders: [{plane: {}, "
                  "friction: 0}]");
    sim_run(&sim, 15);
    double mean = 0;
    double farthest = 0;
    for (uint32_t v = 0; v < sim.count; ++v) {
        mean += grid_mass_fraction(v, SIDE, SIDE) * sim.positions[v][2];
        farthest = fmax(farthest, fabs(sim.positions[v][2]));
    }
    assert_true(farthest > 0.005);
    assert_below("drift of the centre of mass, m", fabs(mean), 1e-6);
    sim_end(&sim);
}

static void cloth_that_is_not_compressed_stays_exactly_flat(void **state)
{
    (void)state;
    write_squares();
    for (size_t i = 0; i < COUNT_OF(SHAPES); ++i) {
        Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{%s, material: cotton, velocity: [1, 0, "
                            "0]}]",
                            SHAPES[i]);
        sim_run(&sim, 10);
        for (uint32_t v = 0; v < sim.count; ++v) {
            assert_near(sim.positions[v][1], 0, 0);
        }
        sim_end(&sim);
    }
}

static void it_buckles_in_a_batch_as_alone(void **state)
{
    (void)state;
    char yaml[1024];
    snprintf(yaml, sizeof yaml, PUSHED, SHAPES[0], MATERIALS[0], "rotate: [0, 0, 0]",
             "[0, 0, -0.06]", "gravity: [0, 0, 0]");
    const char *yamls[] = {"cloths: [{grid: {particles: [5, 7]}}]", yaml};
    Sim batch = batch_on(backend_under_test, yamls, COUNT_OF(yamls));
    Sim alone = sim_start("%s", yaml);
    sim_run(&batch, 24);
    sim_run(&alone, 24);
    assert_buckled(&alone, 1);
    assert_memory_equal(batch.positions + 35, alone.positions,
                        alone.count * sizeof *alone.positions);
    sim_end(&batch);
    sim_end(&alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_buckles_in_any_plane),
        scratch_test(it_rises_from_a_floor_against_its_weight),
        scratch_test(a_strip_stands_only_up_to_greenhills_height),
        scratch_test(buckling_adds_no_momentum),
        scratch_test(cloth_that_is_not_compressed_stays_exactly_flat),
        scratch_test(it_buckles_in_a_batch_as_alone),
    };
    return run_on_each_backend(tests);
}
