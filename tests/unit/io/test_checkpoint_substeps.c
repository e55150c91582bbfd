/* Resuming in a release whose `substeps: auto` gives another number. */
#include "base/maths.h"
#include "io/checkpoint/sections.h"
#include "support/resuming.h"

#define FEW 37
#define MANY 150

/* The substeps when saving, and when resuming. */
static const uint32_t CHANGES[][2] = {{MANY, FEW}, {FEW, MANY}};

static Sim sim_with(const char *yaml, uint32_t substeps)
{
    BaizeScene *scene = scene_from(yaml);
    scene->def.substeps = substeps;
    return sim_of_scene(scene);
}

/* Three runs of one scene, at the same frame. */
typedef struct Trial {
    Sim saved;
    Sim resumed;
    Sim native; /* It has had the new substeps from the start. */
} Trial;

static Trial trial_start(const char *yaml, const uint32_t change[2], int frames)
{
    Trial trial = {sim_with(yaml, change[0]), sim_with(yaml, change[1]), sim_with(yaml, change[1])};
    run_and_save(&trial.saved, frames);
    assert_succeeds(resume_from(&trial.resumed, "a.ckpt"));
    assert_int_equal(baize_world_info(trial.resumed.world)->frame_substeps, change[1]);
    sim_run(&trial.native, frames);
    return trial;
}

static void trial_run(Trial *trial, int frames)
{
    sim_run(&trial->saved, frames);
    sim_run(&trial->resumed, frames);
    sim_run(&trial->native, frames);
}

static void trial_end(Trial *trial)
{
    sim_end(&trial->saved);
    sim_end(&trial->resumed);
    sim_end(&trial->native);
}

static double farthest_apart(const Sim *a, const Sim *b)
{
    double farthest = 0;
    for (uint32_t v = 0; v < a->count; ++v) {
        farthest = fmax(farthest, point_distance(a->positions[v], b->positions[v]));
    }
    for (uint32_t i = 0; i < baize_world_info(a->world)->ball_count; ++i) {
        farthest = fmax(farthest, point_distance(a->balls[i].position, b->balls[i].position));
    }
    return farthest;
}

/* Equal up to float rounding. */
static void assert_same_motion(const Sim *a, const Sim *b)
{
    assert_near(farthest_apart(a, b), 0, 1e-7);
    for (uint32_t v = 0; v < a->count; ++v) {
        const float *u = b->velocities[v];
        assert_velocity(a, v, u[0], u[1], u[2], 2e-6);
    }
    for (uint32_t i = 0; i < baize_world_info(a->world)->ball_count; ++i) {
        assert_near(point_distance(a->balls[i].velocity, b->balls[i].velocity), 0, 2e-6);
        assert_near(point_distance(a->balls[i].spin, b->balls[i].spin), 0, 2e-5);
    }
}

static double tension_of(const Sim *sim)
{
    BaizeSpringState spring = BAIZE_SPRING_STATE_INIT;
    assert_succeeds(baize_world_read_spring(sim->world, 0, &spring, &error));
    return spring.tension;
}

static void cloth_and_balls_go_on_as_they_were(void **state)
{
    (void)state;
    write_square("square.obj", 5, 0.2);
    const char *yaml =
        "cloths:\n"
        "  - {grid: {particles: [5, 5]}, material: &soft {stretch: 40, shear: 10, damping: 0.002},"
        "     pins: [{vertices: [0, 4]}]}\n"
        "  - {mesh: square.obj, translate: [2, 0, 0], material: *soft, pins: [{vertices: [0]}]}\n"
        "seams: [{a: {cloth: 0, from: 20, to: 21}, b: {cloth: 0, from: 24, to: 23},"
        "         end: 3}]\n"
        "balls: [{position: [5, 0, 0], velocity: [1, 2, 3], spin: [4, 5, 6]},"
        "        {position: [7, 0, 0], velocity: [0.5, 0, 0]}]\n"
        "springs: [{a: {ball: 1}, b: {point: [7, 1, 0]}, stiffness: 20}]";
    for (size_t c = 0; c < COUNT_OF(CHANGES); ++c) {
        Trial trial = trial_start(yaml, CHANGES[c], 12);
        assert_true(top_speed(&trial.saved) > 1.5 && tension_of(&trial.saved) > 1);
        assert_same_motion(&trial.resumed, &trial.saved);
        assert_near(tension_of(&trial.resumed), tension_of(&trial.saved), 1e-5);
        /* They go half a metre. Runs that never change their substeps end 0.8 mm apart. */
        trial_run(&trial, 10);
        assert_below("m from the run that went on", farthest_apart(&trial.resumed, &trial.saved),
                     0.002);
        trial_end(&trial);
    }
}

static bool is_holding(const Sim *sim, uint32_t pin)
{
    BaizePinState found = BAIZE_PIN_STATE_INIT;
    assert_succeeds(baize_world_read_pin(sim->world, pin, &found, &error));
    return found.is_holding;
}

/* Compares the first three vertices and the collider, which follow paths. */
static void assert_paths_agree(const Trial *trial)
{
    for (uint32_t v = 0; v < 3; ++v) {
        assert_near(point_distance(trial->resumed.positions[v], trial->saved.positions[v]), 0,
                    1e-7);
    }
    BaizePose poses[2];
    assert_succeeds(baize_world_read_collider(trial->resumed.world, 0, &poses[0], &error));
    assert_succeeds(baize_world_read_collider(trial->saved.world, 0, &poses[1], &error));
    assert_near(poses[0].orientation[1], poses[1].orientation[1], 1e-7);
    assert_near(poses[0].spin[1], poses[1].spin[1], 1e-5);
}

static void paths_and_pins_keep_their_times(void **state)
{
    (void)state;
    const char *yaml =
        "cloths:\n"
        "  - grid: {particles: [3, 3]}\n"
        "    material: {stretch: 5, shear: 1}\n"
        "    pins:\n"
        "      - {vertices: [0], path: {hermite: {begin: 0.0123, end: 0.4567, x1: [0, 0.3, 0]}}}\n"
        "      - {vertices: [1], path: {spring: {target: [0, 0.2, 0], frequency: 2}}}\n"
        "      - {vertices: [2], path: {keys: [{time: 0.25, position: [0, 0, 0]},"
        "                                      {time: 0.4, position: [0.1, 0, 0]}]}}\n"
        "      - {vertices: [6], end: 0.3}\n"
        "      - {vertices: [7], begin: 0.35}\n"
        "      - {vertices: [8], path: {outside: free, hermite: {end: 0.4, x1: [0, 0.1, 0]}}}\n"
        "colliders: [{box: {center: [5, 0, 0], size: [1, 1, 1]},"
        "             path: {turn: {axis: [0, 1, 0], angle: 400, begin: 0.1, end: 0.5}}}]";
    for (size_t c = 0; c < COUNT_OF(CHANGES); ++c) {
        Trial trial = trial_start(yaml, CHANGES[c], 12);
        for (int frame = 12; frame < 32; ++frame) {
            assert_paths_agree(&trial);
            assert_int_equal(is_holding(&trial.resumed, 3), frame < 18);
            assert_int_equal(is_holding(&trial.resumed, 4), frame >= 21);
            assert_int_equal(is_holding(&trial.resumed, 5), frame < 24);
            trial_run(&trial, 1);
        }
        trial_end(&trial);
    }
}

static void assert_as_native(const Trial *trial, BufferId buffer, size_t index)
{
    double native = buffer_real(&trial->native, buffer, index);
    require(native != 0, "%s has nothing at %zu", BUFFER_INFO[buffer].name, index);
    assert_near(buffer_real(&trial->resumed, buffer, index) / native, 1, 0.01);
}

/* Bodies on a steadily rising plane reach a steady state that is independent of their history. */
static void contacts_are_those_of_the_new_substeps(void **state)
{
    (void)state;
    const char *yaml =
        "cloths: [{grid: {size: [0.2, 0.2], particles: [3, 3]}, translate: [1, 0.001, 0],"
        "          material: {stretch: 5, shear: 1}}]\n"
        "balls: [{position: [0, 0.028575, 0], restitution: 0}]\n"
        "colliders: [{plane: {}, path: {hermite: {end: 10, x1: [0, 1, 0], dx0: [0, 1, 0],"
        "                                         dx1: [0, 1, 0]}}}]";
    for (size_t c = 0; c < COUNT_OF(CHANGES); ++c) {
        Trial trial = trial_start(yaml, CHANGES[c], 12);
        const Model *model = &trial.native.world->model;
        assert_as_native(&trial, BUFFER_supports,
                         (size_t)SUPPORT_ADVANCE * model->stride + model->vertex_slots.items[4]);
        assert_as_native(&trial, BUFFER_balls, offsetof(Ball, support_advance) / sizeof(Real));
        assert_as_native(&trial, BUFFER_ball_contacts,
                         offsetof(BallContact, carried[1]) / sizeof(Real));
        assert_as_native(&trial, BUFFER_ball_contacts,
                         offsetof(BallContact, impulse[1]) / sizeof(Real));
        trial_end(&trial);
    }
}

static double acceleration_in_a_substep(Sim *sim, uint32_t vertex, int axis)
{
    double before = sim->velocities[vertex][axis];
    assert_succeeds(baize_world_substep(sim->world, &error));
    sim_read(sim);
    return (sim->velocities[vertex][axis] - before) / world_substep_seconds(sim->world, 0);
}

/* A strip that is pushed along itself, or across, and has much damping for its stiffness. */
static void damping_errs_once_by_less_than_a_substep_of_it(void **state)
{
    (void)state;
    write_square("square.obj", 3, 0.1);
    const char *const scenes[] = {
        "gravity: [0, 0, 0]\ncloths: [{mesh: square.obj, velocity: [0, 0, 0.5],"
        " pins: [{vertices: [0, 1, 2]}], material: {stretch: 0.3, shear: 0.1, damping: 0.3}}]",
        "gravity: [0, 0, 0]\ncloths: [{mesh: square.obj, velocity: [0, 0.5, 0],"
        " pins: [{vertices: [0, 1, 2, 3, 4, 5]}],"
        " material: {stretch: 0.001, shear: 0.001, bend: 0.03, damping: 0.3}}]"};
    for (size_t i = 0; i < 2 * COUNT_OF(CHANGES); ++i) {
        Trial trial = trial_start(scenes[i / 2], CHANGES[i % 2], 2);
        uint32_t vertex = i / 2 == 0 ? 4 : 7;
        int axis = i / 2 == 0 ? 2 : 1;
        double step = world_substep_seconds(trial.resumed.world, 0);
        double longer = fmax(step, world_substep_seconds(trial.saved.world, 0));
        double right = acceleration_in_a_substep(&trial.saved, vertex, axis);
        double first = acceleration_in_a_substep(&trial.resumed, vertex, axis);
        assert_below("m/s of error", fabs(first - right) * step, fabs(right) * longer);
        /* The first substep was wrong by a factor of 3 or more. The second keeps only its kick. */
        assert_close("m/s^2", acceleration_in_a_substep(&trial.resumed, vertex, axis), right, 0.1);
        trial_end(&trial);
    }
}

static void a_run_that_had_slowed_its_substeps_keeps_its_speed(void **state)
{
    (void)state;
    const char *yaml = "cloths: [{grid: {particles: [40, 40]}, self_collision: false, scale: 0.2,"
                       " material: {springs: {structural: rigid, shear: 0, bend: 0}}}]";
    Sim saved = sim_with(yaml, BAIZE_SUBSTEPS_AUTO);
    run_and_save(&saved, 20);
    const BaizeWorldInfo *info = baize_world_info(saved.world);
    assert_true(info->frame_substeps < info->substeps);
    /* The second has the same nominal count, but fixed instead of adaptive. */
    const uint32_t others[] = {info->substeps + 7, info->substeps};
    for (size_t i = 0; i < COUNT_OF(others); ++i) {
        Sim resumed = sim_with(yaml, others[i]);
        assert_succeeds(resume_from(&resumed, "a.ckpt"));
        assert_same_motion(&resumed, &saved);
        sim_run(&resumed, 10);
        assert_velocity(&resumed, 0, 0, -GRAVITY / 2, 0, 1e-3);
        sim_end(&resumed);
    }
    sim_end(&saved);
}

static BaizeWorld *batch_with(uint32_t first, uint32_t second)
{
    const char *yaml = "cloths: [{grid: {particles: [2, 2]}}]\nballs: [{position: [7, 0, 0]}]\n"
                       "springs: [{a: {ball: 0}, b: {point: [7, 1, 0]}, stiffness: 20}]";
    BaizeScene *scenes[] = {scene_from(yaml), scene_from(yaml)};
    scenes[0]->def.substeps = first;
    scenes[1]->def.substeps = second;
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create_batch((const BaizeScene *const *)scenes, 2,
                                             &backend_under_test, &world, &error));
    baize_scene_destroy(scenes[0]);
    baize_scene_destroy(scenes[1]);
    return world;
}

static void each_scene_of_a_batch_has_its_own_ratio(void **state)
{
    (void)state;
    Sim saved = sim_of(batch_with(FEW, MANY));
    Sim resumed = sim_of(batch_with(FEW, FEW));
    run_and_save(&saved, 10);
    assert_succeeds(resume_from(&resumed, "a.ckpt"));
    assert_same_motion(&resumed, &saved);
    BaizeSpringState second = BAIZE_SPRING_STATE_INIT;
    assert_succeeds(baize_world_read_spring(resumed.world, 1, &second, &error));
    assert_near(tension_of(&resumed), tension_of(&saved), 0);
    assert_near(second.tension / tension_of(&saved), 1, 0.01);
    sim_end(&saved);
    sim_end(&resumed);
}

static void stored_checkpoints_go_on_with_other_substeps(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * CHECKPOINT_FORMAT; ++i) {
        int format = 1 + i / 2;
        Sim own = sim_of_scene(stored_scene(format, "scene.yaml"));
        BaizeScene *scene = stored_scene(format, "scene.yaml");
        scene->def.substeps = i % 2 == 0 ? FEW : MANY;
        Sim other = sim_of_scene(scene);
        assert_succeeds(resume_from(&own, stored_path(format, "frame-30.ckpt")));
        assert_succeeds(resume_from(&other, stored_path(format, "frame-30.ckpt")));
        /* A pin that follows a collider gets its velocity from two poses, one substep apart. */
        for (uint32_t v = 0; v < own.count; ++v) {
            const float *u = own.velocities[v];
            assert_velocity(&other, v, u[0], u[1], u[2], 1e-4);
        }
        /* The torn cloth flaps by 55 mm in this frame, and other substeps change that by 2 mm. */
        sim_run(&own, 1);
        sim_run(&other, 1);
        assert_below("m apart", farthest_apart(&own, &other), 0.008);
        sim_end(&own);
        sim_end(&other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(cloth_and_balls_go_on_as_they_were),
        scratch_test(paths_and_pins_keep_their_times),
        scratch_test(contacts_are_those_of_the_new_substeps),
        scratch_test(damping_errs_once_by_less_than_a_substep_of_it),
        scratch_test(a_run_that_had_slowed_its_substeps_keeps_its_speed),
        scratch_test(each_scene_of_a_batch_has_its_own_ratio),
        scratch_test(stored_checkpoints_go_on_with_other_substeps),
    };
    backend_under_test = on_cpu(1, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
