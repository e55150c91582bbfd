/* Every float back end gives the same bits, however its work is cut.
 *
 * The long runs have no self-collision, whose GPU shape is too slow on a CPU device.
 * test_gpu_shape.c and test_filter.c compare that on short runs. */
#include "support/worlds.h"

#define SHIRT BAIZE_SOURCE_DIR "/../shared/meshes/cloth_tshirt.obj"

#define CLOTH "{self_collision: false, "

#define SCENERY                                                                                    \
    "colliders: [{sphere: {radius: 0.2}}, {plane: {point: [0, -0.2, 0]}, restitution: 0.3},"       \
    " {capsule: {a: [0.35, 0, -1], b: [0.35, -0.1, 1], radius: 0.03}},"                            \
    " {box: {center: [-0.35, -0.1, 0], size: [0.1, 0.2, 0.4]}, rotate: [0, 20, 10]}]\n"            \
    "balls: [{position: [0.02, 0.8, 0.01], radius: 0.06}, {position: [0.27, 0.9, 0.1]},"           \
    " {position: [-0.25, 1, -0.05], spin: [0, 0, 30], radius: 0.04, mass: 0.05}]\n"

/* Returns the frames in which the first ball was in contact. */
static int run_and_hash(BaizeWorldDef def, const char *yaml, int frames, uint64_t *hash)
{
    Sim sim = sim_on(def, yaml);
    int touching = 0;
    for (int frame = 0; frame < frames; ++frame) {
        sim_run(&sim, 1);
        touching += sim.balls[0].motion != BAIZE_BALL_AIRBORNE && sim.balls[0].position[1] > 0;
    }
    *hash = hash_of(sim.world);
    const BaizeWorldInfo *info = baize_world_info(sim.world);
    print_message("%016llx after %d frames of %u substeps on %s (%s)\n", (unsigned long long)*hash,
                  frames, info->substeps, baize_backend_name(info->backend), info->layout);
    sim_end(&sim);
    return touching;
}

static void assert_same_bits(const char *cloths, int frames)
{
    char yaml[2048];
    snprintf(yaml, sizeof yaml, SCENERY "cloths: [%s]", cloths);
    uint64_t expected = 0;
    assert_true(run_and_hash(on_cpu(1, NULL), yaml, frames, &expected) > 0);
    BaizeWorldDef others[8] = {on_cpu(2, NULL), on_cpu(5, NULL)};
    size_t count = 2;
    for (uint32_t i = 1; baize_cpu_simd(i) != NULL; ++i) {
        others[count++] = on_cpu(2, baize_cpu_simd(i));
    }
    others[count++] = on_opencl(BAIZE_KERNEL_SHAPE_CPU);
    others[count++] = on_opencl(BAIZE_KERNEL_SHAPE_GPU);
    for (size_t i = 0; i < count; ++i) {
        uint64_t hash = 0;
        run_and_hash(others[i], yaml, frames, &hash);
        assert_int_equal(hash, expected);
    }
}

static void on_a_grid_of_odd_size(void **state)
{
    (void)state;
    assert_same_bits(
        CLOTH "grid: {size: [1, 0.9], particles: [37, 43]}, translate: [0, 0.3, 0],"
              " material: {springs: {structural: rigid, shear: 5, bend: 2, damping: 0.001}}}",
        300);
}

/* Irregular, curved and open at both ends, as the shirt is. */
static void on_a_generated_sleeve(void **state)
{
    (void)state;
    enum {
        AROUND = 24,
        ALONG = 16
    };
    FILE *file = fopen("sleeve.obj", "w");
    require(file != NULL, "cannot create sleeve.obj");
    for (int v = 0; v < AROUND * ALONG; ++v) {
        int ring = v / AROUND;
        double angle = 2 * M_PI * (v + (v * 37 % 11 - 5) / 20.0) / AROUND;
        double x = (ring + (v * 53 % 13 - 6) / 24.0) / ALONG - 0.5;
        fprintf(file, "v %.9f %.9f %.9f\n", 0.7 * x, (0.1 + 0.05 * x) * cos(angle),
                0.15 * sin(angle));
    }
    for (int v = 1; v <= AROUND * (ALONG - 1); ++v) {
        int next = v % AROUND == 0 ? v + 1 - AROUND : v + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", v, next, v + AROUND, next, next + AROUND,
                v + AROUND);
    }
    assert_int_equal(fclose(file), 0);
    assert_same_bits(CLOTH "mesh: sleeve.obj, translate: [0, 0.35, 0], material: {springs: "
                           "{structural: 20, bend: 1}}}",
                     40);
}

static void on_a_real_shirt(void **state)
{
    (void)state;
    if (size_of_file(SHIRT) < 0) {
        skip();
    }
    assert_same_bits(CLOTH "mesh: '" SHIRT
                           "', scale: 0.08, rotate: [-90, 0, 0], translate: [0, 0.45, 0],"
                           " material: {springs: {structural: 20, bend: 1}}}",
                     300);
}

/* Wide enough for several windows in a row on a CPU too. */
static void on_a_mixed_scene(void **state)
{
    (void)state;
    write_square("triangles.obj", 40, 0.3);
    assert_same_bits(CLOTH
                     "mesh: triangles.obj, translate: [0, 0.3, 0], pins: [{vertices: [0]}],"
                     " material: {springs: {structural: rigid, bend: 3, damping: 0.002}}}," CLOTH
                     "grid: {size: [3, 0.2], particles: [203, 14]}, translate: [0, 0.15, 0],"
                     " material: {springs: {structural: 5, shear: rigid, bend: rigid}}}," CLOTH
                     "grid: {size: [0.1, 0.1], particles: [2, 2]}, translate: [0, 0.5, 0]}",
                     30);
}

static void on_fabrics_in_the_wind(void **state)
{
    (void)state;
    write_square("triangles.obj", 17, 0.3);
    assert_same_bits(CLOTH
                     "grid: {size: [3, 0.3], particles: [141, 15]}, translate: [0, 0.25, 0],"
                     " pins: [{box: [[-2, 0, -1], [-1.45, 1, 1]]}], material: {preset: knit, "
                     "damping: 1e-4}}," CLOTH
                     "mesh: triangles.obj, translate: [0, 0.3, 0], pins: [{vertices: [0, 16]}],"
                     " material: {preset: knit, tear: 0.1}}]\nair: {wind: [0, 1, 2], gusts: 1}\n#",
                     40);
}

/* Before chaos sets in, float differs from double by rounding alone. */
static void double_precision_agrees_for_a_while(void **state)
{
    (void)state;
    const char *yaml = "cloths: [{grid: {particles: [33, 33]}, translate: [100, 100, 100],"
                       " pins: [{box: [[0, 0, 0], [200, 200, 99.5]]}]}]";
    Sim single = sim_on(on_cpu(0, NULL), yaml);
    Sim reference = sim_on(on_reference(), yaml);
    sim_run(&single, 15);
    sim_run(&reference, 15);
    double worst = 0;
    for (uint32_t i = 0; i < 3 * single.count; ++i) {
        worst =
            fmax(worst, fabs(single.positions[i / 3][i % 3] - reference.positions[i / 3][i % 3]));
    }
    assert_true(worst > 0);
    assert_below("distance after 0.25 s, m", worst, 1e-5);
    sim_end(&single);
    sim_end(&reference);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(on_a_grid_of_odd_size),  scratch_test(on_a_generated_sleeve),
        scratch_test(on_a_real_shirt),        scratch_test(on_a_mixed_scene),
        scratch_test(on_fabrics_in_the_wind), scratch_test(double_precision_agrees_for_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
