/* Scenes of many balls, which find each other through a grid. */
#include "base/random.h"
#include "support/worlds.h"

#define MAX_BALLS 1000

typedef struct BallScene {
    BaizeScene *scene;
    BaizeWorld *world;
    uint32_t count;
    BaizeBallState balls[MAX_BALLS];
} BallScene;

static BallScene many;

static void add_ball(BaizeBallDef def)
{
    assert_succeeds(baize_scene_add_ball(many.scene, &def, &error));
}

/* A lattice of side x side balls in each layer, each a little out of place. */
static BaizeBallDef ball_in_lattice(uint32_t k, uint32_t side, double spacing, double speed)
{
    BaizeBallDef def = BAIZE_BALL_DEF_INIT;
    const uint32_t places[] = {k % side, k / (side * side), k / side % side};
    for (uint32_t axis = 0; axis < 3; ++axis) {
        def.position[axis] =
            spacing * (places[axis] + 0.5) + 0.002 * random_uniform(0, "place", k, axis);
        def.velocity[axis] = speed * random_normal(0, "speed", k, axis);
    }
    return def;
}

/* Returns the hash. */
static uint64_t run_balls(BaizeWorldDef def, int frames)
{
    assert_succeeds(baize_world_create(many.scene, &def, &many.world, &error));
    for (int frame = 0; frame < frames; ++frame) {
        assert_succeeds(baize_world_step(many.world, &error));
    }
    many.count = baize_scene_ball_count(many.scene);
    assert_succeeds(baize_world_read_balls(many.world, many.balls, many.count, &error));
    uint64_t hash = hash_of(many.world);
    world_end(many.world);
    return hash;
}

static void run_as_on_three_threads(int frames)
{
    uint64_t hash = run_balls(backend_under_test, frames);
    if (backend_under_test.backend != BAIZE_BACKEND_REFERENCE) {
        assert_int_equal(hash, run_balls(on_cpu(3, NULL), frames));
    }
}

static double deepest_overlap(void)
{
    double deepest = 0;
    for (uint32_t i = 0; i < many.count; ++i) {
        for (uint32_t j = 0; j < i; ++j) {
            const double *a = many.balls[i].position;
            const double *b = many.balls[j].position;
            double radii =
                baize_scene_ball(many.scene, i)->radius + baize_scene_ball(many.scene, j)->radius;
            deepest = fmax(deepest, radii - hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
        }
    }
    return deepest;
}

#define WALLS(side, rest)                                                                          \
    "colliders: [{plane: {}" rest "}, {plane: {normal: [1, 0, 0]}" rest                            \
    "}, {plane: {normal: [0, 0, 1]}" rest "},"                                                     \
    " {plane: {normal: [-1, 0, 0], point: [" side ", 0, 0]}" rest                                  \
    "}, {plane: {normal: [0, 0, -1], point: [0, 0, " side "]}" rest "}"

/* One ball is large, and one goes at 15 m/s. */
static void a_gas_keeps_its_energy_and_shares_it(void **state)
{
    (void)state;
    many.scene = scene_from("gravity: [0, 0, 0]\n" WALLS(
        "0.7",
        ", restitution: 1") ", {plane: {normal: [0, -1, 0], point: [0, 1.2, 0]}, restitution: 1}]");
    double before = 0;
    for (uint32_t k = 0; k < MAX_BALLS; ++k) {
        BaizeBallDef def = ball_in_lattice(k, 10, 0.07, 1);
        def.velocity[0] = k == 500 ? 15 : def.velocity[0];
        if (k == 0) {
            def = (BaizeBallDef){.size = sizeof def,
                                 .position = {0.35, 0.95, 0.35},
                                 .velocity = {0, -3, 0},
                                 .radius = 0.24,
                                 .mass = 5};
        }
        def.friction = 0;
        def.restitution = 1;
        add_ball(def);
        before += def.mass *
                  (pow(def.velocity[0], 2) + pow(def.velocity[1], 2) + pow(def.velocity[2], 2));
    }
    run_as_on_three_threads(6);
    double after = 0;
    for (uint32_t k = 0; k < many.count; ++k) {
        const double *v = many.balls[k].velocity;
        after += baize_scene_ball(many.scene, k)->mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    }
    assert_close("energy", after, before, 1e-4);
    assert_below("overlap", deepest_overlap(), 1e-4);
    assert_true(fabs(many.balls[500].velocity[0]) < 7 && many.balls[0].velocity[1] > -2);
    baize_scene_destroy(many.scene);
}

/* They all start in one place, so each has far more neighbours than its list holds. */
static void a_heap_of_overlaps_is_eased_apart(void **state)
{
    (void)state;
    many.scene = scene_from("gravity: [0, 0, 0]");
    for (uint32_t k = 0; k < 40; ++k) {
        add_ball(ball_in_lattice(k, 4, 0.001, 0));
    }
    run_as_on_three_threads(40);
    assert_below("overlap", deepest_overlap(), 1e-4);
    baize_scene_destroy(many.scene);
}

static void a_pile_settles(void **state)
{
    (void)state;
    many.scene = scene_from(WALLS("0.25", ", rolling_friction: 0.05, spin_decay: 50") "]");
    for (uint32_t k = 0; k < 48; ++k) {
        BaizeBallDef def = ball_in_lattice(k, 4, 0.06, 0.05);
        def.restitution = 0.3;
        add_ball(def);
    }
    run_balls(backend_under_test, 100);
    double fastest = 0;
    for (uint32_t k = 0; k < many.count; ++k) {
        const double *v = many.balls[k].velocity;
        fastest = fmax(fastest, hypot(hypot(v[0], v[1]), v[2]));
        assert_true(many.balls[k].position[1] > 0.0285);
    }
    assert_below("speed", fastest, 0.001);
    assert_below("overlap", deepest_overlap(), 1e-4);
    baize_scene_destroy(many.scene);
}

/* A row of touching balls is struck at its highest index. All of its impacts are simultaneous. */
static void a_long_cradle_passes_on_its_impact_in_order(void **state)
{
    (void)state;
    enum {
        ROW = 50
    };
    many.scene = scene_from("gravity: [0, 0, 0]");
    for (uint32_t k = 0; k < ROW; ++k) {
        BaizeBallDef def = BAIZE_BALL_DEF_INIT;
        def.radius = 0.03125;
        def.position[0] = -2 * def.radius * k;
        def.velocity[0] = k == ROW - 1 ? 2 : 0;
        def.restitution = 1;
        add_ball(def);
    }
    BaizeWorldDef def = backend_under_test;
    def.events = true;
    assert_succeeds(baize_world_create(many.scene, &def, &many.world, &error));
    assert_succeeds(baize_world_step(many.world, &error));
    for (uint32_t k = 0; k < ROW - 1; ++k) {
        const BaizeEvent *event = baize_world_event(many.world, k);
        assert_non_null(event);
        assert_int_equal(event->ball, ROW - 2 - k);
        assert_int_equal(event->other, ROW - 1 - k);
    }
    assert_succeeds(baize_world_read_balls(many.world, many.balls, ROW, &error));
    assert_close("speed", many.balls[0].velocity[0], 2, 1e-5);
    world_end(many.world);
    baize_scene_destroy(many.scene);
}

/* One pile has more balls than a work-group has items, and is struck hard. Another is a heap, whose
 * balls have more neighbours and contacts than their lists hold. A few balls are on their own. */
static void work_groups_move_piles_as_one_thread_does(void **state)
{
    (void)state;
    if (backend_under_test.backend != BAIZE_BACKEND_OPENCL) {
        skip();
    }
    many.scene = scene_from("colliders: [{plane: {}}]");
    for (uint32_t k = 0; k < 390; ++k) {
        BaizeBallDef def = k < 343   ? ball_in_lattice(k, 7, 0.057, 0.05)
                           : k < 383 ? ball_in_lattice(k - 343, 4, 0.001, 0)
                                     : ball_in_lattice(k - 383, 4, 0.2, 1);
        def.position[0] += k < 343 ? 0 : k < 383 ? 1 : 2;
        def.velocity[1] = k == 320 ? -6 : def.velocity[1];
        add_ball(def);
    }
    BaizeWorldDef defs[] = {on_cpu(1, NULL), on_opencl(BAIZE_KERNEL_SHAPE_GPU)};
    BaizeWorld *worlds[2];
    for (int k = 0; k < 2; ++k) {
        defs[k].events = true;
        assert_succeeds(baize_world_create(many.scene, &defs[k], &worlds[k], &error));
        assert_succeeds(baize_world_step(worlds[k], &error));
    }
    assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    assert_non_null(baize_world_event(worlds[0], 100));
    for (uint32_t i = 0; baize_world_event(worlds[0], i) != NULL; ++i) {
        assert_non_null(baize_world_event(worlds[1], i));
        assert_memory_equal(baize_world_event(worlds[0], i), baize_world_event(worlds[1], i),
                            sizeof(BaizeEvent));
    }
    baize_world_destroy(worlds[0]);
    baize_world_destroy(worlds[1]);
    baize_scene_destroy(many.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_gas_keeps_its_energy_and_shares_it),
        scratch_test(a_heap_of_overlaps_is_eased_apart),
        scratch_test(a_pile_settles),
        scratch_test(a_long_cradle_passes_on_its_impact_in_order),
        scratch_test(work_groups_move_piles_as_one_thread_does),
    };
    return run_on_each_backend(tests);
}
