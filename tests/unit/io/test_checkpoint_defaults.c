/* Resuming in a release whose presets and defaults have been retuned. */
#include "io/checkpoint/sections.h"
#include "support/resuming.h"

static const char OPEN_SCENE[] = "solver: {sleep: true}\n"
                                 "table: {pockets: nets}\n"
                                 "rack: nine\n"
                                 "cloths: [{grid: {}}, {grid: {}, material: {springs: {}}},"
                                 "         {grid: {}, material: {preset: wool, bend: 0.001}}]\n"
                                 "colliders: [{plane: {point: [0, -1, 0]}}]\n"
                                 "balls: [{position: [0, 1, 0]}]\n"
                                 "shots: [{speed: 1}]";

static void nudge(double *const *values, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        *values[i] = 0.9 * *values[i] + 1e-5;
    }
}

#define NUDGE(...)                                                                                 \
    do {                                                                                           \
        double *const values[] = {__VA_ARGS__};                                                    \
        nudge(values, COUNT_OF(values));                                                           \
    } while (0)

static void retune_cloth(SceneCloth *cloth)
{
    BaizeMaterialDef *material = &cloth->material;
    BaizeSpringNetworkDef *springs = &cloth->springs;
    BaizeFabricDef *fabric = &cloth->fabric;
    NUDGE(&material->density, &material->thickness, &material->friction, &material->restitution);
    if (material->springs != NULL) {
        NUDGE(&springs->structural, &springs->shear, &springs->bend, &springs->damping);
    } else {
        NUDGE(&fabric->stretch[0], &fabric->stretch[1], &fabric->shear, &fabric->poisson,
              &fabric->damping);
        fabric->max_stretch = 0.5;
    }
    if (material->fabric != NULL && fabric->bend[0] != 0.001) {
        NUDGE(&fabric->bend[0], &fabric->bend[1]);
    }
    cloth->def.tethers = !cloth->def.tethers;
}

/* Changes the defaults that a release may change. */
static void retune(BaizeScene *scene)
{
    BaizeAirDef *air = &scene->air;
    BaizeTableDef *table = &scene->table;
    scene->def.max_substeps = 500;
    NUDGE(&scene->def.drag, &scene->def.rest_speed, &air->density, &air->gusts, &air->gust_period,
          &air->drag, &air->lift, &air->skin, &table->sliding_friction, &table->rolling_friction,
          &table->spin_decay, &table->restitution, &table->cushion_friction,
          &table->cushion_restitution);
    table->ball_friction = 0.05;
    for (size_t i = 0; i < scene->cloths.count; ++i) {
        retune_cloth(scene->cloths.items[i]);
    }
    for (size_t i = 0; i < scene->colliders.count; ++i) {
        BaizeColliderDef *collider = &scene->colliders.items[i];
        NUDGE(&collider->friction, &collider->restitution, &collider->rolling_friction,
              &collider->spin_decay);
    }
    for (size_t i = 0; i < scene->balls.count; ++i) {
        BaizeBallDef *ball = &scene->balls.items[i];
        NUDGE(&ball->mass, &ball->friction, &ball->restitution);
    }
    for (size_t i = 0; i < scene->shots.count; ++i) {
        BaizeShotDef *shot = &scene->shots.items[i];
        NUDGE(&shot->cue_mass, &shot->end_mass, &shot->tip_friction, &shot->tip_restitution);
    }
}

static void the_lasting_hash_is_that_of_the_first_release(void **state)
{
    (void)state;
    const uint64_t first = 0x3630C58C050FA979U; /* `scene_hash` in the report of baize 0.1.0 */
    BaizeScene *scene = scene_from(OPEN_SCENE);
    assert_int_equal(baize_scene_lasting_hash(scene), first);
    uint64_t hash = baize_scene_hash(scene);
    retune(scene);
    scene->cloths.items[0]->def.self_collision ^= true;
    assert_int_not_equal(baize_scene_hash(scene), hash);
    assert_int_equal(baize_scene_lasting_hash(scene), first);
    baize_scene_destroy(scene);
}

static void a_value_that_the_file_gives_counts(void **state)
{
    (void)state;
    const char *const changes[] = {"drag=1",
                                   "solver.substeps=9",
                                   "solver.sleep=false",
                                   "air={}",
                                   "cloths.0.material=cotton",
                                   "cloths.0.material.bend=1",
                                   "cloths.0.self_collision=false",
                                   "cloths.1.material.springs.bend=1",
                                   "cloths.2.material.preset=knit",
                                   "cloths.2.material=wool",
                                   "colliders.0.friction=0.1",
                                   "balls.0.mass=1",
                                   "rack={game: nine, mass: 1}",
                                   "table.cushion_friction=0.7",
                                   "shots.0.cue_mass=1"};
    BaizeScene *scene = scene_from(OPEN_SCENE);
    uint64_t plain = baize_scene_lasting_hash(scene);
    baize_scene_destroy(scene);
    for (size_t i = 0; i < COUNT_OF(changes); ++i) {
        assert_succeeds(baize_scene_load("scene.yaml", &changes[i], 1, &scene, &error));
        require(baize_scene_lasting_hash(scene) != plain, "%s went unseen", changes[i]);
        baize_scene_destroy(scene);
    }
}

static void a_program_s_preset_lasts_as_a_file_s_does(void **state)
{
    (void)state;
    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    BaizeFabricDef fabric = BAIZE_FABRIC_DEF_INIT;
    assert_succeeds(baize_preset_apply("denim", &material, &fabric, &error));
    fabric.shear = 7;
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.material = &material;
    BaizeScene *made = NULL;
    assert_succeeds(baize_scene_create(NULL, &made, &error));
    assert_succeeds(baize_scene_add_cloth(made, &cloth, &error));
    assert_succeeds(baize_scene_add_ball(made, NULL, &error));
    BaizeScene *loaded =
        scene_from("cloths: [{grid: {}, material: {preset: denim, shear: 7}}]\nballs: [{}]");
    assert_int_equal(baize_scene_lasting_hash(made), baize_scene_lasting_hash(loaded));
    /* A value that a program sets afterwards counts as given, not as a default. */
    assert_succeeds(baize_scene_set_air(loaded, NULL, &error));
    assert_int_not_equal(baize_scene_lasting_hash(made), baize_scene_lasting_hash(loaded));
    baize_scene_destroy(made);
    baize_scene_destroy(loaded);
}

static void stored_checkpoints_open_after_retuning(void **state)
{
    (void)state;
    for (int format = 1; format <= CHECKPOINT_FORMAT; ++format) {
        BaizeScene *scene = stored_scene(format, "presets.yaml");
        retune(scene);
        scene->def.sleep ^= true;
        scene->def.drag = 0;
        scene->air.density = 1e-6;
        Sim sim = sim_of_scene(scene);
        assert_succeeds(resume_from(&sim, stored_path(format, "presets.ckpt")));
        sim_run(&sim, 5);
        /* Each cloth has fallen for 0.1 s, and met the old air only in the first frame. */
        for (uint32_t v = 0; v < sim.count; ++v) {
            assert_velocity(&sim, v, 0, -GRAVITY / 10, 0, 0.005);
        }
        assert_near(sim.balls[0].velocity[0], 1.1, 0.2);
        sim_end(&sim);
    }
}

static double mass_of(const Sim *sim)
{
    double mass = 0;
    for (size_t slot = 0; slot < (size_t)sim->world->model.stride; ++slot) {
        double inverse_mass = buffer_real(sim, BUFFER_inverse_mass, slot);
        mass += inverse_mass > 0 ? 1 / inverse_mass : 0;
    }
    return mass;
}

/* A file has the masses of pinned particles, and of all if cloth can tear. */
static void cloth_takes_a_new_density(void **state)
{
    (void)state;
    for (int tears = 0; tears < 2; ++tears) {
        char yaml[512];
        (void)snprintf(yaml, sizeof yaml,
                       "cloths: [{grid: {particles: [5, 5]}, material: {stretch: 20, tear: %g},"
                       " pins: [{vertices: [0, 5, 10, 15, 20], end: 0.5}, {vertices: [4, 9, 14],"
                       " end: 0.5, path: {hermite: {end: 0.3, x1: [0.5, 0, 0]}}}]}]",
                       0.2 * tears);
        Sim saved = sim_of_scene(scene_from(yaml));
        run_and_save(&saved, 20);
        uint32_t count = 0;
        assert_succeeds(baize_world_count_tears(saved.world, &count, &error));
        assert_int_equal(count > 0, tears);
        BaizeScene *scene = scene_from(yaml);
        scene->cloths.items[0]->material.density = 0.7;
        Sim resumed = sim_of_scene(scene);
        assert_succeeds(resume_from(&resumed, "a.ckpt"));
        sim_run(&resumed, 11);
        assert_near(mass_of(&resumed), 0.7, 1e-5);
        sim_end(&saved);
        sim_end(&resumed);
    }
}

/* Each of these gives a world buffers that it would not have without. */
static void defaults_that_switch_things_on_may_change(void **state)
{
    (void)state;
    write_square("square.obj", 4, 0.1);
    Sim sims[2];
    for (int i = 0; i < 4; ++i) {
        bool is_on = i == 1 || i == 2;
        BaizeScene *scene = scene_from("cloths: [{mesh: square.obj, material: {springs: {}}}]\n"
                                       "balls: [{position: [5, 0, 0]}]");
        scene->def.sleep = scene->cloths.items[0]->def.self_collision = is_on;
        scene->air.density = is_on ? 1e-6 : 0;
        sims[i % 2] = sim_of_scene(scene);
        if (i % 2 == 1) {
            run_and_save(&sims[0], 6);
            assert_succeeds(resume_from(&sims[1], "a.ckpt"));
            sim_run(&sims[1], 6);
            assert_velocity(&sims[1], 5, 0, -GRAVITY / 5, 0, 1e-3);
            sim_end(&sims[0]);
            sim_end(&sims[1]);
        }
    }
}

static void old_values_can_be_kept_by_giving_them(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("balls: [{}]");
    scene->balls.items[0].mass = 3; /* the default of the release that saves */
    Sim saved = sim_of_scene(scene);
    run_and_save(&saved, 1);
    Sim same = sim_of_scene(scene_from("balls: [{mass: 3}]"));
    Sim other = sim_of_scene(scene_from("balls: [{mass: 4}]"));
    assert_succeeds(resume_from(&same, "a.ckpt"));
    assert_refused(resume_from(&other, "a.ckpt"), BAIZE_BAD_FILE, "differs is ball 0");
    sim_end(&saved);
    sim_end(&same);
    sim_end(&other);
}

static void a_usd_file_is_continued_after_retuning(void **state)
{
    (void)state;
    BaizeScene *scene = scene_from("cloths: [{grid: {particles: [2, 2]}}]");
    BaizeWriterDef def = BAIZE_WRITER_DEF_INIT;
    def.path = "a.usda";
    def.frames = 1;
    for (; def.first_frame < 2; ++def.first_frame) {
        BaizeWriter *writer = NULL;
        assert_succeeds(baize_writer_create(scene, &def, &writer, &error));
        assert_succeeds(baize_writer_write(writer, def.first_frame, (const float[12]){0}, &error));
        assert_succeeds(baize_writer_close(writer, &error));
        retune(scene);
    }
    baize_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_lasting_hash_is_that_of_the_first_release),
        scratch_test(a_value_that_the_file_gives_counts),
        scratch_test(a_program_s_preset_lasts_as_a_file_s_does),
        scratch_test(stored_checkpoints_open_after_retuning),
        scratch_test(cloth_takes_a_new_density),
        scratch_test(defaults_that_switch_things_on_may_change),
        scratch_test(old_values_can_be_kept_by_giving_them),
        scratch_test(a_usd_file_is_continued_after_retuning),
    };
    backend_under_test = on_cpu(1, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
