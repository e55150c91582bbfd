/* Mesh colliders in a world: where they are, what balls do on them, and pins that follow them. */
#include "base/maths.h"
#include "support/caches.h"
#include "support/worlds.h"

#define RISING_FLOOR "colliders: [{mesh: floor.obj, cache: {file: rising.pc2, fps: 10, start: 0.05}"
/* Vertices 0 to 2 are at x = 0.4, 0.5 and 0.6, and z = -0.1. */
#define PATCH "cloths: [{grid: {size: [0.2, 0.2], particles: [3, 3]}, translate: [0.5, 0.1, 0], "

static void assert_mesh_collider_vertex(const Sim *sim, uint32_t collider, double x, double y,
                                        double z)
{
    double xyz[4][3];
    assert_succeeds(baize_world_read_collider_positions(sim->world, collider, *xyz, 4, &error));
    assert_point(xyz[2], x, y, z, 1e-6);
}

static void a_mesh_collider_goes_through_its_cache_and_along_its_path(void **state)
{
    (void)state;
    write_floor();
    Sim sim =
        sim_start("solver: {substeps: 4}\n" RISING_FLOOR
                  ", translate: [5, 0, 0], path: {turn: {angle: 90, begin: 0.2, end: 0.3}}}]");
    BaizeSnapshot *start = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &start, &error));
    sim_run(&sim, 3);
    assert_mesh_collider_vertex(&sim, 0, 6, 0, 1);
    assert_succeeds(baize_world_substep(sim.world, &error));
    assert_mesh_collider_vertex(&sim, 0, 6, 10.0 / 240, 1);
    sim_run(&sim, 9);
    assert_mesh_collider_vertex(&sim, 0, 6, 2, 1);
    sim_run(&sim, 3);
    assert_mesh_collider_vertex(&sim, 0, 5 + sqrt(2), 3, 0);
    sim_run(&sim, 9);
    assert_mesh_collider_vertex(&sim, 0, 6, 3, -1);
    assert_succeeds(baize_world_restore(sim.world, start, &error));
    assert_mesh_collider_vertex(&sim, 0, 6, 0, 1);
    baize_snapshot_destroy(start);
    sim_end(&sim);
}

static void a_fixed_mesh_collider_costs_nothing_until_it_gets_a_path(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start("colliders: [{plane: {}}, {mesh: floor.obj}]");
    assert_int_equal(baize_world_info(sim.world)->launches, 0);
    BaizeHermiteDef lift = BAIZE_HERMITE_DEF_INIT;
    lift.end = 0.05;
    lift.x1[1] = 2;
    BaizePathDef path = BAIZE_PATH_DEF_INIT;
    path.hermite = &lift;
    path.hermite_count = 1;
    assert_succeeds(baize_world_set_path(sim.world, BAIZE_DRIVEN_COLLIDER, 1, &path, &error));
    sim_run(&sim, 4);
    assert_mesh_collider_vertex(&sim, 1, 1, 2, 1);
    double xyz[4][3];
    assert_refused(baize_world_read_collider_positions(sim.world, 0, *xyz, 4, &error),
                   BAIZE_INVALID_ARGUMENT, "collider 0 is no mesh");
    sim_end(&sim);
}

static void a_cache_that_is_still_to_play_is_no_rest(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start("solver: {substeps: 1}\ncolliders: [{mesh: floor.obj, cache: {file: "
                        "rising.pc2, fps: 4, start: 0.5}}]");
    bool settled = false;
    while (!settled && baize_world_info(sim.world)->frame < 100) {
        sim_run(&sim, 1);
        assert_succeeds(baize_world_has_settled(sim.world, &settled, &error));
    }
    assert_int_equal(baize_world_info(sim.world)->frame, 60 * (0.5 + 0.5 + 0.25));
    sim_end(&sim);
}

/* On a face, on an edge, and on cells that are smaller than the ball. */
static void a_ball_bounces_and_comes_to_rest(void **state)
{
    (void)state;
    write_floor();
    write_square("fine.obj", 41, 0.3);
    const char *const meshes[] = {"floor.obj, translate: [0.3, 0, 0]", "floor.obj", "fine.obj"};
    for (size_t i = 0; i < COUNT_OF(meshes); ++i) {
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 "colliders: [{plane: {point: [0, -1, 0]}}, {mesh: %s, restitution: 0.5}]\nballs: "
                 "[{position: [0, 0.25, 0], radius: 0.05, mass: 2}]",
                 meshes[i]);
        BaizeWorldDef def = backend_under_test;
        def.forces = true;
        Sim sim = sim_on(def, yaml);
        sim_run(&sim, 15);
        BaizeBallState *ball = sim.balls;
        assert_close("height of the bounce",
                     ball->position[1] - 0.05 +
                         ball->velocity[1] * ball->velocity[1] / (2 * GRAVITY),
                     0.2 * 0.25, 0.05);
        sim_run(&sim, 30);
        assert_point(ball->position, 0, 0.05, 0, 1e-3);
        double force[3];
        assert_succeeds(baize_world_read_collider_force(sim.world, 1, force, &error));
        assert_close("its weight", -force[1], 2 * GRAVITY, 1e-5);
        sim_end(&sim);
    }
}

static void a_ball_rolls_down_a_slope_and_slows_on_the_level(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.3);
    Sim sim = sim_start("gravity: [2, -9, 0]\ncolliders: [{mesh: square.obj}]\nballs: [{position: "
                        "[-0.4, 0.05, 0.03], radius: 0.05}]");
    sim_run(&sim, 30);
    assert_close("rolling speed", sim.balls->velocity[0], 5.0 / 7 * 2 * 0.5, 1e-4);
    assert_close("spin", -0.05 * sim.balls->spin[2], 5.0 / 7 * 2 * 0.5, 1e-4);
    sim_end(&sim);

    sim = sim_start("colliders: [{mesh: square.obj, rolling_friction: 0.05}]\nballs: [{position: "
                    "[-0.4, 0.05, 0.03], radius: 0.05, velocity: [1, 0, 0], spin: [0, 0, -20]}]");
    sim_run(&sim, 30);
    assert_close("speed lost", 1 - sim.balls->velocity[0], 0.05 * GRAVITY * 0.5, 0.003);
    sim_end(&sim);
}

static void nothing_fast_passes_through(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start("gravity: [0, 0, 0]\ncolliders: [{mesh: floor.obj, restitution: "
                        "0.5}]\nballs: [{position: [0.2, -5, 0], velocity: [0, 200, 0]}]");
    sim_run(&sim, 3);
    assert_close("rebound from its back", sim.balls->velocity[1], -100, 1e-5);
    sim_end(&sim);

    /* It starts too far off to be looked for. */
    sim = sim_start(
        "gravity: [0, 0, 0]\ncolliders: [{mesh: floor.obj, scale: 0.1, cache: {file: rising.pc2, "
        "fps: 0.01}, path: {hermite: {end: 0.2, x1: [0, 2, 0], dx0: [0, 2, 0], dx1: [0, 2, 0], "
        "sx0: [0, 1], sx1: [0, 1]}}}]\nballs: [{position: [0.02, 1, 0]}]");
    sim_run(&sim, 9);
    assert_close("speed from a bat", sim.balls->velocity[1], 10, 2e-4);
    sim_end(&sim);
}

static void a_pin_follows_a_surface_and_lets_go_at_its_speed(void **state)
{
    (void)state;
    write_floor();
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\n" PATCH
        "pins: [{box: [[-9, -9, -9], [9, 9, 9]], follow: 0, end: 0.1}]}]\n" RISING_FLOOR "}]");
    sim_run(&sim, 9);
    assert_point(sim.positions[1], 0.5, 1.1, -0.1, 1e-4);
    assert_velocity(&sim, 1, 0, 10, 0, 1e-3);
    sim_end(&sim);

    sim = sim_start(PATCH "pins: [{vertices: [0, 1, 2], follow: 0}]}]\n" RISING_FLOOR
                          ", path: {turn: {angle: 180, begin: 0.3, end: 0.4}}}]");
    sim_run(&sim, 6);
    BaizePinState pin = BAIZE_PIN_STATE_INIT;
    assert_succeeds(baize_world_read_pin(sim.world, 0, &pin, &error));
    assert_point(pin.pivot.position, 0.5, 0.6, -0.1, 1e-6);
    assert_point(pin.pivot.velocity, 0, 10, 0, 1e-3);
    assert_refused(baize_world_move_pin(sim.world, 0, pin.origin, &error), BAIZE_INVALID_ARGUMENT,
                   "follows a collider");
    double lean = 0.1 * sqrt(0.5);
    sim_run(&sim, 10);
    assert_point(sim.positions[2], 0.6 - lean, 2.6 + lean, -0.1, 1e-6);
    sim_run(&sim, 10);
    assert_point(sim.positions[2], lean - 0.6, 2.6 + lean, 0.1, 1e-6);
    sim_end(&sim);
}

#define SKIN_SIDE 21

/* A 0.2 m square of skin, and beside it a limb that stays still. In frame 1 the skin is rough by up
 * to 1 mm, and in frame 2 it is smooth again, and has turned by 120 degrees about [1, 1, 1]. */
static void write_rough_skin(void)
{
    static float frames[3][SKIN_SIDE * SKIN_SIDE + 3][3];
    write_square("skin.obj", SKIN_SIDE, 0.3);
    FILE *file = fopen("skin.obj", "a");
    require(file != NULL, "cannot append");
    fputs("v 0.4 0.05 -1\nv 0.4 0.05 1\nv 0.4 1 0\nf -1 -2 -3\n", file);
    assert_int_equal(fclose(file), 0);
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_mesh_load("skin.obj", &mesh, &error));
    for (int v = 0; v < (int)COUNT_OF(*frames); ++v) {
        bool is_skin = v < SKIN_SIDE * SKIN_SIDE;
        for (int axis = 0; axis < 3; ++axis) {
            frames[0][v][axis] = frames[1][v][axis] = frames[2][v][(axis + is_skin) % 3] =
                (float)baize_mesh_def(mesh)->positions[3 * v + axis];
        }
        frames[1][v][1] += is_skin ? (float)(v * v * 37 % 101 - 50) / 10000 : 0;
    }
    baize_mesh_destroy(mesh);
    write_pc2("skin.pc2", COUNT_OF(*frames), 3, 1, frames, 0);
    file = fopen("skin.pc2", "ab");
    require(file != NULL && fwrite(frames, sizeof frames, 1, file) == 1, "cannot append");
    assert_int_equal(fclose(file), 0);
}

static void a_distant_pin_moves_as_far_as_the_skin_and_turns_with_it(void **state)
{
    (void)state;
    write_rough_skin();
    Sim sim = sim_start("cloths: [{grid: {size: [0.04, 0.04], particles: [3, 3]}, translate: [0, "
                        "0.05, 0], pins: [{sphere: {radius: 1}, follow: 0}]}]\ncolliders: [{mesh: "
                        "skin.obj, scale: 0.2, cache: {file: skin.pc2, fps: 20}}]");
    double starts[9][3];
    memcpy(starts, sim.positions, sizeof starts);
    sim_run(&sim, 3);
    for (uint32_t v = 0; v < sim.count; ++v) {
        assert_below("distance, m", point_distance(sim.positions[v], starts[v]), 0.0012);
    }
    sim_run(&sim, 3);
    for (uint32_t v = 0; v < sim.count; ++v) {
        assert_point(sim.positions[v], starts[v][2], starts[v][0], starts[v][1], 1e-6);
    }
    sim_end(&sim);
}

static void a_pin_follows_any_shape_along_its_path(void **state)
{
    (void)state;
    const char *const shapes[] = {"plane: {normal: [1, 3, 2]}",
                                  "capsule: {a: [-0.1, -0.2, 0], b: [0.1, 0.2, 0], radius: 0.01}"};
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        Sim sim =
            sim_start(PATCH "pins: [{vertices: [0, 1, 2], follow: body}, {vertices: [1], path: "
                            "{spring: {target: [0, 0, 0]}}}]}]\n"
                            "colliders: [{name: body, %s, path: {turn: {angle: 90, end: 0.1}}}]",
                      shapes[i]);
        sim_run(&sim, 6);
        assert_point(sim.positions[0], -0.1, 0.1, -0.4, 1e-6);
        assert_point(sim.positions[1], 0.5, 0.1, -0.1, 1e-6);
        assert_point(sim.positions[2], -0.1, 0.1, -0.6, 1e-6);
        sim_end(&sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_mesh_collider_goes_through_its_cache_and_along_its_path),
        scratch_test(a_fixed_mesh_collider_costs_nothing_until_it_gets_a_path),
        scratch_test(a_cache_that_is_still_to_play_is_no_rest),
        scratch_test(a_ball_bounces_and_comes_to_rest),
        scratch_test(a_ball_rolls_down_a_slope_and_slows_on_the_level),
        scratch_test(nothing_fast_passes_through),
        scratch_test(a_pin_follows_a_surface_and_lets_go_at_its_speed),
        scratch_test(a_distant_pin_moves_as_far_as_the_skin_and_turns_with_it),
        scratch_test(a_pin_follows_any_shape_along_its_path),
    };
    return run_on_each_backend(tests);
}
