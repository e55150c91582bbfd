#include "window/job.h"

#include "base/system.h"
#include "cli/common/status.h"

/* Stepping looks up this often to see whether it should stop. */
#define SLICE_MS 60.0
/* It then still finishes the frame, unless that has already taken this long. */
#define PATIENCE_MS 250.0

static uint32_t substeps_in_a_slice(const Stage *stage)
{
    double substep_ms = 0;
    for (uint32_t w = 0; w < stage->def->world_count; ++w) {
        substep_ms += stage->substep_ms[w];
    }
    return substep_ms > 0 ? (uint32_t)fmin(SLICE_MS / substep_ms + 1, 1e6) : 1;
}

static BaizeStatus finish_frame(Job *job)
{
    if (stage_can_replay(job->stage)) {
        return stage_seek(job->stage, stage_moment(job->stage).frame + 1, &job->error);
    }
    double start_ms = system_ms();
    do {
        TRY(stage_advance(job->stage, substeps_in_a_slice(job->stage), &job->error));
    } while (stage_moment(job->stage).substep != 0 &&
             !(*job->should_stop && system_ms() - start_ms > PATIENCE_MS));
    return BAIZE_OK;
}

static BaizeStatus go_forward(Job *job, double max_ms)
{
    double start_ms = system_ms();
    uint32_t done = 0;
    do {
        TRY(finish_frame(job));
    } while (++done < job->order.count && !*job->should_stop && system_ms() - start_ms < max_ms);
    return BAIZE_OK;
}

static BaizeStatus go_back(Job *job)
{
    Moment moment = stage_moment(job->stage);
    uint32_t from = moment.frame + (moment.substep > 0);
    return stage_seek(job->stage, from > job->order.count ? from - job->order.count : 0,
                      &job->error);
}

/* The frame that it is done in keeps its state from before, so that the shot can be taken again. */
static BaizeStatus handle_ball(Job *job)
{
    Stage *stage = job->stage;
    const Order *order = &job->order;
    if (stage_moment(stage).substep != 0) {
        TRY(stage_advance(stage, UINT32_MAX, &job->error));
    }
    TRY(order->kind == ORDER_STRIKE
            ? stage_strike(stage, &order->shot, &job->error)
            : stage_place_ball(stage, order->count, order->place, &job->error));
    return stage_moment(stage).substep != 0 ? finish_frame(job) : BAIZE_OK;
}

static BaizeStatus reload(Job *job)
{
    TRY(stage_open(job->stage->def, &job->reloaded, &job->error));
    BaizeStatus status = stage_start(job->reloaded, &job->error);
    if (status != BAIZE_OK) {
        stage_destroy(job->reloaded);
        job->reloaded = NULL;
    }
    return status;
}

static BaizeStatus obey(Job *job)
{
    Stage *stage = job->stage;
    BaizeError *error = &job->error;
    if (job->order.kind != ORDER_START) {
        TRY(stage_pull(stage, job->touch.pulled, job->touch.pulled_to, error));
    }
    switch (job->order.kind) {
    case ORDER_LOOK:
        break;
    case ORDER_START:
        return stage_start(stage, error);
    case ORDER_RELOAD:
        return reload(job);
    case ORDER_RUN:
        return go_forward(job, job->run_ms);
    case ORDER_FORWARD:
        return go_forward(job, INFINITY);
    case ORDER_BACK:
        return go_back(job);
    case ORDER_SUBSTEP:
        return stage_advance(stage, 1, error);
    case ORDER_SEEK:
        return stage_seek(stage, job->order.count, error);
    case ORDER_RESTART:
        /* Balls that were thrown have become part of the scene, so it is read again. */
        return stage->has_added_balls ? reload(job) : stage_restart(stage, error);
    case ORDER_THROW:
        return stage_add_ball(stage, &job->order.ball, error);
    case ORDER_STRIKE:
    case ORDER_PLACE:
        return handle_ball(job);
    }
    return BAIZE_OK;
}

static BaizeStatus look(Job *job, BaizeError *error)
{
    Stage *stage = job->reloaded ? job->reloaded : job->stage;
    stage->shows_paths = job->wants_paths;
    stage->shows_trails = job->wants_trails;
    TRY(stage_find_crossings(stage, job->wants_crossings, error));
    TRY(stage_is_settled(stage, &job->is_settled, error));
    if (job->wants_springs) {
        TRY(springs_list(&stage->springs, stage->scene, error));
    }
    if (job->wants_readings) {
        double start_ms = system_ms();
        TRY(readings_take(&job->readings, stage, job->touch.probed, job->touch.probed_side, error));
        job->readings_ms = system_ms() - start_ms;
        job->has_readings = true;
    }
    return BAIZE_OK;
}

void job_run(Job *job)
{
    BaizeStatus status = obey(job);
    /* A state that has gone wrong is the one most worth looking at. */
    if (status == BAIZE_OK || job->order.kind != ORDER_START) {
        status = status_first(status, look(job, error_unless_failed(status, &job->error)));
    }
    job->status = status;
}
