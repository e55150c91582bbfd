/* Cloth that tears. */
#include "support/worlds.h"

/* Its weight stretches its top by 20%. */
#define HEAVY                                                                                      \
    "rotate: [90, 0, 0], pins: [{box: [[-9, 0.4999, -9], [9, 9, 9]]}], material: {stretch: 10, "   \
    "tear: %g}"

static const char *const SQUARES[] = {"grid: {particles: [9, 9]}", "mesh: triangles.obj"};

static uint32_t tears_of(const Sim *sim)
{
    uint32_t count = 0;
    assert_succeeds(baize_world_count_tears(sim->world, &count, &error));
    return count;
}

static void it_holds_below_its_strain_and_parts_above(void **state)
{
    (void)state;
    write_square("triangles.obj", 9, 0.3);
    for (size_t i = 0; i < COUNT_OF(SQUARES); ++i) {
        Sim sim = sim_start("drag: 25\ncloths: [{%s, " HEAVY "}]", SQUARES[i], 0.2);
        sim_run(&sim, 60);
        assert_int_equal(tears_of(&sim), 0);
        assert_null(baize_world_warning(sim.world, 0));
        sim_end(&sim);

        sim = sim_start("drag: 5\ncloths: [{%s, " HEAVY "}]", SQUARES[i], 0.15);
        sim_run(&sim, 120);
        assert_true(tears_of(&sim) >= 9);
        assert_non_null(baize_world_warning(sim.world, 0));
        assert_contains(baize_world_warning(sim.world, 0), "keep only the original vertices");
        /* The lower part falls freely, at the speed that drag allows, and no triangle follows it.
         */
        assert_close("speed", -sim.velocities[76][1], GRAVITY / 5, 0.01);
        assert_below("stretch", stretch_of(&sim).max, 0.15);

        BaizeMesh *torn = NULL;
        assert_succeeds(baize_world_read_torn_mesh(sim.world, 0, &torn, &error));
        const BaizeMeshDef *mesh = baize_mesh_def(torn);
        assert_int_equal(mesh->vertex_count, 81 + tears_of(&sim));
        assert_int_equal(mesh->face_count, 128);
        assert_memory_equal(mesh->positions, sim.positions, 81 * sizeof *sim.positions);
        BaizeMeshSurvey survey = {.size = sizeof survey};
        assert_succeeds(baize_mesh_survey(torn, &survey, &error));
        assert_true(survey.pieces >= 2);
        assert_close("area", survey.area, 1, 0.01);
        baize_mesh_destroy(torn);
        sim_end(&sim);
    }
}

/* With masses lumped anew from the torn triangles. */
static void add_momentum(const BaizeMeshDef *mesh, const BaizeMeshDef *later, double rate,
                         double sum[3])
{
    for (size_t k = 0; k < 3 * (size_t)mesh->face_count; ++k) {
        for (size_t axis = 0; axis < 3; ++axis) {
            double move = later->positions[3 * (size_t)later->corners[k] + axis] -
                          mesh->positions[3 * (size_t)mesh->corners[k] + axis];
            sum[axis] += 0.2 / (3 * mesh->face_count) * move * rate;
        }
    }
}

static void a_ball_goes_through_and_mass_and_momentum_are_kept(void **state)
{
    (void)state;
    write_square("even.obj", 13, 1e-9);
    Sim sim = sim_start(
        "gravity: [0, 0, 0]\ncloths: [{mesh: even.obj, material: {tear: 0.05}}]\n"
        "balls: [{position: [0.02, 0.2, 0.01], velocity: [0, -20, 0], radius: 0.1, mass: 1}]");
    BaizeMesh *meshes[2] = {NULL, NULL};
    for (int k = 0; k < 2; ++k) {
        sim_run(&sim, 10);
        assert_succeeds(baize_world_read_torn_mesh(sim.world, 0, &meshes[k], &error));
    }
    assert_true(tears_of(&sim) > 3);
    assert_true(sim.balls[0].position[1] < mean_position(&sim, 1) - 1);
    double momentum[3] = {0};
    add_momentum(baize_mesh_def(meshes[0]), baize_mesh_def(meshes[1]), 6, momentum);
    assert_true(momentum[1] < -0.1);
    assert_close("the cloth's momentum", momentum[1], -20 - sim.balls[0].velocity[1], 1e-4);
    baize_mesh_destroy(meshes[0]);
    baize_mesh_destroy(meshes[1]);
    sim_end(&sim);
}

static void a_snapshot_mends_it_and_it_tears_the_same_way_again(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{%s, " HEAVY "}]", SQUARES[0], 0.1);
    BaizeSnapshot *whole = NULL;
    assert_succeeds(baize_world_snapshot(sim.world, &whole, &error));
    sim_run(&sim, 30);
    assert_true(tears_of(&sim) > 0);
    uint64_t hash = hash_of(sim.world);
    assert_succeeds(baize_world_restore(sim.world, whole, &error));
    assert_int_equal(tears_of(&sim), 0);
    sim_run(&sim, 30);
    assert_int_equal(hash_of(sim.world), hash);
    baize_snapshot_destroy(whole);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_holds_below_its_strain_and_parts_above),
        scratch_test(a_ball_goes_through_and_mass_and_momentum_are_kept),
        scratch_test(a_snapshot_mends_it_and_it_tears_the_same_way_again),
    };
    return run_on_each_backend(tests);
}
