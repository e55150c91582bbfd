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

static inline bool has_opencl(void)
{
    BaizeDeviceList *list = NULL;
    BaizeStatus status = baize_device_list_create(&list, &error);
    baize_device_list_destroy(list);
    return status == BAIZE_OK;
}

/* Call it before allocating anything, since a skip does not return. */
static inline void skip_without_opencl(void)
{
    if (!has_opencl()) {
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

/* Takes the scene over. */
static inline Sim sim_of_scene(BaizeScene *scene)
{
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(scene, &backend_under_test, &world, &error));
    baize_scene_destroy(scene);
    return sim_of(world);
}

/* One world that holds all the scenes. */
static inline Sim batch_on(BaizeWorldDef def, const char *const *yamls, uint32_t count)
{
    if (def.backend == BAIZE_BACKEND_OPENCL) {
        skip_without_opencl();
    }
    BaizeScene *scenes[4];
    require(count <= COUNT_OF(scenes), "too many scenes");
    for (uint32_t s = 0; s < count; ++s) {
        scenes[s] = scene_from(yamls[s]);
    }
    BaizeWorld *world = NULL;
    assert_succeeds(
        baize_world_create_batch((const BaizeScene *const *)scenes, count, &def, &world, &error));
    for (uint32_t s = 0; s < count; ++s) {
        baize_scene_destroy(scenes[s]);
    }
    return sim_of(world);
}

static inline Sim sim_on(BaizeWorldDef def, const char *yaml)
{
    if (def.backend == BAIZE_BACKEND_OPENCL) {
        skip_without_opencl();
    }
    BaizeScene *scene = scene_from(yaml);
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
    int length = vsnprintf(yaml, sizeof yaml, format, arguments);
    va_end(arguments);
    require(length < (int)sizeof yaml, "the scene is too long");
    return sim_on(backend_under_test, yaml);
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

static inline bool is_busy(BaizeWorld *world)
{
    uint32_t busy = 0;
    assert_succeeds(baize_world_count_busy(world, &busy, &error));
    return busy > 0;
}

/* The state hashes with which worlds ended on `cpu`, for run_on_each_backend. */
static struct {
    bool is_comparing;
    size_t count;
    uint64_t hashes[1024];
    bool is_matched[1024];
} final_states;

/* Destroys a world. Under run_on_each_backend, one on `opencl` must end as one did on `cpu`. */
static inline void world_end(BaizeWorld *world)
{
    BaizeBackend backend = baize_world_info(world)->backend;
    if (final_states.is_comparing && backend == backend_under_test.backend) {
        uint64_t hash = hash_of(world);
        if (backend == BAIZE_BACKEND_CPU) {
            require(final_states.count < COUNT_OF(final_states.hashes), "too many worlds");
            final_states.hashes[final_states.count++] = hash;
        } else {
            bool is_matched = false;
            for (size_t i = 0; i < final_states.count; ++i) {
                if (final_states.hashes[i] == hash) {
                    is_matched = final_states.is_matched[i] = true;
                }
            }
            require(is_matched, "no world ended with these bits on cpu");
        }
    }
    baize_world_destroy(world);
}

static inline void sim_end(Sim *sim)
{
    world_end(sim->world);
    free(sim->positions);
    free(sim->velocities);
}

static inline double length_squared(const double v[3])
{
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/* The fraction of a grid's mass that is lumped at a vertex. */
static inline double grid_mass_fraction(uint32_t vertex, uint32_t columns, uint32_t rows)
{
    return (vertex % columns % (columns - 1) == 0 ? 0.5 : 1) *
           (vertex / columns % (rows - 1) == 0 ? 0.5 : 1) / ((columns - 1) * (rows - 1));
}

/* Of the centre of mass of a world that is one grid. */
static inline double grid_velocity(const Sim *sim, uint32_t columns, int axis)
{
    double sum = 0;
    for (uint32_t v = 0; v < sim->count; ++v) {
        sum += grid_mass_fraction(v, columns, sim->count / columns) * sim->velocities[v][axis];
    }
    return sum;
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

/* These two print the figure as well. Where docs/ states one, the tolerance is a little above it:
 * results are deterministic, so the margin only allows for changes in rounding. */
static inline void assert_close(const char *what, double value, double expected, double relative)
{
    print_message("%s: %.7g, expected %.7g (%+.5f%%)\n", what, value, expected,
                  100 * (value / expected - 1));
    assert_near(value, expected, relative * fabs(expected));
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

/* `cpu` also runs for `opencl`, which is compared with it. */
static inline bool is_selected(BaizeBackend backend)
{
    const char *names = getenv("BAIZE_TEST_BACKENDS");
    return names == NULL || strstr(names, baize_backend_name(backend)) != NULL ||
           (backend == BAIZE_BACKEND_CPU && strstr(names, "opencl") != NULL);
}

static inline void opencl_gives_the_bits_of_cpu(void **state)
{
    (void)state;
    require(is_selected(BAIZE_BACKEND_CPU) || is_selected(BAIZE_BACKEND_REFERENCE),
            "BAIZE_TEST_BACKENDS names none of cpu, opencl and reference");
    if (!is_selected(BAIZE_BACKEND_OPENCL)) {
        skip();
    }
    skip_without_opencl();
    require(final_states.count > 0, "nothing was compared: end worlds with sim_end or world_end");
    for (size_t i = 0; i < final_states.count; ++i) {
        require(final_states.is_matched[i], "world %zu on cpu has no match on opencl", i);
    }
    print_message("%zu worlds compared\n", final_states.count);
}

/* Runs the tests on `cpu`, `opencl` and `reference`, or on those that BAIZE_TEST_BACKENDS names,
 * and then the test above. Returns how many failed. */
#define run_on_each_backend(tests) run_on_backends(tests, COUNT_OF(tests))

static inline int run_on_backends(const struct CMUnitTest *tests, size_t count)
{
    const BaizeWorldDef defs[] = {on_cpu(1, NULL), on_opencl(BAIZE_KERNEL_SHAPE_AUTO),
                                  on_reference()};
    const BaizeWorldDef before = backend_under_test;
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(defs); ++i) {
        BaizeBackend backend = defs[i].backend;
        if (is_selected(backend) && (backend != BAIZE_BACKEND_OPENCL || has_opencl())) {
            backend_under_test = defs[i];
            final_states.is_comparing = backend != BAIZE_BACKEND_REFERENCE;
            print_message("On %s:\n", baize_backend_name(backend));
            failed +=
                _cmocka_run_group_tests(baize_backend_name(backend), tests, count, NULL, NULL);
        }
    }
    backend_under_test = before;
    final_states.is_comparing = false;
    const struct CMUnitTest parity[] = {cmocka_unit_test(opencl_gives_the_bits_of_cpu)};
    return failed + cmocka_run_group_tests(parity, NULL, NULL);
}
