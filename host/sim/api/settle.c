/* Judging whether a world has come to rest. */
#include <stdlib.h>

#include "base/maths.h"
#include "sim/api/torn.h"
#include "sim/state/world.h"

/* s. A swing is still for a moment at each end, but not for this long. */
#define CALM_TIME 0.25

/* When it last takes hold, lets go, ends a path or starts a spring, in its scene's substeps. */
static double last_change(const Attachment *attachment)
{
    if (attachment->life.end < HUGE_VAL) {
        return attachment->life.end;
    }
    double last = attachment->life.begin;
    for (int track = 0; track < TRACK_COUNT; ++track) {
        if (attachment->trajectory.tracks[track].count > 0) {
            const Segment *segment = &ARRAY_LAST(attachment->trajectory.tracks[track]);
            last = fmax(last, segment->start[0] + segment->start[1]);
        }
    }
    return last;
}

/* The calm counts only from the last change on: a cloth that has just been let go is still too. */
static bool has_been_calm(const BaizeWorld *world)
{
    const ScenePlan *scene_plans = world->model.scene_plans.items;
    bool calm = true;
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        calm = calm &&
               (double)world->rest_monitor.calm_frames * scene_plans[s].substeps >=
                   ticks_of(CALM_TIME, scene_plans[s].rate) &&
               scene_now(world, (int)s) >=
                   ticks_of(fmax(scene_plans[s].seams_end, 0) + CALM_TIME, scene_plans[s].rate);
    }
    for (size_t h = 0; h < world->model.mesh_colliders.count; ++h) {
        const PosedPoints *posed = &world->model.mesh_colliders.items[h].posed;
        calm = calm && scene_now(world, posed->posing.scene) - posed->end >=
                           ticks_of(CALM_TIME, scene_plans[posed->posing.scene].rate);
    }
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        calm = calm && scene_now(world, attachment->scene) - last_change(attachment) >=
                           ticks_of(CALM_TIME, scene_plans[attachment->scene].rate);
    }
    return calm;
}

/* Notes where each cloth's particles are now, and whether all are near where they were. Those of a
 * cloth that can tear are taken by slot, since a scrap may have none of the vertices. */
static BaizeStatus compare_positions(BaizeWorld *world, const double *slots, bool *still,
                                     BaizeError *error)
{
    const Model *model = &world->model;
    RestMonitor *rest_monitor = &world->rest_monitor;
    size_t at = 0;
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        const ClothPlan *plan = &model->cloth_plans.items[c];
        bool by_slot = slots != NULL && plan->torn != NULL;
        size_t first = by_slot ? (size_t)plan->ints.first_slot : cloth_first_vertex(model, c);
        size_t count = by_slot ? (size_t)plan->ints.slots : model->cloth_ends.items[c] - first;
        const double *now = (by_slot ? slots : world->vectors.items) + 3 * first;
        TRY(ARRAY_GROW(rest_monitor->positions, at < rest_monitor->positions.count ? 0 : 3 * count,
                       error));
        double *before = rest_monitor->positions.items + at;
        double limit = model->scene_plans.items[plan->ints.scene].rest_move;
        for (size_t i = 0; *still && i < count; ++i) {
            *still = point_distance(now + 3 * i, before + 3 * i) < limit;
        }
        memcpy(before, now, 3 * count * sizeof *now);
        at += 3 * count;
    }
    return BAIZE_OK;
}

static BaizeStatus monitor_frame(BaizeWorld *world, BaizeError *error)
{
    RestMonitor *rest_monitor = &world->rest_monitor;
    bool still = rest_monitor->is_on && world->info.frame == rest_monitor->frame + 1;
    rest_monitor->is_on = false;
    TRY(world_read_positions(world, error));
    Torn torn = {0};
    BaizeStatus status = world->model.can_tear ? torn_read(world, &torn, error) : BAIZE_OK;
    status = status == BAIZE_OK ? compare_positions(world, torn.positions, &still, error) : status;
    free(torn.positions);
    free(torn.links);
    TRY(status);
    rest_monitor->is_on = true;
    rest_monitor->frame = world->info.frame;
    rest_monitor->calm_frames = still ? rest_monitor->calm_frames + 1 : 0;
    return BAIZE_OK;
}

BaizeStatus baize_world_has_settled(BaizeWorld *world, bool *settled, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(settled, error);
    if (!world->rest_monitor.is_on || world->rest_monitor.frame != world->info.frame) {
        TRY(monitor_frame(world, error));
    }
    bool calm = has_been_calm(world);
    uint32_t busy = 0;
    TRY(calm ? baize_world_count_busy(world, &busy, error) : BAIZE_OK);
    *settled = calm && busy == 0;
    return BAIZE_OK;
}
