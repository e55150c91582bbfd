/* For tests that step worlds: making one from YAML, on each back end, and reading it. */
#pragma once

#include "support/io_checks.h"

#define GRAVITY 9.81

/* The back end that the tests now running use. */
static BaizeWorldDef backend_under_test = BAIZE_WORLD_DEF_INIT;

static inline BaizeWorldDef on_cpu(uint32_t threads, const char *simd)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_CPU;
    def.threads = threads;
    def.simd = simd;
    return def;
}

static inline BaizeWorldDef on_opencl(BaizeKernelShape shape)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_OPENCL;
    def.shape = shape;
    return def;
}

static inline BaizeWorldDef on_reference(void)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_REFERENCE;
    return def;
}

/* Call it before allocating anything, since a skip does not return. */
static inline void skip_without_opencl(void)
{
    BaizeDeviceList *list = NULL;
    BaizeStatus status = baize_device_list_create(&list, &error);
    baize_device_list_destroy(list);
    if (status != BAIZE_OK) {
        require(getenv("BAIZE_REQUIRE_OPENCL") == NULL, "%s", error.message);
        skip();
    }
}

typedef struct Sim {
    BaizeWorld *world;
    uint32_t count;
    double (*positions)[3];
    float (*velocities)[3];
    BaizeBallState balls[16];
    uint64_t scene; /* a hash of its text, if it runs on the back end under test */
} Sim;

static inline void sim_read(Sim *sim)
{
    uint32_t balls = baize_world_info(sim->world)->ball_count;
    require(balls <= COUNT_OF(sim->balls), "too many balls");
    assert_succeeds(
        baize_world_read_precise_positions(sim->world, *sim->positions, sim->count, &error));
    assert_succeeds(baize_world_read_velocities(sim->world, *sim->velocities, sim->count, &error));
    assert_succeeds(baize_world_read_balls(sim->world, sim->balls, balls, &error));
}

/* Takes the world over. */
static inline Sim sim_of(BaizeWorld *world)
{
    Sim sim = {.world = world, .count = baize_world_info(world)->vertex_count};
    sim.positions = calloc(sim.count + 1, sizeof *sim.positions);
    sim.velocities = calloc(sim.count + 1, sizeof *sim.velocities);
    require(sim.positions != NULL && sim.velocities != NULL, "out of memory");
    sim_read(&sim);
    return sim;
}

/* Unless a scene speaks of self_collision, it has none. That keeps the tests of other things to
 * what their right answers assume, and quick. */
static inline BaizeScene *plain_scene_from(const char *yaml)
{
    BaizeScene *scene = scene_from(yaml);
    uint32_t count = 0;
    while (strstr(yaml, "self_collision") == NULL && count < baize_scene_cloth_count(scene) &&
           baize_scene_cloth(scene, count)->self_collision) {
        ++count;
    }
    char texts[16][48];
    const char *overrides[COUNT_OF(texts)];
    require(count <= COUNT_OF(texts), "too many cloths");
    for (uint32_t c = 0; c < count; ++c) {
        snprintf(texts[c], sizeof texts[c], "cloths.%u.self_collision=false", c);
        overrides[c] = texts[c];
    }
    if (count > 0) {
        baize_scene_destroy(scene);
        assert_succeeds(baize_scene_load("scene.yaml", overrides, count, &scene, &error));
    }
    return scene;
}

static inline Sim sim_on(BaizeWorldDef def, const char *yaml)
{
    if (def.backend == BAIZE_BACKEND_OPENCL) {
        skip_without_opencl();
    }
    BaizeScene *scene = plain_scene_from(yaml);
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(scene, &def, &world, &error));
    baize_scene_destroy(scene);
    return sim_of(world);
}

/* Of a scene given as a printf format, on the back end under test. */
static inline PRINTF_LIKE(1, 2) Sim sim_start(const char *format, ...)
{
    char yaml[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(yaml, sizeof yaml, format, arguments);
    va_end(arguments);
    Sim sim = sim_on(backend_under_test, yaml);
    for (const char *c = yaml; *c != '\0'; ++c) {
        sim.scene = sim.scene * 1000003 + (unsigned char)*c;
    }
    return sim;
}

static inline void sim_run(Sim *sim, int frames)
{
    for (int frame = 0; frame < frames; ++frame) {
        assert_succeeds(baize_world_step(sim->world, &error));
    }
    sim_read(sim);
}

static inline uint64_t hash_of(BaizeWorld *world)
{
    uint64_t hash = 0;
    assert_succeeds(baize_world_state_hash(world, &hash, &error));
    return hash;
}

/* Every scene of a test must end with the same bits on `opencl` as it did on `cpu`. */
static inline void check_equal_bits(const Sim *sim)
{
    static uint64_t endings[1024][2];
    static size_t count;
    uint64_t hash = hash_of(sim->world);
    if (backend_under_test.backend == BAIZE_BACKEND_CPU && count < COUNT_OF(endings)) {
        endings[count][0] = sim->scene;
        endings[count++][1] = hash;
    }
    bool ran = false;
    bool matches = false;
    for (size_t i = 0; i < count; ++i) {
        ran = ran || endings[i][0] == sim->scene;
        matches = matches || (endings[i][0] == sim->scene && endings[i][1] == hash);
    }
    require(matches || !ran, "it ends with other bits than on cpu");
}

static inline void sim_end(Sim *sim)
{
    if (sim->scene != 0 && backend_under_test.backend != BAIZE_BACKEND_REFERENCE) {
        check_equal_bits(sim);
    }
    baize_world_destroy(sim->world);
    free(sim->positions);
    free(sim->velocities);
}

static inline double mean_position(const Sim *sim, int axis)
{
    double sum = 0;
    for (uint32_t v = 0; v < sim->count; ++v) {
        sum += sim->positions[v][axis];
    }
    return sum / sim->count;
}

static inline void assert_point(const double got[3], double x, double y, double z, double tolerance)
{
    require(fabs(got[0] - x) <= tolerance && fabs(got[1] - y) <= tolerance &&
                fabs(got[2] - z) <= tolerance,
            "[%.9g, %.9g, %.9g] is not [%.9g, %.9g, %.9g]", got[0], got[1], got[2], x, y, z);
}

static inline void assert_velocity(const Sim *sim, uint32_t vertex, double x, double y, double z,
                                   double tolerance)
{
    const float *u = sim->velocities[vertex];
    assert_point((const double[]){u[0], u[1], u[2]}, x, y, z, tolerance);
}

static inline bool has_warning(const Sim *sim, const char *words)
{
    uint32_t i = 0;
    while (baize_world_warning(sim->world, i) != NULL &&
           strstr(baize_world_warning(sim->world, i), words) == NULL) {
        ++i;
    }
    return baize_world_warning(sim->world, i) != NULL;
}

static inline double top_speed(const Sim *sim)
{
    double top = 0;
    for (uint32_t v = 0; v < sim->count; ++v) {
        const float *u = sim->velocities[v];
        top = fmax(top, sqrt((double)u[0] * u[0] + (double)u[1] * u[1] + (double)u[2] * u[2]));
    }
    return top;
}

static inline BaizeStretch stretch_of(const Sim *sim)
{
    BaizeStretch stretch = {0};
    assert_succeeds(baize_world_measure_stretch(sim->world, &stretch, &error));
    return stretch;
}

/* Prints the figure as well, for docs/validation.md. */
static inline void assert_close(const char *what, double value, double expected, double share)
{
    print_message("%s: %.7g, expected %.7g (%+.4f%%)\n", what, value, expected,
                  100 * (value / expected - 1));
    assert_near(value, expected, share * fabs(expected));
}

static inline void assert_below(const char *what, double value, double limit)
{
    print_message("%s: %.4g, limit %.4g\n", what, value, limit);
    require(value < limit, "%s is too large", what);
}

/* Writes a 1 m square in XZ with n x n vertices, numbered like a grid's. With `jitter`, in cells,
 * it is made of triangles and its inner vertices are moved about; without, of quads. */
static inline void write_square(const char *path, int n, double jitter)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "cannot create %s", path);
    for (int v = 0; v < n * n; ++v) {
        int column = v % n;
        int row = v / n;
        double shake = column % (n - 1) != 0 && row % (n - 1) != 0 ? jitter : 0;
        double x = column + shake * (v * 37 % 101 - 50) / 50;
        double z = row + shake * (v * 53 % 103 - 51) / 51;
        fprintf(file, "v %.17g 0 %.17g\n", x / (n - 1) - 0.5, z / (n - 1) - 0.5);
    }
    for (int v = 1; v < n * (n - 1); ++v) {
        const int quad[] = {v, v + n, v + n + 1, v + 1, v};
        const int *c = quad + (jitter > 0 && v * 7 % 11 < 5);
        if (v % n != 0 && jitter > 0) {
            fprintf(file, "f %d %d %d\nf %d %d %d\n", c[0], c[1], c[2], c[0], c[2], c[3]);
        } else if (v % n != 0) {
            fprintf(file, "f %d %d %d %d\n", c[0], c[1], c[2], c[3]);
        }
    }
    assert_int_equal(fclose(file), 0);
}

/* Runs the tests on `cpu`, `opencl` and `reference`, or on those that BAIZE_TEST_BACKENDS names,
 * and returns how many failed. */
#define run_on_each_backend(tests) run_on_backends(tests, COUNT_OF(tests))

static inline int run_on_backends(const struct CMUnitTest *tests, size_t count)
{
    const BaizeWorldDef defs[] = {on_cpu(1, NULL), on_opencl(BAIZE_KERNEL_SHAPE_AUTO),
                                  on_reference()};
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(defs); ++i) {
        const char *name = baize_backend_name(defs[i].backend);
        const char *wanted = getenv("BAIZE_TEST_BACKENDS");
        if (wanted != NULL && strstr(wanted, name) == NULL) {
            continue;
        }
        backend_under_test = defs[i];
        print_message("On %s:\n", name);
        failed += _cmocka_run_group_tests(name, tests, count, NULL, NULL);
    }
    return failed;
}
