/* A mesh with slivers costs what the clean one does, and behaves as it does. */
#include "baize/checkpoint.h"
#include "scene/scene.h"
#include "support/worlds.h"

#define CELLS 8

typedef struct Flaws {
    double loop;  /* m: the width of two thin edge loops each way, one of them at the outline */
    double shift; /* m along x, and back along z, of the middle vertex */
    bool has_caps;
    bool has_quads;
} Flaws;

static double line_at(int line, Flaws flaws)
{
    int extra = flaws.loop > 0 ? (line > 0) + (line > 4) : 0;
    return (double)(line - extra) / CELLS - 0.5 + (line == 1 || line == 5 ? flaws.loop : 0);
}

static void put_vertex(FILE *file, double x, double z)
{
    fprintf(file, "v %.17g 0 %.17g\nvt %.17g %.17g\n", x, z, z, x);
}

static void put_triangle(FILE *file, int a, int b, int c)
{
    fprintf(file, "f %d/%d %d/%d %d/%d\n", a, a, b, b, c, c);
}

/* A 1 m square in XZ, whose UVs run along z. Returns the vertices along a side. */
static int write_flawed(const char *path, Flaws flaws)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "cannot create %s", path);
    int n = CELLS + 1 + (flaws.loop > 0 ? 2 : 0);
    for (int v = 0; v < n * n; ++v) {
        double shift = v == n * n / 2 ? flaws.shift : 0;
        put_vertex(file, line_at(v % n, flaws) + shift, line_at(v / n, flaws) - shift);
    }
    for (int v = 1, count = n * n; v < n * (n - 1); ++v) {
        const int c[] = {v, v + n, v + n + 1, v + 1};
        if (v % n == 0) {
            continue;
        }
        if (flaws.has_quads) {
            fprintf(file, "f %d %d %d %d\n", c[0], c[1], c[2], c[3]);
            continue;
        }
        put_triangle(file, c[0], c[2], c[3]);
        if (flaws.has_caps && v % 7 == 1) {
            put_vertex(file, line_at((v - 1) % n, flaws) + 1e-4,
                       line_at((v - 1) / n, flaws) + 0.5 / CELLS);
            ++count;
            for (int k = 0; k < 3; ++k) {
                put_triangle(file, c[k], c[(k + 1) % 3], count);
            }
        } else {
            put_triangle(file, c[0], c[1], c[2]);
        }
    }
    assert_int_equal(fclose(file), 0);
    return n;
}

#define HUNG                                                                                       \
    "drag: 12\ngravity: [0, 0, 9.81]\ncloths: [{mesh: %s, material: %s, "                          \
    "pins: [{box: [[-1, -1, -1], [1, 1, -0.5]]}]}]"

/* It lengthens by density g L^2 / 2 K, where K is along the UVs' u. */
static void slivers_take_no_substeps_and_leave_the_cloth_as_stiff(void **state)
{
    (void)state;
    const struct {
        Flaws flaws;
        const char *material;
    } cases[] = {
        {{.loop = 1e-4}, "{stretch: [100, 400]}"},
        {{.loop = 1e-9}, "{stretch: [100, 400]}"},
        {{.loop = 0.005}, "{stretch: [100, 400]}"},
        {{.has_caps = true}, "{stretch: [100, 400]}"},
        {{.loop = 1e-4}, "{stretch: [100, 400], tear: 0.5}"},
        {{.loop = 1e-4, .has_quads = true}, "{springs: {structural: 100, shear: 0, bend: 0}}"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        write_flawed("clean.obj", (Flaws){.has_quads = cases[i].flaws.has_quads});
        int n = write_flawed("flawed.obj", cases[i].flaws);
        Sim clean = sim_start(HUNG, "clean.obj", cases[i].material);
        Sim sim = sim_start(HUNG, "flawed.obj", cases[i].material);
        assert_true(sim.count > clean.count);
        /* A cloth that can tear keeps its triangles, though they do nothing. */
        assert_true(strstr(cases[i].material, "tear") != NULL ||
                    baize_world_info(sim.world)->substep_flops <=
                        1.1 * baize_world_info(clean.world)->substep_flops);
        assert_int_equal(baize_world_info(sim.world)->substeps,
                         baize_world_info(clean.world)->substeps);
        assert_false(has_warning(&sim, "softer"));
        sim_run(&sim, 60);
        double bottom = 0;
        for (int v = 0; v < n; ++v) {
            assert_near(sim.positions[v][2], -0.5, 1e-6);
            bottom += sim.positions[n * (n - 1) + v][2] / n;
        }
        assert_close("extension, m", bottom - 0.5, 0.2 * GRAVITY / 200, 0.003);
        sim_end(&clean);
        sim_end(&sim);
    }
}

static void every_vertex_keeps_its_place_and_falls_with_the_rest(void **state)
{
    (void)state;
    const Flaws flaws = {.loop = 1e-3};
    int n = write_flawed("flawed.obj", flaws);
    Sim sim = sim_start("cloths: [{mesh: flawed.obj}]");
    assert_int_equal(baize_world_info(sim.world)->particle_count, (CELLS + 1) * (CELLS + 1));
    for (int frames = 0; frames < 2; ++frames) {
        for (int v = 0; v < n * n; ++v) {
            assert_point(sim.positions[v], line_at(v % n, flaws), -frames * GRAVITY / 200,
                         line_at(v / n, flaws), frames ? 5e-4 : 1e-7);
        }
        sim_run(&sim, 6);
    }
    sim_end(&sim);
}

/* The middle vertex lies nearly on the diagonal of a cell. The faces round it would not stay on the
 * cloth if it went, so it stays, and its sliver is softened. */
static void a_lone_sliver_stays_and_takes_no_substeps(void **state)
{
    (void)state;
    write_flawed("clean.obj", (Flaws){0});
    write_flawed("flawed.obj", (Flaws){.shift = 0.062});
    Sim clean = sim_start(HUNG, "clean.obj", "{stretch: 4000, shear: 100}");
    Sim sim = sim_start(HUNG, "flawed.obj", "{stretch: 4000, shear: 100}");
    const BaizeWorldInfo *info = baize_world_info(sim.world);
    assert_int_equal(info->particle_count, sim.count);
    assert_true(info->substeps <= 1.1 * baize_world_info(clean.world)->substeps);
    sim_run(&sim, 60);
    assert_close("extension, m", sim.positions[76][2] - 0.5, 0.2 * GRAVITY / 8000, 0.03);
    sim_end(&clean);
    sim_end(&sim);
}

/* Each is thin, but is the cloth's shape: a strap, and a step that is higher than the cloth is
 * thick. */
static void thin_features_stay(void **state)
{
    (void)state;
    write_text("strap.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 .02\nv 1 0 0\nv 2 0 .02\nv 2 0 0\n"
                            "f 1 2 3 4 5\nf 5 4 6 7\n");
    write_text("step.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nv 1 .01 0\nv 1 .01 1\nv 2 .01 0\n"
                           "v 2 .01 1\nf 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\n");
    Sim sim = sim_start("cloths: [{mesh: strap.obj}, {mesh: step.obj, translate: [0, 1, 0]}]");
    assert_int_equal(baize_world_info(sim.world)->particle_count, sim.count);
    sim_end(&sim);
}

#define PINNED "cloths: [{mesh: flawed.obj, pins: [{vertices: [0]}]}]"

static Sim resumed_from(const char *path)
{
    BaizeScene *scene = scene_from(PINNED);
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(baize_checkpoint_open(path, &checkpoint, &error));
    assert_succeeds(baize_checkpoint_fit_scene(checkpoint, scene, &error));
    Sim sim = sim_of_scene(scene);
    assert_succeeds(baize_world_resume(sim.world, checkpoint, &error));
    baize_checkpoint_close(checkpoint);
    return sim;
}

/* Earlier releases simulated every vertex. */
static void a_checkpoint_goes_on_with_the_slivers_that_it_has(void **state)
{
    (void)state;
    write_flawed("flawed.obj", (Flaws){.loop = 0.005});
    for (int keeps = 0; keeps < 2; ++keeps) {
        BaizeScene *scene = scene_from(PINNED);
        scene->keeps_slivers = keeps;
        Sim sim = sim_of_scene(scene);
        sim_run(&sim, 2);
        assert_succeeds(baize_world_save(sim.world, "a.ckpt", NULL, &error));
        Sim resumed = resumed_from("a.ckpt");
        assert_int_equal(baize_world_info(resumed.world)->particle_count, keeps ? 121 : 81);
        sim_run(&sim, 2);
        sim_run(&resumed, 2);
        assert_int_equal(hash_of(sim.world), hash_of(resumed.world));
        sim_end(&sim);
        sim_end(&resumed);
    }
}

int main(void)
{
    const struct CMUnitTest each[] = {
        scratch_test(slivers_take_no_substeps_and_leave_the_cloth_as_stiff),
        scratch_test(a_lone_sliver_stays_and_takes_no_substeps),
        scratch_test(every_vertex_keeps_its_place_and_falls_with_the_rest),
    };
    const struct CMUnitTest once[] = {
        scratch_test(thin_features_stay),
        scratch_test(a_checkpoint_goes_on_with_the_slivers_that_it_has),
    };
    backend_under_test = on_cpu(1, NULL);
    int failed = cmocka_run_group_tests(once, NULL, NULL);
    return failed + run_on_each_backend(each);
}
