/* State is measured in substeps and times in ticks, and another release may choose others for the
 * same scene. */
#include "sim/systems/substeps.h"
#include "io/checkpoint/sections.h"
#include "sim/state/rescale.h"

void convert_real(const Archive *archive, void *data, size_t index, double factor)
{
    codec_require(archive->codec, rescale_real(archive->world->backend, data, index, factor),
                  "the state is not finite");
}

/* Once the snapshot has its new pace. */
static double step_ratio(const Archive *archive, size_t scene)
{
    return (double)archive->clocks.items[scene].substeps /
           archive->snapshot->host_state.adaptive_substeps.items[scene].substeps;
}

/* A scene that may follow its load starts again from enough substeps for any. */
static void convert_adaptive(const Archive *archive, size_t scene)
{
    const ScenePlan *scene_plan = &archive->world->model.scene_plans.items[scene];
    AdaptiveSubsteps *adaptive = &archive->snapshot->host_state.adaptive_substeps.items[scene];
    const Model *model = &archive->world->model;
    if (archive->clocks.items[scene].ticks != scene_plan->substeps ||
        !substeps_are_allowed(model, scene, adaptive->substeps) ||
        !substeps_are_allowed(model, scene, adaptive->wanted)) {
        *adaptive = (AdaptiveSubsteps){.substeps = scene_plan->firm_substeps,
                                       .wanted = scene_plan->firm_substeps};
    }
}

void convert_substeps(const Archive *archive)
{
    const Model *model = &archive->world->model;
    void *data[RESCALED_COUNT];
    for (size_t i = 0; i < RESCALED_COUNT; ++i) {
        data[i] = archive_buffer(archive, RESCALED[i].buffer);
    }
    for (size_t s = 0; s < model->scene_plans.count; ++s) {
        convert_adaptive(archive, s);
        double ratio = step_ratio(archive, s);
        codec_require(archive->codec, ratio == 1 || rescale_scene(archive->world, s, ratio, data),
                      "the state is not finite");
    }
    FOR_ATTACHMENTS (attachment, &archive->snapshot->host_state) {
        uint32_t from = archive->clocks.items[attachment->scene].ticks;
        uint32_t to = model->scene_plans.items[attachment->scene].substeps;
        if (from != to) {
            attachment_retime(attachment, from, to);
        }
    }
}
