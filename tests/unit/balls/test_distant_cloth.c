/* A ball moves the same whether or not there is cloth, a mesh or a spring somewhere else. */
#include "support/worlds.h"

#define FAR_CLOTH                                                                                  \
    "cloths: [{grid: {particles: [4, 4]}, translate: [50, 0, 0], pins: [{vertices: [0, 3]}]}]\n"
#define THROWN "balls: [{position: [0, 1, 0], velocity: [1, 4, 0]}, {position: [-50, 0, 0]}]\n"
/* The cue ball is sent down onto the bed, so it hops into the others. */
#define SHOT                                                                                       \
    "table: {}\n"                                                                                  \
    "balls:\n"                                                                                     \
    "  - {position: [-0.5, 0.05, 0], velocity: [3, -1, 0.05]}\n"                                   \
    "  - {position: [0, 0, 0]}\n"                                                                  \
    "  - {position: [0.06, 0, 0.02]}\n"

static void a_thrown_ball_follows_its_parabola(void **state)
{
    (void)state;
    const char *const others[] = {
        "", FAR_CLOTH, "springs: [{a: {ball: 1}, b: {point: [-50, 1, 0]}}]\n",
        "colliders: [{mesh: " BAIZE_SOURCE_DIR "/scenes/cube.obj, translate: [50, 0, 0]}]\n"};
    for (size_t k = 0; k < COUNT_OF(others); ++k) {
        Sim sim = sim_start(THROWN "%s", others[k]);
        sim_run(&sim, 30);
        /* Gravity added at the start of each substep would leave it 2 mm lower. */
        double expected = 1 + 4 * 0.5 - GRAVITY * 0.5 * 0.5 / 2;
        require(fabs(sim.balls[0].position[1] - expected) < 2e-5, "scene %zu: y is %.7f, not %.7f",
                k, sim.balls[0].position[1], expected);
        sim_end(&sim);
    }
}

/* Each bounce takes it from its parabola to leapfrog and back. An error of half a substep's gravity
 * there would add 3.6 mm each time. */
static void an_elastic_ball_keeps_its_height_on_a_mesh(void **state)
{
    (void)state;
    Sim sim = sim_start("balls: [{position: [0.1, 1, 0.03], restitution: 1}]\n"
                        "colliders: [{mesh: " BAIZE_SOURCE_DIR
                        "/scenes/cube.obj, translate: [0, -0.5, 0], restitution: 1}]\n");
    sim_run(&sim, 260);
    double speed = sim.balls[0].velocity[1];
    double height = sim.balls[0].position[1] + speed * speed / (2 * GRAVITY);
    require(fabs(height - 1) < 2e-4, "after five bounces it would rise to %.5f m", height);
    sim_end(&sim);
}

static void a_shot_has_the_same_bits_at_the_same_substeps(void **state)
{
    (void)state;
    Sim alone = sim_start("solver: {substeps: 20}\n" SHOT);
    Sim beside = sim_start("solver: {substeps: 20}\n" SHOT FAR_CLOTH);
    sim_run(&alone, 90);
    sim_run(&beside, 90);
    assert_true(fabs(alone.balls[2].position[0] - 0.06) > 0.05);
    assert_memory_equal(alone.balls, beside.balls, 3 * sizeof *alone.balls);
    sim_end(&alone);
    sim_end(&beside);
}

/* Cloth takes the scene from 60 substeps a second to thousands, which changes only rounding. */
static void a_shot_ends_the_same_with_default_substeps(void **state)
{
    (void)state;
    Sim alone = sim_start(SHOT);
    Sim beside = sim_start(SHOT FAR_CLOTH);
    sim_run(&alone, 90);
    sim_run(&beside, 90);
    for (int b = 0; b < 3; ++b) {
        for (int axis = 0; axis < 3; ++axis) {
            double apart = fabs(alone.balls[b].position[axis] - beside.balls[b].position[axis]);
            require(apart < 1e-3, "ball %d is %g m from where it is without the cloth", b, apart);
        }
    }
    sim_end(&alone);
    sim_end(&beside);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_thrown_ball_follows_its_parabola),
        scratch_test(an_elastic_ball_keeps_its_height_on_a_mesh),
        scratch_test(a_shot_has_the_same_bits_at_the_same_substeps),
        scratch_test(a_shot_ends_the_same_with_default_substeps),
    };
    return run_on_each_backend(tests);
}
