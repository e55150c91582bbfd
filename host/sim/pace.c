/* Substeps that follow the load.
 *
 * A scene of rigid springs is given enough to hang by its own weight. While it bears less, it makes
 * fewer. A frame that then stretches too far is made again with all of them. */
#include "sim/world.h"

/* What a cloth's gauges should read, and the most that a frame with fewer substeps may end with. */
#define MEAN_AIM 0.007
#define MEAN_LIMIT 0.01
#define PEAK_AIM 0.1
#define PEAK_LIMIT 0.15
/* Each change sets the cloth bouncing. So they fall only after this many seconds, and to less than
 * this share. */
#define PATIENCE 0.25
#define WORTHWHILE 0.85

double pace_step(const BaizeWorld *world, size_t scene)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    uint32_t substeps = world->rig.paces.items[scene].substeps;
    return substeps == clock->substeps ? clock->step : 1 / (clock->fps * substeps);
}

BaizeStatus pace_upload(BaizeWorld *world, BaizeError *error)
{
    const Pace *paces = world->rig.paces.items;
    world->info.frame_substeps = 0;
    for (size_t s = 0; s < world->rig.paces.count; ++s) {
        world->info.frame_substeps = (uint32_t)fmax(world->info.frame_substeps, paces[s].substeps);
    }
    if (world->model.gauged.count == 0) {
        return BAIZE_OK;
    }
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_scene_ints, ACCESS_CHANGE, &data, error));
    for (size_t s = 0; s < world->rig.paces.count; ++s) {
        ((SceneInts *)data)[s].substeps = (int)paces[s].substeps;
    }
    return world->backend->ops->unmap(world->backend, BUFFER_scene_ints, data, error);
}

BaizeStatus pace_change(BaizeWorld *world, size_t scene, uint32_t substeps, BaizeError *error)
{
    Pace *pace = &world->rig.paces.items[scene];
    if (pace->substeps == substeps) {
        pace->wanted = substeps;
        return BAIZE_OK;
    }
    double factor = (double)pace->substeps / substeps;
    void *moves = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_move, ACCESS_CHANGE, &moves, error));
    for (size_t c = 0; c < world->model.plans.count; ++c) {
        ClothInts ints = world->model.plans.items[c].ints;
        for (int i = 0; ints.scene == (int)scene && i < ints.slots; ++i) {
            int slot = ints.first_slot + i;
            world_set_slot_vector(world, moves, slot,
                                  scale(world_slot_vector(world, moves, slot), factor));
        }
    }
    TRY(world->backend->ops->unmap(world->backend, BUFFER_move, moves, error));
    *pace = (Pace){.substeps = substeps, .wanted = substeps};
    return rig_upload(world, error);
}

/* Paths count time in all of the substeps, and the least allows only for the scene's hard pins. */
static bool needs_all(const BaizeWorld *world, size_t scene)
{
    const Model *model = &world->model;
    Spell frame = frame_spell(world, scene, world->info.frame);
    bool needs = world->hand.count > 0 || frame.begin <= model->clocks.items[scene].escapes_end;
    FOR_DRIVERS (driver, &world->rig) {
        bool is_unforeseen = driver->kind == BAIZE_DRIVEN_PIN && driver->is_holding &&
                             (!driver->is_scenes || is_soft(driver->pin.softness));
        needs = needs ||
                (driver->scene == (int)scene && (is_unforeseen || driver_is_busy(driver, frame)));
    }
    for (size_t h = 0; h < model->hulls.count; ++h) {
        const Hull *hull = &model->hulls.items[h];
        needs = needs || (hull->scene == (int)scene && frame.begin <= hull->cargo.end);
    }
    return needs;
}

BaizeStatus pace_begin_frame(BaizeWorld *world, BaizeError *error)
{
    for (size_t s = 0; world->model.gauged.count > 0 && s < world->model.clocks.count; ++s) {
        const SceneClock *clock = &world->model.clocks.items[s];
        if (clock->least_substeps < clock->substeps) {
            TRY(pace_change(
                world, s, needs_all(world, s) ? clock->substeps : world->rig.paces.items[s].wanted,
                error));
        }
    }
    return BAIZE_OK;
}

static BaizeStretch read_cloth(const BaizeWorld *world, const void *lengths, size_t index)
{
    BaizeStretch stretch = {0};
    for (size_t k = 0; k < GAUGES; ++k) {
        double strain = fabs(backend_real(world->backend, lengths, index * GAUGES + k) /
                                 world->model.gauged.items[index].rests[k] -
                             1);
        stretch.mean += strain / GAUGES;
        stretch.max = fmax(stretch.max, strain);
    }
    return stretch;
}

/* `stretch` is the worst of the scene's cloths. It falls as the square of the substeps. */
static void review_scene(BaizeWorld *world, size_t scene, BaizeStretch stretch, bool *again)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    Pace *pace = &world->rig.paces.items[scene];
    Pace *at_start = &snapshot_rig(world->start)->paces.items[scene];
    if ((stretch.mean > MEAN_LIMIT || stretch.max > PEAK_LIMIT) &&
        at_start->wanted < clock->substeps) {
        at_start->wanted = clock->substeps;
        *again = true;
        return;
    }
    double need = pace->substeps * sqrt(fmax(stretch.mean / MEAN_AIM, stretch.max / PEAK_AIM));
    uint32_t needed = (uint32_t)fmax(fmin(ceil(need), clock->substeps), clock->least_substeps);
    /* Cloth that sleeps stays as stretched as it was, and so says nothing. */
    if (sleep_count_scene(world, scene) > 0) {
        return;
    }
    pace->most_needed = needed > pace->most_needed ? needed : pace->most_needed;
    if (needed * WORTHWHILE > pace->substeps) {
        pace->wanted = needed;
    } else if (++pace->frames >= PATIENCE * clock->fps) {
        bool is_less = pace->most_needed < WORTHWHILE * pace->substeps;
        *pace = (Pace){.substeps = pace->substeps,
                       .wanted = is_less ? pace->most_needed : pace->substeps};
    }
}

BaizeStatus pace_review(BaizeWorld *world, bool *again, BaizeError *error)
{
    size_t count = world->model.gauged.count;
    if (count == 0) {
        return BAIZE_OK;
    }
    const Pass pass = {KERNEL_read_gauges, 0, (int)count * GAUGES / GAUGES_PER_TASK,
                       GPU_ITEMS,          0, 0};
    TRY(world_launch_apart(world, &pass, error));
    void *lengths = NULL;
    Backend *backend = world->backend;
    TRY(backend->ops->map(backend, BUFFER_gauge_lengths, ACCESS_READ, &lengths, error));
    const Gauged *gauged = world->model.gauged.items;
    BaizeStretch worst = {0};
    for (size_t i = 0; i < count; ++i) {
        BaizeStretch own = read_cloth(world, lengths, i);
        worst = (BaizeStretch){fmax(worst.mean, own.mean), fmax(worst.max, own.max)};
        if (i + 1 == count || gauged[i + 1].scene != gauged[i].scene) {
            review_scene(world, (size_t)gauged[i].scene, worst, again);
            worst = (BaizeStretch){0};
        }
    }
    return backend->ops->unmap(backend, BUFFER_gauge_lengths, lengths, error);
}
