/* Balls on a table, against closed forms and measured shots. */
#include "base/maths.h"
#include "support/worlds.h"

#define R 0.028575
#define MASS "mass: 0.170097"
/* Large enough for a ball to stop without meeting a cushion. */
#define FIELD "table: {length: 40, width: 20"
#define DEGREES (180 / M_PI)
/* docs/validation.md: 0.001%. Impulses and motion on the bed are exact but for rounding. */
#define EXACT 1e-5

static double speed_of(const BaizeBallState *ball)
{
    return hypot(ball->velocity[0], ball->velocity[2]);
}

/* In degrees from +x towards +z. */
static double heading(const BaizeBallState *ball)
{
    return atan2(ball->velocity[2], ball->velocity[0]) * DEGREES;
}

static void a_stunned_ball_slides_rolls_and_stops(void **state)
{
    (void)state;
    Sim sim =
        sim_start("fps: %.17g\n" FIELD "}\nballs: [{velocity: [2, 0, 0]}]", 7 * 0.2 * GRAVITY / 4);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_SLIDING);
    sim_run(&sim, 1);
    assert_close("slide", sim.balls[0].position[0], 0.499282, EXACT);
    assert_close("speed", sim.balls[0].velocity[0], 1.428571, EXACT);
    sim_run(&sim, 49); /* It rolls for 50 times as long. */
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_ROLLING);
    assert_close("speed", sim.balls[0].velocity[0], 1.428571 / 50, 50 * EXACT);
    sim_run(&sim, 2);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_REST);
    assert_close("roll", sim.balls[0].position[0] - 0.499282, 10.4017, EXACT);
    double turn = -(10.4017 + 0.291248 * 1.428571 / 2) / R;
    assert_near(sim.balls[0].orientation[2], sin(turn / 2), 0.01);
    assert_near(sim.balls[0].orientation[3], cos(turn / 2), 0.01);
    sim_end(&sim);
}

static void a_ball_swerves_and_its_spin_decays(void **state)
{
    (void)state;
    Sim sim = sim_start("fps: %.17g\n" FIELD "}\nballs: [{velocity: [2, 0, 0], spin: [%.17g, 0, "
                        "%.17g]}, {position: [0, 0, 1], spin: [0, 30, 0]}]",
                        1 / 0.530079, 1 / R, 1.5 / R);
    sim_run(&sim, 1);
    assert_point(sim.balls[0].position, 0.795119, R, 0.075726, EXACT);
    assert_point(sim.balls[0].velocity, 1, 0, 0.285714, EXACT);
    sim_run(&sim, 4);
    assert_int_equal(sim.balls[1].motion, BAIZE_BALL_SPINNING);
    assert_close("time to stop spinning", 5 * 0.530079 * 30 / (30 - sim.balls[1].spin[1]), 2.75229,
                 EXACT);
    sim_run(&sim, 1);
    assert_int_equal(sim.balls[1].motion, BAIZE_BALL_REST);
    sim_end(&sim);
}

static void a_collider_resists_rolling_and_spin_as_a_bed_does(void **state)
{
    (void)state;
    Sim sim =
        sim_start("colliders: [{plane: {}, friction: 0.2, rolling_friction: 0.1, spin_decay: "
                  "10.9}]\nballs: [{position: [0, %g, 0], velocity: [2, 0, 0], spin: [0, 30, 0]}]",
                  R);
    sim_run(&sim, 120);
    assert_close("distance", sim.balls[0].position[0], 0.499282 + 1.04017, 0.005);
    assert_close("spin", sim.balls[0].spin[1], 30 - 2 * 10.9, 0.001);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_SPINNING);
    sim_end(&sim);
}

/* With nothing to change the ball's motion afterwards. */
static Sim struck(const char *shot)
{
    Sim sim =
        sim_start("gravity: [0, 0, 0]\nballs: [{" MASS "}]\nshots: [{at: 0, speed: 2, %s}]", shot);
    sim_run(&sim, 1);
    return sim;
}

static void a_cue_gives_speed_spin_and_squirt(void **state)
{
    (void)state;
    static const struct {
        const char *shot;
        double speed;
        double spin;
    } rows[] = {{"aim: 0", 2.66155, 0},
                {"offset: [0, 0.4]", 2.03530, -71.2266},
                {"offset: [0, -0.5]", 1.79741, 78.6268}};
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        Sim sim = struck(rows[i].shot);
        assert_point(sim.balls[0].velocity, rows[i].speed, 0, 0, EXACT);
        assert_point(sim.balls[0].spin, 0, 0, rows[i].spin, 78 * EXACT);
        sim_end(&sim);
    }
    /* Right-hand side spins it to the left, and squirts it that way. */
    Sim sim = struck("aim: 90, offset: [0.5, 0], end_mass: 0.0056699");
    assert_close("squirt", -90 - heading(sim.balls), 1.886, EXACT);
    assert_close("speed", speed_of(sim.balls), 1.79741, EXACT);
    assert_close("spin", sim.balls[0].spin[1], 78.6268, EXACT);
    sim_end(&sim);

    /* Past 0.514 R, the ball leaves along the cone of friction. */
    sim = struck("offset: [0.8, 0]");
    assert_close("miscue", -heading(sim.balls), (asin(0.8) - atan(0.6)) * DEGREES, EXACT);
    sim_end(&sim);
}

static void a_raised_cue_makes_a_ball_jump_and_curve(void **state)
{
    (void)state;
    Sim sim =
        sim_start("fps: 10\n" FIELD "}\nballs: [{" MASS "}]\nshots: [{speed: 4, elevation: 45}]");
    sim_run(&sim, 2);
    double rise = 0.5 * 2 * 2.66155 * M_SQRT1_2;
    assert_close("height", sim.balls[0].position[1] - R, rise * 0.2 - GRAVITY * 0.02, EXACT);
    sim_end(&sim);

    /* It ends up rolling along the line from under it to where the cue points at the bed
     * (Coriolis). */
    sim = sim_start(FIELD "}\nballs: [{}]\nshots: [{speed: 1.5, elevation: 60, offset: [0.4, "
                          "-0.2], end_mass: 1e-9}]");
    sim_run(&sim, 50);
    assert_int_equal(sim.balls[0].motion, BAIZE_BALL_ROLLING);
    assert_close("swerve", heading(sim.balls), atan2(0.4 * sqrt(0.75), 0.5 - 0.2) * DEGREES, EXACT);
    sim_end(&sim);
}

/* Ball 0 meets ball 1 after going as far as `run`, and sends it off towards +z. */
static Sim cut(const char *scene, double degrees, double speed, double roll, double restitution,
               double run)
{
    return sim_start("%s\nballs: [{position: [%.17g, 0, 0], velocity: [%.17g, 0, 0], spin: [0, 0, "
                     "%.17g], restitution: %g},"
                     " {position: [%.17g, 0, %.17g], restitution: %g}]",
                     scene, -run, speed, -roll * speed / R, restitution,
                     2 * R * cos(degrees / DEGREES), 2 * R * sin(degrees / DEGREES), restitution);
}

#define SLICK FIELD ", sliding_friction: 0, rolling_friction: 0"

static void balls_part_by_the_ninety_and_thirty_degree_rules(void **state)
{
    (void)state;
    const double partings[][3] = {{1, 0, 90}, {0.95, 0, 87.521}, {0.95, 0.06, 83.808}};
    for (size_t i = 0; i < COUNT_OF(partings); ++i) {
        char scene[200];
        snprintf(scene, sizeof scene, SLICK ", ball_friction: %g}", partings[i][1]);
        Sim sim = cut(scene, 30, 1, 0, partings[i][0], 1e-4);
        sim_run(&sim, 1);
        assert_close("parting", heading(&sim.balls[1]) - heading(&sim.balls[0]), partings[i][2],
                     EXACT);
        sim_end(&sim);
    }
    const double deflections[][2] = {
        {0.75, 27.267}, {0.5, 33.670}, {0.25, 27.626}, {sin(28.126 / DEGREES), 33.749}};
    for (size_t i = 0; i < COUNT_OF(deflections); ++i) {
        Sim sim =
            cut(FIELD ", ball_friction: 0}", asin(deflections[i][0]) * DEGREES, 1, 1, 1, 1e-4);
        sim_run(&sim, 15);
        assert_close("deflection", -heading(sim.balls), deflections[i][1], 3e-5);
        sim_end(&sim);
    }
}

static void friction_throws_the_object_ball(void **state)
{
    (void)state;
    const double speeds[] = {0.447, 1.341, 3.129};
    const double throws[2][3] = {{4.715, 3.549, 1.698}, {2.186, 1.004, 0.388}};
    for (int i = 0; i < 6; ++i) {
        Sim sim = cut(SLICK "}", 30, speeds[i % 3], i >= 3, 1, 1e-4);
        sim_run(&sim, 1);
        print_message("throw: %.4f, expected %.3f\n", 30 - heading(&sim.balls[1]),
                      throws[i / 3][i % 3]);
        assert_near(30 - heading(&sim.balls[1]), throws[i / 3][i % 3], 6e-4);
        sim_end(&sim);
    }
}

/* Mathavan et al. 2009, rows 2 to 5: speed, cut, both speeds once they roll, and the deflection. */
static void measured_shots_come_out_as_measured(void **state)
{
    (void)state;
    static const double rows[][5] = {{1.032, 26.36, 0.520, 0.629, 33.20},
                                     {1.364, 40.52, 0.925, 0.700, 30.50},
                                     {1.731, 46.50, 1.275, 0.787, 27.97},
                                     {0.942, 18.05, 0.365, 0.581, 29.86}};
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        Sim sim = cut("fps: 500\n" FIELD "}", rows[i][1], rows[i][0], 1, 0.95, 1e-4);
        sim_run(&sim, 1);
        BaizeBallState rolling[2] = {sim.balls[0], sim.balls[1]};
        while (rolling[0].motion != BAIZE_BALL_ROLLING || rolling[1].motion != BAIZE_BALL_ROLLING) {
            sim_run(&sim, 1);
            for (int b = 0; b < 2; ++b) {
                rolling[b] = rolling[b].motion != BAIZE_BALL_ROLLING ? sim.balls[b] : rolling[b];
            }
        }
        /* docs/validation.md: at worst +2.0%, +3.5% and 1.4 degrees. */
        assert_close("cue ball", speed_of(&rolling[0]), rows[i][2], 0.022);
        assert_close("object ball", speed_of(&rolling[1]), rows[i][3], 0.037);
        assert_below("degrees off", fabs(heading(&rolling[0]) + rows[i][4]), 1.5);
        sim_end(&sim);
    }
}

/* The ball is frozen to the foot cushion, and rolls into it. */
static void a_cushion_rebounds_as_in_hans_model(void **state)
{
    (void)state;
    static const double rows[][6] = {
        {1, 0, -0.811325, 0, -0.548274, 0},
        {M_SQRT1_2, M_SQRT1_2, -0.553772, 0.528978, -0.320756, 0.545518}};
    for (int i = 0; i < 4; ++i) {
        const double *row = rows[i / 2];
        Sim sim =
            sim_start("table: {sliding_friction: %g, rolling_friction: 0}\nballs: [{position: "
                      "[%.17g, 0, 0], velocity: [%.17g, 0, %.17g], spin: [%.17g, 0, %.17g]}]",
                      0.2 * (i % 2), 1.27 - R, row[0], row[1], row[1] / R, -row[0] / R);
        sim_run(&sim, 20);
        assert_point(sim.balls[0].velocity, row[2 + 2 * (i % 2)], 0, row[3 + 2 * (i % 2)], EXACT);
        sim_end(&sim);
    }
}

static void a_shot_does_not_depend_on_the_step(void **state)
{
    (void)state;
    double ends[2][2][3];
    for (int i = 0; i < 2; ++i) {
        Sim sim = sim_start("fps: 1\nsolver: {substeps: %d}\ntable: 9ft\nballs: [{position: [-0.6, "
                            "0, 0.1]}, {position: [0.2, 0, 0.085]}]\n"
                            "shots: [{speed: 1.6, offset: [0.3, -0.3], elevation: 3}]",
                            i == 0 ? 30 : 700);
        sim_run(&sim, 8);
        for (int b = 0; b < 2; ++b) {
            assert_int_equal(sim.balls[b].motion, BAIZE_BALL_REST);
            memcpy(ends[i][b], sim.balls[b].position, sizeof ends[i][b]);
        }
        sim_end(&sim);
    }
    for (int b = 0; b < 2; ++b) {
        /* docs/validation.md: 0.2 mm. */
        assert_below("m apart", point_distance(ends[0][b], ends[1][b]), 2.5e-4);
    }
    /* At 15 m/s a ball goes four of its widths in a substep. */
    Sim sim = cut(SLICK ", ball_friction: 0}", 80, 15, 0, 1, 0.4);
    sim_run(&sim, 3);
    assert_close("cut", heading(&sim.balls[1]), 80, EXACT);
    sim_end(&sim);
}

static void a_touching_chain_passes_a_blow_along(void **state)
{
    (void)state;
    Sim sim = sim_start(
        SLICK "}\nballs: [{position: [%.17g, 0, 0]}, {position: [%.17g, 0, 0]}, {position: [%.17g, "
              "0, 0]}, {}, {position: [-0.1, 0, 0], velocity: [10, 0, 0]}]",
        6 * R, 4 * R, 2 * R);
    sim_run(&sim, 1);
    assert_close("last ball", sim.balls[0].velocity[0], 10 * pow(0.975, 4), EXACT);
    double momentum = 0;
    for (int b = 0; b < 5; ++b) {
        momentum += sim.balls[b].velocity[0];
        assert_true(b == 0 ||
                    sim.balls[b - 1].position[0] - sim.balls[b].position[0] > 2 * R - 1e-6);
    }
    assert_close("momentum", momentum, 10, EXACT);
    sim_end(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_stunned_ball_slides_rolls_and_stops),
        scratch_test(a_ball_swerves_and_its_spin_decays),
        scratch_test(a_collider_resists_rolling_and_spin_as_a_bed_does),
        scratch_test(a_cue_gives_speed_spin_and_squirt),
        scratch_test(a_raised_cue_makes_a_ball_jump_and_curve),
        scratch_test(balls_part_by_the_ninety_and_thirty_degree_rules),
        scratch_test(friction_throws_the_object_ball),
        scratch_test(measured_shots_come_out_as_measured),
        scratch_test(a_cushion_rebounds_as_in_hans_model),
        scratch_test(a_shot_does_not_depend_on_the_step),
        scratch_test(a_touching_chain_passes_a_blow_along),

    };
    return run_on_each_backend(tests);
}
