/* State is measured in substeps and times in ticks, and another release may choose others for the
 * same scene. */
#include "io/checkpoint/checkpoint.h"

void convert_real(const Passage *passage, void *data, size_t index, double factor)
{
    codec_require(passage->codec, rescale_real(passage->world->backend, data, index, factor),
                  "the state is not finite");
}

/* Once the snapshot has its new pace. */
static double step_ratio(const Passage *passage, size_t scene)
{
    return (double)passage->clocks.items[scene].substeps /
           snapshot_rig(passage->snapshot)->paces.items[scene].substeps;
}

/* A scene that may follow its load starts again from enough substeps for any. */
static void convert_pace(const Passage *passage, size_t scene)
{
    const SceneClock *clock = &passage->world->model.clocks.items[scene];
    Pace *pace = &snapshot_rig(passage->snapshot)->paces.items[scene];
    const Model *model = &passage->world->model;
    if (passage->clocks.items[scene].ticks != clock->substeps ||
        !pace_is_possible(model, scene, pace->substeps) ||
        !pace_is_possible(model, scene, pace->wanted)) {
        *pace = (Pace){.substeps = clock->firm_substeps, .wanted = clock->firm_substeps};
    }
}

void convert_substeps(const Passage *passage)
{
    const Model *model = &passage->world->model;
    void *data[RESCALED_COUNT];
    for (size_t i = 0; i < RESCALED_COUNT; ++i) {
        data[i] = passage_buffer(passage, RESCALED[i].buffer);
    }
    for (size_t s = 0; s < model->clocks.count; ++s) {
        convert_pace(passage, s);
        double ratio = step_ratio(passage, s);
        codec_require(passage->codec, ratio == 1 || rescale_scene(passage->world, s, ratio, data),
                      "the state is not finite");
    }
    FOR_DRIVERS (driver, snapshot_rig(passage->snapshot)) {
        uint32_t from = passage->clocks.items[driver->scene].ticks;
        uint32_t to = model->clocks.items[driver->scene].substeps;
        if (from != to) {
            driver_retime(driver, from, to);
        }
    }
}
