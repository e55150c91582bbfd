/* Grippers, against Coulomb's law and the weight of what they hold. */
#include "support/worlds.h"

#define FIRST ((const uint32_t[]){0})
/* A square of 0.1 m and 3 g in the plane x = 0, whose top 20 mm are between the fingers. */
#define UPRIGHT "rotate: [0, 0, 90], translate: [0, -0.03, 0]"
#define SQUARE "grid: {size: [0.1, 0.1], particles: [11, 11]}, " UPRIGHT
#define MASS 0.003

static BaizeGripperState gripper_of(const Sim *sim)
{
    BaizeGripperState state = BAIZE_GRIPPER_STATE_INIT;
    assert_succeeds(baize_world_read_grippers(sim->world, &state, 1, &error));
    return state;
}

static void command(const Sim *sim, double opening)
{
    assert_succeeds(baize_world_command_grippers(sim->world, FIRST, &opening, NULL, 1, &error));
}

static void set_gravity(const Sim *sim, double g)
{
    assert_succeeds(baize_world_set_gravity(sim->world, 0, (const double[]){0, -g, 0}, &error));
}

/* Goes to a position in a straight line, while it turns about z from one angle to another. */
static void glide(Sim *sim, int frames, const double to[3], double from_angle, double to_angle)
{
    BaizePose from = gripper_of(sim).pose;
    for (int frame = 1; frame <= frames; ++frame) {
        double t = (double)frame / frames;
        t = t * t * (3 - 2 * t);
        double half = (from_angle + t * (to_angle - from_angle)) / 2;
        double position[3];
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = from.position[axis] + t * (to[axis] - from.position[axis]);
        }
        assert_succeeds(baize_world_move_grippers(
            sim->world, FIRST, position, (const double[]){0, 0, sin(half), cos(half)}, 1, &error));
        sim_run(sim, 1);
    }
}

/* An open gripper round weightless cloth. */
static Sim open_round(const char *cloths, const char *gripper)
{
    backend_under_test.forces = true;
    Sim sim = sim_start("gravity: [0, 0, 0]\ncloths: [%s]\ngrippers: [{max_opening: 0.02, %s}]",
                        cloths, gripper);
    backend_under_test.forces = false;
    return sim;
}

static Sim holding(const char *cloths, const char *gripper)
{
    Sim sim = open_round(cloths, gripper);
    command(&sim, 0);
    sim_run(&sim, 10);
    assert_true(gripper_of(&sim).is_holding);
    return sim;
}

static void it_closes_at_its_speed_and_stops_where_it_is_told(void **state)
{
    (void)state;
    Sim sim = sim_start("grippers: [{position: [1, 2, 3], rotate: [90, 0, 0], speed: 0.06}]");
    command(&sim, 0.02);
    sim_run(&sim, 10);
    assert_near(gripper_of(&sim).opening, 0.04, 1e-6);
    sim_run(&sim, 30);
    BaizeGripperState now = gripper_of(&sim);
    assert_near(now.opening, 0.02, 1e-6);
    assert_false(now.is_holding);
    assert_point(now.pose.position, 1, 2, 3, 1e-6);
    assert_point(now.pose.orientation, M_SQRT1_2, 0, 0, 1e-6);
    BaizePose finger;
    assert_succeeds(baize_world_read_collider(sim.world, 1, &finger, &error));
    assert_point(finger.position, 1.016, 2, 3.03, 1e-6);
    sim_end(&sim);
}

static void it_stops_on_the_layers_and_each_finger_feels_its_force(void **state)
{
    (void)state;
    Sim sim =
        holding("{" SQUARE ", material: {density: 0.3, thickness: 0.003}}, {grid: {size: [0.1, "
                "0.1], particles: [8, 8]}, rotate: [0, 0, 90], translate: [0.004, -0.03, 0], "
                "material: {density: 0.3, thickness: 0.001}}",
                "force: 25");
    set_gravity(&sim, GRAVITY);
    sim_run(&sim, 40);
    assert_close("opening", gripper_of(&sim).opening, 0.004, 1e-3);
    assert_near(gripper_of(&sim).force, 25, 0);
    double forces[2][3];
    for (uint32_t k = 0; k < 2; ++k) {
        assert_succeeds(baize_world_read_collider_force(sim.world, k, forces[k], &error));
        assert_close("normal force", forces[k][0], k == 0 ? -25 : 25, 0.01);
    }
    assert_close("weight", forces[0][1] + forces[1][1], -2 * MASS * GRAVITY, 0.02);
    sim_end(&sim);
}

static double highest(const Sim *sim)
{
    double top = -HUGE_VAL;
    for (uint32_t v = 0; v < sim->count; ++v) {
        top = fmax(top, sim->positions[v][1]);
    }
    return top;
}

/* The load is the cloth's weight, so this does not rest on any force that baize measures. */
static void it_slips_at_twice_mu_times_its_force(void **state)
{
    (void)state;
    write_square("square.obj", 9, 0.3);
    const struct {
        const char *shape;
        double force;
        double finger_friction;
        double cloth_friction;
    } cases[] = {
        {SQUARE, 1, 0.5, 0.5},
        {SQUARE, 0.05, 2, 0.5},
        {"mesh: square.obj, scale: 0.1, " UPRIGHT, 2, 0.3, 0.3},
        /* No vertex is between the fingers. */
        {"grid: {size: [0.1, 0.1], particles: [4, 4]}, " UPRIGHT, 1, 0.8, 0.8},
    };
    for (size_t k = 0; k < COUNT_OF(cases); ++k) {
        char cloth[256];
        char gripper[64];
        snprintf(cloth, sizeof cloth, "{%s, material: {preset: denim, density: 0.3, friction: %g}}",
                 cases[k].shape, cases[k].cloth_friction);
        snprintf(gripper, sizeof gripper, "force: %g, friction: %g", cases[k].force,
                 cases[k].finger_friction);
        Sim sim = holding(cloth, gripper);
        double limit =
            2 * sqrt(cases[k].finger_friction * cases[k].cloth_friction) * cases[k].force;
        double load = 0;
        for (int frame = 1; frame <= 150 && highest(&sim) > 0.018; ++frame) {
            load = limit * (frame <= 20 ? frame * 0.04 : 0.7 + frame * 0.005);
            set_gravity(&sim, load / MASS);
            sim_run(&sim, 1);
        }
        assert_close("slip load", load, limit, 0.04);
        sim_end(&sim);
    }
}

static void a_pin_that_pulls_cloth_out_feels_the_slip_load(void **state)
{
    (void)state;
    Sim sim = holding("{" SQUARE ", material: {preset: tablecloth, friction: 0.5}, pins: [{box: "
                      "[[-1, -1, -1], [1, -0.079, 1]], path: {hermite: {begin: 0.2, end: 0.8, x1: "
                      "[0, -0.015, 0]}}}]}",
                      "force: 5, friction: 0.5");
    sim_run(&sim, 22);
    double force[3];
    assert_succeeds(baize_world_read_pin_force(sim.world, 0, force, &error));
    assert_close("slip load", force[1], 5, 0.01);
    sim_end(&sim);
}

static void it_carries_cloth_without_creep_and_lets_go(void **state)
{
    (void)state;
    Sim sim = holding("{" SQUARE ", material: {preset: cotton}}", "force: 1");
    set_gravity(&sim, GRAVITY);
    const uint32_t held = 5 * 11 + 9; /* 10 mm above the fingertips */
    glide(&sim, 30, (const double[]){0.2, 0.1, 0.1}, 0, M_PI / 2);
    sim_run(&sim, 60);
    assert_near(sim.positions[held][0], 0.19, 1e-5);
    assert_near(sim.positions[held][2], 0.1, 1e-5);
    glide(&sim, 20, (const double[]){0.2, 0.1, 0.1}, M_PI / 2, 0);
    command(&sim, 0.02);
    sim_run(&sim, 30);
    assert_false(gripper_of(&sim).is_holding);
    assert_below("height", sim.positions[held][1], -0.5);
    sim_end(&sim);
}

/* The fingertips drag the cloth into a ridge, since they are rougher than the table. */
static void pinch_off_a_table(double tilt)
{
    Sim sim = sim_start("cloths: [{grid: {size: [0.2, 0.2], particles: [17, 17]}, translate: [0, "
                        "0.001, 0], material: cotton}]\ncolliders: [{plane: {}}]\n"
                        "grippers: [{position: [0.02, 0.02, 0.03]}]");
    glide(&sim, 15, (const double[]){0.02, -0.01, 0.03}, 0, tilt);
    sim_run(&sim, 1);
    assert_near(gripper_of(&sim).pose.position[1], 0.8 * 0.002 + 0.006 * sin(tilt), 1e-5);
    command(&sim, 0);
    sim_run(&sim, 25);
    glide(&sim, 40, (const double[]){0.02, 0.3, 0.03}, tilt, tilt);
    assert_true(gripper_of(&sim).is_holding);
    for (uint32_t v = 0; v < sim.count; ++v) {
        require(sim.positions[v][1] > 0.1, "vertex %u was left behind", v);
    }
    uint64_t crossings = 0;
    assert_succeeds(baize_world_count_crossings(sim.world, NULL, 0, &crossings, &error));
    assert_int_equal(crossings, 0);
    sim_end(&sim);
}

static void it_pinches_flat_cloth_off_a_table(void **state)
{
    (void)state;
    pinch_off_a_table(0);
    pinch_off_a_table(0.1);
}

static void held_cloth_gains_no_energy(void **state)
{
    (void)state;
    Sim sim = holding("{" SQUARE ", material: {preset: denim, stretch: 20000, shear: 2000}}",
                      "force: 10");
    set_gravity(&sim, GRAVITY);
    sim_run(&sim, 30);
    assert_below("speed", top_speed(&sim), 0.01);
    sim_end(&sim);
}

static void it_stops_on_a_table_and_on_the_layers_there(void **state)
{
    (void)state;
    Sim sim = sim_start("cloths: [{grid: &grid {size: [0.1, 0.1], particles: [9, 9]}, translate: "
                        "[0, 0.701, 0]}, {grid: *grid, translate: [0, 0.703, 0]}]\n"
                        "colliders: [{box: {center: [0, 0.69, 0], size: [1, 0.02, 1]}}]\ngrippers: "
                        "[{position: [0, 0.75, 0]}]");
    glide(&sim, 1, (const double[]){0, 0.5, 0}, 0, 0);
    sim_run(&sim, 2);
    assert_point(gripper_of(&sim).pose.position, 0, 0.7 + 0.8 * 0.004, 0, 1e-5);
    /* Tilted over the bare table, each fingertip lands on an edge, 6 mm from its middle. */
    glide(&sim, 2, (const double[]){0, 0.8, 0}, 0, 0);
    glide(&sim, 2, (const double[]){0.3, 0.8, 0}, 0, M_PI / 12);
    glide(&sim, 4, (const double[]){0.3, 0.65, 0}, M_PI / 12, M_PI / 12);
    assert_near(gripper_of(&sim).pose.position[1], 0.7 + 0.006 * sin(M_PI / 12), 1e-5);
    sim_end(&sim);
}

static void a_checkpoint_keeps_the_grip_and_the_commands(void **state)
{
    (void)state;
    Sim sims[] = {holding("{" SQUARE "}", "force: 1"), open_round("{" SQUARE "}", "force: 1")};
    set_gravity(&sims[0], GRAVITY);
    glide(&sims[0], 10, (const double[]){0.02, 0, 0}, 0, 0.5);
    assert_succeeds(baize_world_move_grippers(sims[0].world, FIRST, (const double[]){0.025, 0, 0},
                                              NULL, 1, &error));
    assert_succeeds(baize_world_save(sims[0].world, "held.ckpt", NULL, &error));
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(baize_checkpoint_open("held.ckpt", &checkpoint, &error));
    assert_succeeds(baize_world_resume(sims[1].world, checkpoint, &error));
    baize_checkpoint_close(checkpoint);
    for (int k = 0; k < 2; ++k) {
        sim_run(&sims[k], 5);
    }
    assert_int_equal(hash_of(sims[0].world), hash_of(sims[1].world));
    assert_point(gripper_of(&sims[1]).pose.position, 0.025, 0, 0, 1e-6);
    sim_end(&sims[0]);
    sim_end(&sims[1]);
}

static void a_bad_command_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    Sim sim = sim_start("grippers: [{}, {position: [1, 0, 0]}]");
    uint64_t before = hash_of(sim.world);
    const uint32_t both[] = {0, 1};
    const double good[] = {0.01, 0.01};
    const struct {
        const uint32_t *grippers;
        const double *openings;
        const double *forces;
        const char *words;
    } cases[] = {
        {(const uint32_t[]){0, 2}, good, good, "gripper 2"},
        {both, (const double[]){0.01, 0.06}, good, "opening"},
        {both, good, (const double[]){1, NAN}, "force"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); ++k) {
        assert_int_equal(baize_world_command_grippers(sim.world, cases[k].grippers,
                                                      cases[k].openings, cases[k].forces, 2,
                                                      &error),
                         BAIZE_INVALID_ARGUMENT);
        require(strstr(error.message, cases[k].words) != NULL, "%s", error.message);
    }
    assert_int_equal(
        baize_world_move_grippers(sim.world, both, NULL, (const double[8]){0, 0, 0, 1}, 2, &error),
        BAIZE_INVALID_ARGUMENT);
    assert_int_equal(
        baize_world_move_colliders(sim.world, both, (const double[6]){0}, NULL, 2, &error),
        BAIZE_INVALID_ARGUMENT);
    assert_int_equal(hash_of(sim.world), before);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_closes_at_its_speed_and_stops_where_it_is_told),
        scratch_test(it_stops_on_the_layers_and_each_finger_feels_its_force),
        scratch_test(it_slips_at_twice_mu_times_its_force),
        scratch_test(a_pin_that_pulls_cloth_out_feels_the_slip_load),
        scratch_test(it_carries_cloth_without_creep_and_lets_go),
        scratch_test(it_pinches_flat_cloth_off_a_table),
        scratch_test(held_cloth_gains_no_energy),
        scratch_test(it_stops_on_a_table_and_on_the_layers_there),
        scratch_test(a_checkpoint_keeps_the_grip_and_the_commands),
        scratch_test(a_bad_command_is_refused_and_changes_nothing),
    };
    return run_on_each_backend(tests);
}
