/* State is measured in substeps and times in ticks, and another release may choose others for the
 * same scene. */
#include "sim/systems/substeps.h"
#include "io/checkpoint/sections.h"
#include "sim/state/rescale.h"

void convert_real(const Passage *passage, void *data, size_t index, double factor)
{
    codec_require(passage->codec, rescale_real(passage->world->backend, data, index, factor),
                  "the state is not finite");
}

/* Once the snapshot has its new pace. */
static double step_ratio(const Passage *passage, size_t scene)
{
    return (double)passage->scene_plans.items[scene].substeps /
           passage->snapshot->host_state.adaptive_substeps.items[scene].substeps;
}

/* A scene that may follow its load starts again from enough substeps for any. */
static void convert_adaptive(const Passage *passage, size_t scene)
{
    const ScenePlan *scene_plan = &passage->world->model.scene_plans.items[scene];
    AdaptiveSubsteps *adaptive = &passage->snapshot->host_state.adaptive_substeps.items[scene];
    const Model *model = &passage->world->model;
    if (passage->scene_plans.items[scene].ticks != scene_plan->substeps ||
        !substeps_is_possible(model, scene, adaptive->substeps) ||
        !substeps_is_possible(model, scene, adaptive->wanted)) {
        *adaptive = (AdaptiveSubsteps){.substeps = scene_plan->firm_substeps,
                                       .wanted = scene_plan->firm_substeps};
    }
}

void convert_substeps(const Passage *passage)
{
    const Model *model = &passage->world->model;
    void *data[RESCALED_COUNT];
    for (size_t i = 0; i < RESCALED_COUNT; ++i) {
        data[i] = passage_buffer(passage, RESCALED[i].buffer);
    }
    for (size_t s = 0; s < model->scene_plans.count; ++s) {
        convert_adaptive(passage, s);
        double ratio = step_ratio(passage, s);
        codec_require(passage->codec, ratio == 1 || rescale_scene(passage->world, s, ratio, data),
                      "the state is not finite");
    }
    FOR_ATTACHMENTS (attachment, &passage->snapshot->host_state) {
        uint32_t from = passage->scene_plans.items[attachment->scene].ticks;
        uint32_t to = model->scene_plans.items[attachment->scene].substeps;
        if (from != to) {
            attachment_retime(attachment, from, to);
        }
    }
}
