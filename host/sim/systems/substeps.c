/* Changing a scene's substeps between frames. substeps_review.c decides on how many it should have.
 */
#include "sim/state/world.h"

/* A scene has its firm substeps until its seams have been shut for so many seconds. With fewer,
 * stitches crush the folds that they catch into knots. */
#define SEAM_SETTLING 0.2

double pace_step(const BaizeWorld *world, size_t scene)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    uint32_t substeps = world->rig.paces.items[scene].substeps;
    return substeps == clock->substeps ? clock->step : 1 / (clock->fps * substeps);
}

/* `data` are scene_ints, fabrics, filter_reals and tables. */
static void write_level(BaizeWorld *world, size_t scene, void *const *data)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    uint32_t substeps = world->rig.paces.items[scene].substeps;
    const StepLevel *level = level_for(&world->model, scene, substeps);
    SceneInts *ints = (SceneInts *)data[0] + scene;
    ints->substeps = (int)substeps;
    ints->first_round = level->first_round;
    ints->rounds = level->rounds;
    ints->relaxes = world->rig.paces.items[scene].crowded > 0 ? MOST_RELAXATIONS
                    : level->relaxes                          ? RELAXATIONS
                                                              : 0;
    for (size_t c = clock->first_cloth; c < clock->cloth_end; ++c) {
        const LevelCloth *cloth =
            &world->model.level_cloths.items[level->first_cloth + c - clock->first_cloth];
        world_set_record(world, BUFFER_fabrics, data[1], c, &cloth->fabric);
        if (level->is_filtered) {
            world_set_record(world, BUFFER_filter_reals, data[2], c, &cloth->filter);
        }
    }
    if (clock->has_table && has_levels(clock)) {
        double ticks = (double)clock->substeps / substeps;
        Table table = clock->table;
        table.hop *= ticks;
        table.liner_speed *= ticks;
        table.ball_friction[2] /= ticks;
        world_set_record(world, BUFFER_tables, data[3], (size_t)ints->table, &table);
    }
    world->info.frame_substeps = (uint32_t)fmax(world->info.frame_substeps, substeps);
    world->filter_rounds = (int)fmax(world->filter_rounds, level->rounds);
    world->relaxations = (int)fmax(world->relaxations, ints->relaxes);
}

BaizeStatus pace_upload(BaizeWorld *world, BaizeError *error)
{
    static const Loan loans[] = {{BUFFER_scene_ints, ACCESS_CHANGE},
                                 {BUFFER_fabrics, ACCESS_CHANGE},
                                 {BUFFER_filter_reals, ACCESS_CHANGE},
                                 {BUFFER_tables, ACCESS_CHANGE}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    world->info.frame_substeps = 0;
    world->filter_rounds = 0;
    world->relaxations = 0;
    for (size_t s = 0; s < world->rig.paces.count; ++s) {
        write_level(world, s, data);
    }
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}

bool pace_skips(const BaizeWorld *world, const Pass *pass)
{
    ProgramId program = KERNEL_INFO[pass->kernel].program;
    bool relaxes = pass->kernel == KERNEL_relax_contacts || pass->kernel == KERNEL_add_relaxations;
    return program == PROGRAM_filter ? pass->round >= world->filter_rounds
                                     : relaxes && pass->round >= world->relaxations;
}

bool pace_is_firm(const BaizeWorld *world, size_t scene)
{
    return world->rig.paces.items[scene].substeps >= world->model.clocks.items[scene].firm_substeps;
}

bool pace_is_possible(const Model *model, size_t scene, uint32_t substeps)
{
    const SceneClock *clock = &model->clocks.items[scene];
    return level_for(model, scene, substeps)->substeps == substeps ||
           (clock->is_gauged && substeps >= clock->least_substeps && substeps <= clock->substeps);
}

BaizeStatus pace_change(BaizeWorld *world, size_t scene, uint32_t substeps, BaizeError *error)
{
    Pace *pace = &world->rig.paces.items[scene];
    uint32_t before = pace->substeps;
    pace->wanted = substeps;
    if (before == substeps) {
        return BAIZE_OK;
    }
    void *data[RESCALED_COUNT];
    TRY(backend_borrow(world->backend, RESCALED, RESCALED_COUNT, data, error));
    /* What is not finite is found as the frame ends. */
    (void)rescale_scene(world, scene, (double)before / substeps, data);
    TRY(backend_give_back(world->backend, RESCALED, RESCALED_COUNT, data, BAIZE_OK, error));
    pace->substeps = substeps;
    pace->frames = pace->most_needed = 0;
    /* With more than its ticks, pins are due at other substeps. */
    bool is_finer = fmax(before, substeps) > world->model.clocks.items[scene].substeps;
    return is_finer ? rig_update(world, error) : rig_upload(world, error);
}

/* Pins take hold and let go at a tick, and soft ones and escapes are set for one. The least for
 * rigid springs allows only for the scene's own hard pins, standing still. */
static bool needs_all(const BaizeWorld *world, size_t scene)
{
    const Model *model = &world->model;
    const SceneClock *clock = &model->clocks.items[scene];
    bool is_rigid = clock->is_gauged;
    Spell frame = frame_spell(world, scene, world->info.frame);
    double age =
        frame.begin + (double)(clock->preroll - world->info.preroll_frames) * clock->substeps;
    bool needs = age < clock->escapes_end;
    FOR_DRIVERS (driver, &world->rig) {
        bool is_unforeseen = driver->kind == BAIZE_DRIVEN_PIN && driver->is_holding &&
                             ((is_rigid && !driver->is_scenes) || is_soft(driver->pin.softness));
        bool is_busy =
            is_rigid ? driver_is_busy(driver, frame) : driver_changes_hold(driver, frame);
        needs = needs || (driver->scene == (int)scene && (is_unforeseen || is_busy));
    }
    for (size_t h = 0; is_rigid && h < model->hulls.count; ++h) {
        const Hull *hull = &model->hulls.items[h];
        needs = needs || (hull->scene == (int)scene && frame.begin <= hull->cargo.end);
    }
    return needs;
}

/* What a scene wants, but no fewer than a hand or its seams need. */
static uint32_t substeps_due(const BaizeWorld *world, size_t scene)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    double now = ((double)world->info.frame - world->info.preroll_frames) / clock->fps;
    bool is_loaded = world->hand.count > 0 || now < clock->seams_end + SEAM_SETTLING;
    return (uint32_t)fmax(world->rig.paces.items[scene].wanted,
                          is_loaded ? clock->firm_substeps : 0);
}

BaizeStatus pace_begin_frame(BaizeWorld *world, BaizeError *error)
{
    for (size_t s = 0; s < world->model.clocks.count; ++s) {
        const SceneClock *clock = &world->model.clocks.items[s];
        if ((has_levels(clock) || clock->least_substeps < clock->substeps) &&
            world->info.preroll_frames <= clock->preroll) {
            Pace *pace = &world->rig.paces.items[s];
            uint32_t wanted = pace->wanted;
            uint32_t due = substeps_due(world, s);
            TRY(pace_change(world, s,
                            due < clock->substeps && needs_all(world, s) ? clock->substeps : due,
                            error));
            /* A fabric goes back to its own as soon as it may. */
            pace->wanted = clock->is_gauged ? pace->wanted : wanted;
        }
    }
    return BAIZE_OK;
}
