/* Substeps that follow the load. A scene makes fewer than its ticks while it bears little, and a
 * frame that proves too much for them is made again with more: see overload.c.
 *
 * The load of rigid springs is how far they stretch. That of a fabric is how much of its motion is
 * jitter. */
#include <stdlib.h>

#include "backend/host_lanes.h"
#include "sim/state/world.h"

#include "kernels/math/fixed_point_sum.h"

/* What a cloth's gauges should read, and the most that a frame with fewer substeps may end with. */
#define MEAN_AIM 0.007
#define MEAN_LIMIT 0.01
#define PEAK_AIM 0.1
#define PEAK_LIMIT 0.15
/* Each change sets the cloth bouncing. So they fall only after this many seconds, and to less than
 * this share. */
#define PATIENCE 0.25
#define WORTHWHILE 0.85

/* The share of a fabric's kinetic energy that may be jitter; as if it moved at least this fast, in
 * m/s. */
#define MOST_JITTER 0.03
#define SLOWEST 0.005
/* Jitter keeps a heap creeping. So below this speed the share falls as the energy does, to this. */
#define BRISK 0.12
#define LEAST_JITTER 0.0003
/* Cloth on a body that is still animated will not come to rest, and counts as this fast. */
#define STIRRED 0.25
/* Seconds of that on its firm substeps, after which it takes all of them. */
#define TREMBLING 0.5
/* It goes down a level after this many seconds with room to spare, and only while it is brisk.
 * Cloth that has come to rest might start to tremble again. */
#define LEVEL_PATIENCE 0.08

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
static void review_stretch(BaizeWorld *world, size_t scene, BaizeStretch stretch, bool *again)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    Pace *pace = &world->rig.paces.items[scene];
    Pace *at_start = &snapshot_rig(world->start)->paces.items[scene];
    if (pace->substeps > clock->substeps) {
        return;
    }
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
        pace->wanted = is_less ? pace->most_needed : pace->substeps;
        pace->frames = pace->most_needed = 0;
    }
}

static BaizeStatus review_gauges(BaizeWorld *world, bool *again, BaizeError *error)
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
            review_stretch(world, (size_t)gauged[i].scene, worst, again);
            worst = (BaizeStretch){0};
        }
    }
    return backend->ops->unmap(backend, BUFFER_gauge_lengths, lengths, error);
}

static bool is_animated(const BaizeWorld *world, size_t scene)
{
    bool is = false;
    for (size_t h = 0; h < world->model.hulls.count; ++h) {
        const Hull *hull = &world->model.hulls.items[h];
        is = is || (hull->scene == (int)scene && scene_now(world, (int)scene) < hull->cargo.end);
    }
    return is;
}

static void review_jitter(BaizeWorld *world, size_t scene, QuiltFlags flags, bool is_light)
{
    const Model *model = &world->model;
    const SceneClock *clock = &model->clocks.items[scene];
    Pace *pace = &world->rig.paces.items[scene];
    const StepLevel *level = level_for(model, scene, pace->substeps);
    double motion = fmax(sum_of(flags.motion), is_animated(world, scene) ? STIRRED * STIRRED : 0);
    double jitter = sum_of(flags.jitter) / (motion + SLOWEST * SLOWEST);
    bool is_brisk = motion > BRISK * BRISK;
    double limit =
        is_brisk ? MOST_JITTER : fmax(MOST_JITTER * motion / (BRISK * BRISK), LEAST_JITTER);
    bool is_firm = pace_is_firm(world, scene);
    if (!is_firm && jitter > limit) {
        pace->wanted = level[-1].substeps;
        pace->frames = 0;
    } else if (is_firm && !is_brisk) {
        pace->frames += jitter > limit;
        pace->wanted = pace->frames >= TREMBLING * clock->fps ? clock->substeps : pace->wanted;
    } else if (!is_brisk || jitter > limit / 2 || !is_light) {
        pace->frames = 0;
    } else if (++pace->frames >= LEVEL_PATIENCE * clock->fps) {
        bool is_last = level + 1 == model->levels.items + clock->level_end;
        pace->wanted = level[is_last ? 0 : 1].substeps;
        pace->frames = 0;
    }
}

static BaizeStatus review_loads(BaizeWorld *world, Load *loads, bool *again, BaizeError *error)
{
    TRY(loads_measure(world, loads, error));
    for (size_t s = 0; s < world->model.clocks.count; ++s) {
        const SceneClock *clock = &world->model.clocks.items[s];
        if (clock->particles == 0 ||
            (world->info.frame == 0 && world->info.preroll_frames >= clock->preroll)) {
            continue;
        }
        bool is_light = false;
        TRY(overload_review(world, s, &loads[s], &is_light, again, error));
        const Pace *pace = &world->rig.paces.items[s];
        if (!clock->is_gauged && clock->least_substeps < clock->substeps &&
            pace->substeps <= clock->substeps && pace->wanted <= pace->substeps) {
            review_jitter(world, s, loads[s].contact, is_light);
        }
    }
    return BAIZE_OK;
}

BaizeStatus pace_review(BaizeWorld *world, bool *again, BaizeError *error)
{
    if (world->start == NULL) {
        return BAIZE_OK;
    }
    Load *loads = calloc(world->model.clocks.count, sizeof *loads);
    BaizeStatus status =
        loads != NULL ? review_loads(world, loads, again, error) : FAIL_MEMORY(error);
    free(loads);
    TRY(status);
    return world->info.frame > 0 ? review_gauges(world, again, error) : BAIZE_OK;
}
