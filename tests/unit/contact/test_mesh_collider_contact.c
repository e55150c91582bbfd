/* Cloth on mesh colliders. */
#include "support/caches.h"
#include "support/touching.h"

#define SCRAP "cloths: [{grid: {size: [0.2, 0.2], particles: [5, 5]}, "

static void cloth_rests_on_either_side_of_an_open_mesh(void **state)
{
    (void)state;
    write_floor();
    const double heights[] = {0.05, 0};
    for (int k = 0; k < 4; ++k) {
        Sim sim = sim_start(SCRAP "translate: [0.01, %g, 0]}]\ncolliders: [{mesh: floor.obj, "
                                  "scale: 20, rotate: [%d, 0, 0]}]",
                            heights[k / 2], k % 2 * 180);
        run_uncrossed(&sim, 15);
        assert_close("height", mean_position(&sim, 1), 0.001, 5e-4);
        assert_near(mean_position(&sim, 0), 0.01, 1e-4);
        sim_end(&sim);
    }
}

static void a_mesh_collider_bears_the_weight(void **state)
{
    (void)state;
    write_cube(true);
    /* docs/validation.md: within 0.01%. */
    assert_close(
        "weight",
        borne_weight(SCRAP "translate: [0, 0.501, 0]}]\ncolliders: [{mesh: cube.obj}]", false, 10),
        0.2 * 0.04 * GRAVITY, 1e-4);
}

static void cloth_stays_on_its_side_of_a_closed_mesh(void **state)
{
    (void)state;
    for (int k = 0; k < 4; ++k) {
        write_cube(k % 2 == 0);
        Sim sim = sim_start(
            SCRAP "translate: [0, %d, 0], velocity: [0, -40, 0]}]\ncolliders: [{mesh: cube.obj}]",
            k / 2);
        double rest = (k < 2 ? -0.5 : 0.5) + 0.001;
        /* Its corners may flap, with a hundredth of the speed that it came at. */
        run_uncrossed(&sim, 6);
        assert_near(mean_position(&sim, 1), rest, 0.02);
        run_uncrossed(&sim, 24);
        assert_near(mean_position(&sim, 1), rest, 0.0001);
        sim_end(&sim);
    }
}

static void a_corner_does_not_poke_through_a_coarse_cloth(void **state)
{
    (void)state;
    write_cube(true);
    /* Its tip is at the origin, in the middle of a cell ten times the size of the cube. */
    Sim sim = sim_start("drag: 5\ncloths: [{grid: {size: [1.5, 1.5], particles: [4, 4]}, "
                        "translate: [0.03, 0.02, -0.02], material: {friction: 5}}]\n"
                        "colliders: [{mesh: cube.obj, scale: 0.05, rotate: [45, 0, 35.264], "
                        "translate: [0, -0.0433, 0]}]");
    run_uncrossed(&sim, 30);
    assert_below(
        "sag of the cell",
        -(sim.positions[5][1] + sim.positions[6][1] + sim.positions[9][1] + sim.positions[10][1]) /
            4,
        0.2);
    sim_end(&sim);
}

static void a_moving_mesh_collider_carries_cloth(void **state)
{
    (void)state;
    write_floor();
    Sim sim =
        sim_start(SCRAP "translate: [0.3, 0.001, 0]}]\ncolliders: [{mesh: floor.obj, path: {turn: "
                        "{angle: 10, end: 0.5}, hermite: {end: 0.5, x1: [0, 0.05, 0.05]}}}]");
    run_uncrossed(&sim, 33);
    double angle = acos(-1) / 18;
    assert_point(sim.positions[12], 0.3 * cos(angle), 0.051, 0.05 - 0.3 * sin(angle), 1e-4);
    sim_end(&sim);
}

static void a_cache_that_starts_at_speed_takes_cloth_along(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start(SCRAP "translate: [0, 0.01, 0]}]\ncolliders: [{mesh: floor.obj, cache: "
                              "{file: rising.pc2, fps: 10}}]");
    run_uncrossed(&sim, 3);
    assert_near(mean_position(&sim, 1), 0.501, 0.002);
    sim_end(&sim);
}

static void pinched_cloth_recovers(void **state)
{
    (void)state;
    write_cube(true);
    const char *const anvils[] = {"mesh: cube.obj, translate: [0, -0.5, 0]", "plane: {}"};
    for (size_t k = 0; k < COUNT_OF(anvils); ++k) {
        Sim sim = sim_start("drag: 5\ncloths: [{grid: {size: [0.3, 0.3], particles: [9, 9]}, "
                            "translate: [0, 0.001, 0]}]\ncolliders: [{%s}, "
                            "{mesh: cube.obj, scale: 0.1, translate: [0.01, 0.06, 0], path: {keys: "
                            "[{time: 0, position: [0, 0, 0]}, {time: 0.1, position: [0, -0.02, "
                            "0]}, {time: 0.2, position: [0, 0.05, 0]}]}}]",
                            anvils[k]);
        sim_run(&sim, 6);
        assert_true(crossings_of(&sim) > 0 && sim.positions[40][1] > 0);
        sim_run(&sim, 30);
        assert_int_equal(crossings_of(&sim), 0);
        /* It lies on the anvil again, if wrinkled. */
        for (uint32_t v = 0; v < sim.count; ++v) {
            assert_near(sim.positions[v][1], 0.025, 0.0241);
        }
        assert_below("stretch", stretch_of(&sim).max, 0.01);
        sim_end(&sim);
    }
}

static void a_start_through_a_mesh_collider_gets_a_warning(void **state)
{
    (void)state;
    write_cube(true);
    Sim sim = sim_start(SCRAP "translate: [0.52, 0.11, 0.01]}]\ncolliders: [{plane: {point: [0, "
                              "-9, 0]}}, {mesh: cube.obj}]");
    assert_true(has_warning(&sim, "'cloth0' through collider 1"));
    BaizeCrossing place;
    uint64_t count = 0;
    assert_succeeds(baize_world_count_crossings(sim.world, &place, 1, &count, &error));
    assert_int_equal(count, baize_world_info(sim.world)->start_crossings);
    assert_int_equal(place.edge_collider + place.triangle_collider, 1 + BAIZE_CROSSING_CLOTH);
    assert_near(place.point[0], 0.5, 1e-6);
    sim_run(&sim, 10);
    assert_below("stretch", stretch_of(&sim).max, 0.05);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(cloth_rests_on_either_side_of_an_open_mesh),
        scratch_test(a_mesh_collider_bears_the_weight),
        scratch_test(cloth_stays_on_its_side_of_a_closed_mesh),
        scratch_test(a_corner_does_not_poke_through_a_coarse_cloth),
        scratch_test(a_moving_mesh_collider_carries_cloth),
        scratch_test(a_cache_that_starts_at_speed_takes_cloth_along),
        scratch_test(pinched_cloth_recovers),
        scratch_test(a_start_through_a_mesh_collider_gets_a_warning),
    };
    return run_on_each_backend(tests);
}
