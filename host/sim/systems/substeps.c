#include "sim/systems/substeps.h"

#include "sim/state/rescale.h"
#include "sim/systems/attachments.h"
#include "sim/systems/sleep.h"
#include "sim/systems/upload.h"

/* A scene has its firm substeps until its seams have been shut for so many seconds. With fewer,
 * stitches crush the folds that they catch into knots. */
#define SEAM_SETTLING 0.2

bool has_contact_substeps(const BaizeWorld *world, size_t scene)
{
    return world->host_state.adaptive_substeps.items[scene].substeps >=
           world->model.scene_plans.items[scene].firm_substeps;
}

bool substeps_are_allowed(const Model *model, size_t scene, uint32_t substeps)
{
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    return level_for(model, scene, substeps)->substeps == substeps ||
           (scene_plan->samples_strain && substeps >= scene_plan->min_substeps &&
            substeps <= scene_plan->substeps);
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
    return is_finer ? attachments_update(world, error) : upload_host_state(world, error);
}

/* Pins take hold and let go at a tick, and soft ones and escapes are set for one. The least for
 * rigid springs allows only for the scene's own hard pins, standing still. */
static bool needs_nominal(const BaizeWorld *world, size_t scene)
{
    const Model *model = &world->model;
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    bool is_rigid = scene_plan->samples_strain;
    Interval frame = frame_interval(world, scene, world->info.frame);
    double age = frame.begin +
                 (double)(scene_plan->preroll - world->info.preroll_frames) * scene_plan->substeps;
    bool needs = age < scene_plan->depenetration_end;
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        bool is_unforeseen =
            attachment->kind == BAIZE_DRIVEN_PIN && attachment->is_attached &&
            ((is_rigid && !attachment->is_from_scene) || is_soft(attachment->pin.softness));
        bool is_busy = is_rigid ? attachment_is_busy(attachment, frame)
                                : attaches_or_detaches(attachment, frame);
        needs = needs || (attachment->scene == (int)scene && (is_unforeseen || is_busy));
    }
    for (size_t h = 0; is_rigid && h < model->mesh_colliders.count; ++h) {
        const MeshCollider *mesh = &model->mesh_colliders.items[h];
        needs = needs || (mesh->scene == (int)scene && frame.begin <= mesh->posed.end);
    }
    return needs;
}

/* What a scene wants, but no fewer than a hand or its seams need. */
static uint32_t substeps_due(const BaizeWorld *world, size_t scene)
{
    const ScenePlan *scene_plan = &world->model.scene_plans.items[scene];
    double now = ((double)world->info.frame - world->info.preroll_frames) / scene_plan->fps;
    bool is_loaded = world->mouse_joint.count > 0 || now < scene_plan->seams_end + SEAM_SETTLING;
    return (uint32_t)fmax(world->host_state.adaptive_substeps.items[scene].wanted,
                          is_loaded ? scene_plan->firm_substeps : 0);
}

BaizeStatus substeps_begin_frame(BaizeWorld *world, BaizeError *error)
{
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        const ScenePlan *scene_plan = &world->model.scene_plans.items[s];
        if ((has_levels(scene_plan) || scene_plan->min_substeps < scene_plan->substeps) &&
            world->info.preroll_frames <= scene_plan->preroll) {
            AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[s];
            uint32_t wanted = adaptive->wanted;
            uint32_t due = substeps_due(world, s);
            TRY(substeps_change(
                world, s,
                due < scene_plan->substeps && needs_nominal(world, s) ? scene_plan->substeps : due,
                error));
            /* A fabric goes back to its own as soon as it may. */
            adaptive->wanted = scene_plan->samples_strain ? adaptive->wanted : wanted;
        }
    }
    return BAIZE_OK;
}

BaizeStatus world_disturb(BaizeWorld *world, size_t scene, BaizeError *error)
{
    sleep_wake_scene(world, scene);
    const ScenePlan *scene_plan = &world->model.scene_plans.items[scene];
    /* A fabric's load is measured anyway, and its paths may be moving. */
    uint32_t substeps = world->host_state.adaptive_substeps.items[scene].substeps;
    return (!scene_plan->samples_strain || substeps > scene_plan->substeps) &&
                   substeps_are_allowed(&world->model, scene, substeps)
               ? BAIZE_OK
               : substeps_change(world, scene, scene_plan->substeps, error);
}
