/* Writing positions and velocities, against free fall and against worlds that start there. */
#include "support/touching.h"

#define MAX_VERTICES 400
#define GRID "grid: {size: [0.4, 0.4], particles: [9, 9]}"
#define MESH "mesh: square.obj, scale: 0.4"

typedef struct Vectors {
    float of[MAX_VERTICES][3];
} Vectors;

static Vectors positions_of(const Sim *sim)
{
    Vectors vectors = {0};
    require(sim->count <= MAX_VERTICES, "too many vertices");
    assert_succeeds(baize_world_read_positions(sim->world, *vectors.of, sim->count, &error));
    return vectors;
}

static Vectors velocities_of(const Sim *sim)
{
    Vectors vectors = {0};
    assert_succeeds(baize_world_read_velocities(sim->world, *vectors.of, sim->count, &error));
    return vectors;
}

static BaizeStatus put(const Sim *sim, const Vectors *positions)
{
    return baize_world_write_positions(sim->world, *positions->of, sim->count, &error);
}

static void put_state(Sim *sim, const Vectors *positions, const Vectors *velocities)
{
    assert_succeeds(put(sim, positions));
    assert_succeeds(baize_world_write_velocities(sim->world, *velocities->of, sim->count, &error));
    sim_read(sim);
}

static Vectors shifted(Vectors vectors, uint32_t first, float x, float y, float z)
{
    for (uint32_t v = first; v < MAX_VERTICES; ++v) {
        vectors.of[v][0] += x;
        vectors.of[v][1] += y;
        vectors.of[v][2] += z;
    }
    return vectors;
}

static const Vectors STILL;

/* The cloth has been crumpled on a ball or pinched in a press, and may be asleep. */
static void cloth_that_is_put_flat_and_thrown_flies_rigidly(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.2);
    write_cube(true);
    const char *cloths[] = {GRID, MESH, MESH ", material: {stretch: 300, tear: 5}",
                            GRID ", material: {springs: {structural: rigid}}",
                            "grid: {size: [0.4, 0.4], particles: [14, 12]}, lod: 2"};
    for (size_t c = 0; c < COUNT_OF(cloths); ++c) {
        Sim sim = sim_start(
            "drag: 0\nsolver: {sleep: true}\ncloths: [{%s, self_collision: true, translate: [0, "
            "0.06, 0]}]\ncolliders: [{plane: {}}, {sphere: {radius: 0.05}}, {mesh: cube.obj, "
            "scale: "
            "0.1, translate: [0.15, 0.2, 0], path: {keys: [{time: 0.1, position: [0, 0, 0]}, "
            "{time: "
            "0.3, position: [0, -0.151, 0]}]}}]",
            cloths[c]);
        Vectors flat = positions_of(&sim);
        sim_run(&sim, 24);
        /* Upright, and a metre higher. */
        Vectors turned = {0};
        for (uint32_t v = 0; v < sim.count; ++v) {
            turned.of[v][0] = flat.of[v][0];
            turned.of[v][1] = 1 + flat.of[v][2];
        }
        Vectors thrown = shifted(STILL, 0, 0, 2, 0.5f);
        put_state(&sim, &turned, &thrown);
        assert_velocity(&sim, 40, 0, 2, 0.5, 1e-6);
        sim_run(&sim, 12);
        double worst = 0;
        for (uint32_t v = 0; v < sim.count; ++v) {
            /* A velocity is that of half a substep ago, so the cloth falls by g t h / 2 more. */
            double lag = GRAVITY * 0.2 / 60 / baize_world_info(sim.world)->frame_substeps / 2;
            const double *p = sim.positions[v];
            worst = fmax(worst, fmax(fabs(p[0] - turned.of[v][0]), fabs(p[2] - 0.1)));
            assert_near(p[1], turned.of[v][1] + 0.4 - GRAVITY * 0.02 - lag, 1e-3);
            assert_near(p[1] - sim.positions[0][1], turned.of[v][1] - turned.of[0][1], 1e-5);
        }
        assert_below(cloths[c], worst, 1e-5);
        sim_end(&sim);
    }
}

#define FOLDING(cloth)                                                                             \
    "cloths: [{" cloth ", self_collision: true, rotate: [85, 0, 0], translate: [0, 0.21, 0]}]\n"   \
    "colliders: [{plane: {}}]"

static void a_fresh_world_goes_on_from_a_written_heap(void **state)
{
    (void)state;
    write_square("square.obj", 13, 0.2);
    const char *yamls[] = {FOLDING("grid: {size: [0.4, 0.4], particles: [13, 13]}"), FOLDING(MESH)};
    for (size_t y = 0; y < COUNT_OF(yamls); ++y) {
        Sim heap = sim_on(backend_under_test, yamls[y]);
        sim_run(&heap, 45);
        Vectors positions = positions_of(&heap);
        Vectors velocities = velocities_of(&heap);
        Sim fresh = sim_on(backend_under_test, yamls[y]);
        put_state(&fresh, &positions, &velocities);
        Vectors back = positions_of(&fresh);
        assert_memory_equal(&back, &positions, sizeof back);
        sim_run(&heap, 3);
        run_uncrossed(&fresh, 3);
        double worst = 0;
        for (uint32_t i = 0; i < 3 * heap.count; ++i) {
            worst = fmax(worst, fabs(heap.positions[i / 3][i % 3] - fresh.positions[i / 3][i % 3]));
        }
        /* The heap is still falling, by up to 35 mm in that time. */
        assert_below("distance", worst, 2e-3);
        /* Nothing is thrown. Contact history and the phase of inner friction differ, by up to 4%.
         */
        assert_close("top speed", top_speed(&fresh), top_speed(&heap), 0.06);
        sim_end(&fresh);
        sim_end(&heap);
    }
}

static void a_scene_that_is_written_back_keeps_its_bits(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.2);
    const char *yamls[] = {FOLDING(MESH), FOLDING(GRID ", lod: 2"),
                           "cloths: [{" GRID ", material: {springs: {structural: rigid}}, pins: "
                           "[{vertices: [0]}]}]\nballs: [{position: [0, 0.05, 0]}]",
                           FOLDING(MESH)};
    Sim untouched = batch_on(backend_under_test, yamls, 4);
    Sim sim = batch_on(backend_under_test, yamls, 4);
    for (int frame = 0; frame < 12; ++frame) {
        sim_run(&untouched, 1);
        sim_run(&sim, 1);
        Vectors positions = shifted(positions_of(&sim), 3 * 81, frame < 6 ? 0 : 0.01f, 0, 0);
        Vectors velocities = shifted(velocities_of(&sim), 3 * 81, 0, 0, frame < 6 ? 0 : 0.1f);
        put_state(&sim, &positions, &velocities);
        assert_int_equal(hash_of(sim.world) == hash_of(untouched.world), frame < 6);
    }
    assert_memory_equal(sim.positions, untouched.positions, sizeof *sim.positions * 3 * 81);
    sim_end(&untouched);
    sim_end(&sim);
}

static void cloth_leaves_a_collider_whole_by_the_shortest_way(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.2);
    /* The cloth is put at y = 0. Each has its top at `top`. */
    const struct {
        const char *yaml;
        double top;
    } cases[] = {{"plane: {point: [0, 0.02, 0]}", 0.02},
                 {"box: {center: [0, -0.03, 0], size: [0.22, 0.2, 0.22]}", 0.07},
                 {"sphere: {radius: 0.1}", 0.1},
                 {"capsule: {a: [-1, 0, 0.01], b: [1, 0, 0.01], radius: 0.04}", 0.04}};
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        Sim sim = sim_start("cloths: [{%s, translate: [0, 0.5, 0]}]\ncolliders: [{%s}]",
                            c % 2 == 0 ? GRID : MESH, cases[c].yaml);
        Vectors sunk = shifted(positions_of(&sim), 0, 0, -0.5f, 0);
        put_state(&sim, &sunk, &STILL);
        assert_near(sim.positions[40][1], 0, 0);
        BaizeSnapshot *snapshot = NULL;
        assert_succeeds(baize_world_snapshot(sim.world, &snapshot, &error));
        run_uncrossed(&sim, 1);
        assert_near(mean_position(&sim, 1), cases[c].top, 0.0015);
        assert_below("speed", top_speed(&sim), 1.1 * GRAVITY / 60);
        uint64_t hash = hash_of(sim.world);
        assert_succeeds(baize_world_restore(sim.world, snapshot, &error));
        baize_snapshot_destroy(snapshot);
        sim_run(&sim, 1);
        assert_int_equal(hash_of(sim.world), hash);
        run_uncrossed(&sim, 10);
        sim_end(&sim);
    }
}

static void it_stays_if_the_collider_is_taken_away_first(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{" GRID
                        ", translate: [0, 0.5, 0]}]\ncolliders: [{sphere: {radius: 0.1}}]");
    Vectors sunk = shifted(positions_of(&sim), 0, 0, -0.5f, 0);
    assert_succeeds(put(&sim, &sunk));
    assert_succeeds(baize_world_place_colliders(sim.world, (const uint32_t[]){0},
                                                (const double[]){0, 0.5, 0}, NULL, 1, &error));
    sim_run(&sim, 1);
    assert_near(mean_position(&sim, 1), 0, 1e-6);
    sim_end(&sim);
}

static void a_ball_lands_on_cloth_that_is_put_under_it(void **state)
{
    (void)state;
    Sim sim = sim_start("gravity: [0, 0, 0]\nsolver: {sleep: true}\ncloths: [{" GRID
                        ", translate: [5, 0, 0]}]\n"
                        "balls: [{position: [0, 1.1, 0], velocity: [0, -1, 0], mass: 0.01}]");
    sim_run(&sim, 60);
    assert_int_equal(baize_world_info(sim.world)->sleeping_particles, 81);
    Vectors under = shifted(positions_of(&sim), 0, -5, 0, 0);
    assert_succeeds(put(&sim, &under));
    sim_run(&sim, 12);
    assert_true(sim.balls[0].position[1] > sim.positions[40][1] + 0.025);
    assert_true(sim.positions[40][1] < -0.01);
    sim_end(&sim);
}

static void welded_vertices_move_together_and_seams_close_again(void **state)
{
    (void)state;
    write_text("pair.obj", "v 0 0 0\nv .1 0 0\nv 0 0 .1\nv .1 0 0\nv .1 0 .1\nv 0 0 .1\n"
                           "f 1 3 2\nf 4 6 5\n");
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [{mesh: pair.obj, weld: true}]");
    Vectors positions = positions_of(&sim);
    positions.of[3][1] = 0.01f;
    positions.of[2][1] = 0.01f;
    positions.of[5][1] = 0.03f;
    put_state(&sim, &positions, &STILL);
    assert_near(sim.positions[1][1], 0.01, 1e-8);
    assert_near(sim.positions[2][1], 0.02, 1e-8);
    sim_end(&sim);

    sim = sim_start("gravity: [0, 0, 0]\ncloths: [{name: a, " GRID "}, {name: b, " GRID
                    ", translate: [0, 0, 0.41]}]\nseams: [{a: {cloth: a, vertices: [72, 76, 80]}, "
                    "b: {cloth: b, vertices: [0, 4, 8]}, end: 0.1}]");
    sim_run(&sim, 10);
    positions = shifted(positions_of(&sim), 81, 0, 0, 0.05f);
    put_state(&sim, &positions, &STILL);
    /* At twice its top closing speed and 0.25 m/s, which is 9 mm in a frame. */
    double gap = 0;
    sim_run(&sim, 1);
    assert_succeeds(baize_world_measure_seams(sim.world, &gap, &error));
    assert_near(gap, 0.041, 0.003);
    sim_run(&sim, 10);
    assert_succeeds(baize_world_measure_seams(sim.world, &gap, &error));
    assert_below("gap", gap, 1e-3);
    sim_end(&sim);
}

static void bad_values_change_nothing(void **state)
{
    (void)state;
    Sim sim =
        sim_start("cloths: [{name: held, " GRID ", pins: [{vertices: [80]}]}, {name: free, " GRID
                  ", translate: [1, 0, 0]}]");
    sim_run(&sim, 1);
    uint64_t hash = hash_of(sim.world);
    const Vectors good = shifted(positions_of(&sim), 81, 0, 1, 0);
    Vectors bad = good;
    bad.of[100][1] = NAN;
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "vertex 100 has y = nan");
    bad.of[100][1] = 50;
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "stretches an edge of cloth 'free'");
    memset(bad.of + 81, 0, 81 * sizeof *bad.of);
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "shrinks cloth 'free'");
    bad = shifted(good, 0, 0.01f, 0, 0);
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "vertex 80 is held by a pin");
    bad = shifted(STILL, 161, 0, 0, 2000);
    assert_refused(baize_world_write_velocities(sim.world, *bad.of, sim.count, &error),
                   BAIZE_INVALID_ARGUMENT, "vertex 161 has z = 2000");
    assert_refused(baize_world_write_positions(sim.world, *good.of, 81, &error),
                   BAIZE_INVALID_ARGUMENT, "needs 162");
    assert_int_equal(hash_of(sim.world), hash);
    Vectors rising = shifted(STILL, 0, 0, 1, 0);
    put_state(&sim, &good, &rising);
    assert_velocity(&sim, 79, 0, 1, 0, 1e-6);
    assert_velocity(&sim, 80, 0, 0, 0, 0);
    sim_end(&sim);

    sim = sim_start("cloths: [{" GRID "}]\ncolliders: [{plane: {point: [0, 0.02, 0]}}]");
    bad = shifted(positions_of(&sim), 0, 0, 1, 0);
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "needs 6 more frames");
    sim_run(&sim, 6);
    assert_succeeds(put(&sim, &bad));
    sim_end(&sim);

    sim = sim_start("cloths: [{" GRID ", material: {stretch: 30, tear: 0.1}}]");
    bad = shifted(positions_of(&sim), 45, 0, 0, 0.1f);
    assert_succeeds(put(&sim, &bad));
    sim_run(&sim, 1);
    assert_refused(put(&sim, &bad), BAIZE_INVALID_ARGUMENT, "has torn");
    bad = positions_of(&sim);
    assert_succeeds(put(&sim, &bad));
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(cloth_that_is_put_flat_and_thrown_flies_rigidly),
        scratch_test(a_fresh_world_goes_on_from_a_written_heap),
        scratch_test(a_scene_that_is_written_back_keeps_its_bits),
        scratch_test(cloth_leaves_a_collider_whole_by_the_shortest_way),
        scratch_test(it_stays_if_the_collider_is_taken_away_first),
        scratch_test(a_ball_lands_on_cloth_that_is_put_under_it),
        scratch_test(welded_vertices_move_together_and_seams_close_again),
        scratch_test(bad_values_change_nothing),
    };
    return run_on_each_backend(tests);
}
