/* Changing a scene's substeps between frames. substeps_review.c decides on how many it should have.
 */
#include "sim/state/world.h"

/* A scene has its firm substeps until its seams have been shut for so many seconds. With fewer,
 * stitches crush the folds that they catch into knots. */
#define SEAM_SETTLING 0.2

double substeps_step(const BaizeWorld *world, size_t scene)
{
    const ScenePlan *clock = &world->model.scene_plans.items[scene];
    uint32_t substeps = world->host_state.adaptive_substeps.items[scene].substeps;
    return substeps == clock->substeps ? clock->step : 1 / (clock->fps * substeps);
}

/* `data` are scene_ints, fabrics, filter_reals and tables. */
static void write_level(BaizeWorld *world, size_t scene, void *const *data)
{
    const ScenePlan *clock = &world->model.scene_plans.items[scene];
    uint32_t substeps = world->host_state.adaptive_substeps.items[scene].substeps;
    const StepLevel *level = level_for(&world->model, scene, substeps);
    SceneInts *ints = (SceneInts *)data[0] + scene;
    ints->substeps = (int)substeps;
    ints->first_round = level->first_round;
    ints->rounds = level->rounds;
    ints->relaxes = world->host_state.adaptive_substeps.items[scene].extra_round_frames > 0
                        ? MAX_RELAXATIONS
                    : level->relaxes ? RELAXATIONS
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

BaizeStatus substeps_upload(BaizeWorld *world, BaizeError *error)
{
    static const Mapping mappings[] = {{BUFFER_scene_ints, ACCESS_CHANGE},
                                       {BUFFER_fabrics, ACCESS_CHANGE},
                                       {BUFFER_filter_reals, ACCESS_CHANGE},
                                       {BUFFER_tables, ACCESS_CHANGE}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    world->info.frame_substeps = 0;
    world->filter_rounds = 0;
    world->relaxations = 0;
    for (size_t s = 0; s < world->host_state.adaptive_substeps.count; ++s) {
        write_level(world, s, data);
    }
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}

bool substeps_skips(const BaizeWorld *world, const Pass *pass)
{
    ProgramId program = KERNEL_INFO[pass->kernel].program;
    bool relaxes = pass->kernel == KERNEL_relax_contacts || pass->kernel == KERNEL_add_relaxations;
    return program == PROGRAM_filter ? pass->round >= world->filter_rounds
                                     : relaxes && pass->round >= world->relaxations;
}

bool substeps_is_firm(const BaizeWorld *world, size_t scene)
{
    return world->host_state.adaptive_substeps.items[scene].substeps >=
           world->model.scene_plans.items[scene].firm_substeps;
}

bool substeps_is_possible(const Model *model, size_t scene, uint32_t substeps)
{
    const ScenePlan *clock = &model->scene_plans.items[scene];
    return level_for(model, scene, substeps)->substeps == substeps ||
           (clock->samples_strain && substeps >= clock->min_substeps &&
            substeps <= clock->substeps);
}

BaizeStatus substeps_change(BaizeWorld *world, size_t scene, uint32_t substeps, BaizeError *error)
{
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    uint32_t before = adaptive->substeps;
    adaptive->wanted = substeps;
    if (before == substeps) {
        return BAIZE_OK;
    }
    void *data[RESCALED_COUNT];
    TRY(backend_map(world->backend, RESCALED, RESCALED_COUNT, data, error));
    /* What is not finite is found as the frame ends. */
    (void)rescale_scene(world, scene, (double)before / substeps, data);
    TRY(backend_unmap(world->backend, RESCALED, RESCALED_COUNT, data, BAIZE_OK, error));
    adaptive->substeps = substeps;
    adaptive->frames = adaptive->max_needed = 0;
    /* With more than its ticks, pins are due at other substeps. */
    bool is_finer = fmax(before, substeps) > world->model.scene_plans.items[scene].substeps;
    return is_finer ? attachments_update(world, error) : attachments_upload(world, error);
}

/* Pins take hold and let go at a tick, and soft ones and escapes are set for one. The least for
 * rigid springs allows only for the scene's own hard pins, standing still. */
static bool needs_all(const BaizeWorld *world, size_t scene)
{
    const Model *model = &world->model;
    const ScenePlan *clock = &model->scene_plans.items[scene];
    bool is_rigid = clock->samples_strain;
    Interval frame = frame_interval(world, scene, world->info.frame);
    double age =
        frame.begin + (double)(clock->preroll - world->info.preroll_frames) * clock->substeps;
    bool needs = age < clock->depenetration_end;
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        bool is_unforeseen =
            attachment->kind == BAIZE_DRIVEN_PIN && attachment->is_holding &&
            ((is_rigid && !attachment->is_scenes) || is_soft(attachment->pin.softness));
        bool is_busy = is_rigid ? attachment_is_busy(attachment, frame)
                                : attaches_or_detaches(attachment, frame);
        needs = needs || (attachment->scene == (int)scene && (is_unforeseen || is_busy));
    }
    for (size_t h = 0; is_rigid && h < model->mesh_colliders.count; ++h) {
        const MeshCollider *mesh_collider = &model->mesh_colliders.items[h];
        needs = needs ||
                (mesh_collider->scene == (int)scene && frame.begin <= mesh_collider->posed.end);
    }
    return needs;
}

/* What a scene wants, but no fewer than a hand or its seams need. */
static uint32_t substeps_due(const BaizeWorld *world, size_t scene)
{
    const ScenePlan *clock = &world->model.scene_plans.items[scene];
    double now = ((double)world->info.frame - world->info.preroll_frames) / clock->fps;
    bool is_loaded = world->mouse_joint.count > 0 || now < clock->seams_end + SEAM_SETTLING;
    return (uint32_t)fmax(world->host_state.adaptive_substeps.items[scene].wanted,
                          is_loaded ? clock->firm_substeps : 0);
}

BaizeStatus substeps_begin_frame(BaizeWorld *world, BaizeError *error)
{
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        const ScenePlan *clock = &world->model.scene_plans.items[s];
        if ((has_levels(clock) || clock->min_substeps < clock->substeps) &&
            world->info.preroll_frames <= clock->preroll) {
            AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[s];
            uint32_t wanted = adaptive->wanted;
            uint32_t due = substeps_due(world, s);
            TRY(substeps_change(
                world, s, due < clock->substeps && needs_all(world, s) ? clock->substeps : due,
                error));
            /* A fabric goes back to its own as soon as it may. */
            adaptive->wanted = clock->samples_strain ? adaptive->wanted : wanted;
        }
    }
    return BAIZE_OK;
}
