/* Judging whether a world has come to rest. */
#include <stdlib.h>

#include "base/maths.h"
#include "sim/state/world.h"

/* s. A swing is still for a moment at each end, but not for this long. */
#define CALM_TIME 0.25

/* When it last takes hold, lets go, ends a path or starts a spring, in its scene's substeps. */
static double last_change(const Driver *driver)
{
    if (driver->life.end < HUGE_VAL) {
        return driver->life.end;
    }
    double last = driver->life.begin;
    for (int track = 0; track < TRACK_COUNT; ++track) {
        if (driver->course.tracks[track].count > 0) {
            const Piece *piece = &ARRAY_LAST(driver->course.tracks[track]);
            last = fmax(last, piece->start[0] + piece->start[1]);
        }
    }
    return last;
}

/* The calm counts only from the last change on: a cloth that has just been let go is still too. */
static bool has_been_calm(const BaizeWorld *world)
{
    const SceneClock *clocks = world->model.clocks.items;
    bool calm = true;
    for (size_t s = 0; s < world->model.clocks.count; ++s) {
        calm = calm &&
               (double)world->watch.calm_frames * clocks[s].substeps >=
                   ticks_of(CALM_TIME, clocks[s].rate) &&
               scene_now(world, (int)s) >=
                   ticks_of(fmax(clocks[s].seams_end, 0) + CALM_TIME, clocks[s].rate);
    }
    for (size_t h = 0; h < world->model.hulls.count; ++h) {
        const Cargo *cargo = &world->model.hulls.items[h].cargo;
        calm = calm && scene_now(world, cargo->carry.scene) - cargo->end >=
                           ticks_of(CALM_TIME, clocks[cargo->carry.scene].rate);
    }
    FOR_DRIVERS (driver, &world->rig) {
        calm = calm && scene_now(world, driver->scene) - last_change(driver) >=
                           ticks_of(CALM_TIME, clocks[driver->scene].rate);
    }
    return calm;
}

/* Notes where each cloth's particles are now, and whether all are near where they were. Those of a
 * cloth that can tear are taken by slot, since a scrap may have none of the vertices. */
static BaizeStatus follow_cloths(BaizeWorld *world, const double *slots, bool *still,
                                 BaizeError *error)
{
    const Model *model = &world->model;
    Watch *watch = &world->watch;
    size_t at = 0;
    for (size_t c = 0; c < model->plans.count; ++c) {
        const ClothPlan *plan = &model->plans.items[c];
        bool by_slot = slots != NULL && plan->torn != NULL;
        size_t first = by_slot ? (size_t)plan->ints.first_slot : cloth_first_vertex(model, c);
        size_t count = by_slot ? (size_t)plan->ints.slots : model->cloth_ends.items[c] - first;
        const double *now = (by_slot ? slots : world->vectors.items) + 3 * first;
        TRY(ARRAY_GROW(watch->positions, at < watch->positions.count ? 0 : 3 * count, error));
        double *before = watch->positions.items + at;
        double limit = model->clocks.items[plan->ints.scene].rest_move;
        for (size_t i = 0; *still && i < count; ++i) {
            *still = point_distance(now + 3 * i, before + 3 * i) < limit;
        }
        memcpy(before, now, 3 * count * sizeof *now);
        at += 3 * count;
    }
    return BAIZE_OK;
}

static BaizeStatus watch_frame(BaizeWorld *world, BaizeError *error)
{
    Watch *watch = &world->watch;
    bool still = watch->is_on && world->info.frame == watch->frame + 1;
    watch->is_on = false;
    TRY(world_read_into_vectors(world, error));
    Torn torn = {0};
    BaizeStatus status = world->model.can_tear ? torn_read(world, &torn, error) : BAIZE_OK;
    status = status == BAIZE_OK ? follow_cloths(world, torn.positions, &still, error) : status;
    free(torn.positions);
    free(torn.links);
    TRY(status);
    watch->is_on = true;
    watch->frame = world->info.frame;
    watch->calm_frames = still ? watch->calm_frames + 1 : 0;
    return BAIZE_OK;
}

BaizeStatus baize_world_has_settled(BaizeWorld *world, bool *settled, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(settled, error);
    if (!world->watch.is_on || world->watch.frame != world->info.frame) {
        TRY(watch_frame(world, error));
    }
    bool calm = has_been_calm(world);
    uint32_t busy = 0;
    TRY(calm ? baize_world_count_busy(world, &busy, error) : BAIZE_OK);
    *settled = calm && busy == 0;
    return BAIZE_OK;
}
