#include "sim/systems/substeps_review.h"

#include <stdlib.h>

#include "backend/host_lanes.h"
#include "sim/state/snapshot.h"
#include "sim/systems/loads.h"
#include "sim/systems/overload.h"
#include "sim/systems/sleep.h"
#include "sim/systems/substeps.h"

#include "kernels/math/fixed_point_sum.h"

/* What a cloth's strain samples should read, and the most that a frame with fewer substeps may end
 * with. */
#define MEAN_TARGET 0.007
#define MEAN_LIMIT 0.01
#define PEAK_TARGET 0.1
#define PEAK_LIMIT 0.15
/* Each change sets the cloth bouncing. So they fall only after this many seconds, and to less than
 * this share. */
#define REDUCE_DELAY 0.25
#define HYSTERESIS 0.85

/* The share of a fabric's kinetic energy that may be jitter; as if it moved at least this fast, in
 * m/s. */
#define MAX_JITTER 0.03
#define SPEED_FLOOR 0.005
/* Jitter keeps a heap creeping. So below this speed the share falls as the energy does, to this. */
#define FAST_SPEED 0.12
#define MIN_JITTER 0.0003
/* Cloth on a body that is still animated will not come to rest, and counts as this fast. */
#define ANIMATED_SPEED 0.25
/* Seconds of that on its firm substeps, after which it takes all of them. */
#define JITTER_TIME 0.5
/* It goes down a level after this many seconds with room to spare, and only while it is brisk.
 * Cloth that has come to rest might start to tremble again. */
#define LEVEL_DELAY 0.08

static BaizeStretch sampled_stretch(const BaizeWorld *world, const void *lengths, size_t index)
{
    BaizeStretch stretch = {0};
    for (size_t k = 0; k < STRAIN_SAMPLES; ++k) {
        double strain = fabs(backend_real(world->backend, lengths, index * STRAIN_SAMPLES + k) /
                                 world->model.sampled_cloths.items[index].rests[k] -
                             1);
        stretch.mean += strain / STRAIN_SAMPLES;
        stretch.max = fmax(stretch.max, strain);
    }
    return stretch;
}

/* `stretch` is the worst of the scene's cloths. It falls as the square of the substeps. */
static void review_stretch(BaizeWorld *world, size_t scene, BaizeStretch stretch, bool *again)
{
    const ScenePlan *scene_plan = &world->model.scene_plans.items[scene];
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    AdaptiveSubsteps *at_start = &world->frame_start->host_state.adaptive_substeps.items[scene];
    if (adaptive->substeps > scene_plan->substeps) {
        return;
    }
    if ((stretch.mean > MEAN_LIMIT || stretch.max > PEAK_LIMIT) &&
        at_start->wanted < scene_plan->substeps) {
        at_start->wanted = scene_plan->substeps;
        *again = true;
        return;
    }
    double need =
        adaptive->substeps * sqrt(fmax(stretch.mean / MEAN_TARGET, stretch.max / PEAK_TARGET));
    uint32_t needed =
        (uint32_t)fmax(fmin(ceil(need), scene_plan->substeps), scene_plan->min_substeps);
    /* Cloth that sleeps stays as stretched as it was, and so says nothing. */
    if (sleep_count_scene(world, scene) > 0) {
        return;
    }
    adaptive->max_needed = needed > adaptive->max_needed ? needed : adaptive->max_needed;
    if (needed * HYSTERESIS > adaptive->substeps) {
        adaptive->wanted = needed;
    } else if (++adaptive->frames >= REDUCE_DELAY * scene_plan->fps) {
        bool is_less = adaptive->max_needed < HYSTERESIS * adaptive->substeps;
        adaptive->wanted = is_less ? adaptive->max_needed : adaptive->substeps;
        adaptive->frames = adaptive->max_needed = 0;
    }
}

static BaizeStatus review_strain_samples(BaizeWorld *world, bool *again, BaizeError *error)
{
    size_t count = world->model.sampled_cloths.count;
    if (count == 0) {
        return BAIZE_OK;
    }
    const Pass pass = {
        KERNEL_sample_strain, 0, (int)count * STRAIN_SAMPLES / SAMPLES_PER_TASK, GPU_ITEMS, 0, 0};
    TRY(world_launch_on_demand(world, &pass, error));
    void *lengths = NULL;
    Backend *backend = world->backend;
    TRY(backend->ops->map(backend, BUFFER_sample_lengths, ACCESS_READ, &lengths, error));
    const SampledCloth *sampled_cloths = world->model.sampled_cloths.items;
    BaizeStretch worst = {0};
    for (size_t i = 0; i < count; ++i) {
        BaizeStretch own = sampled_stretch(world, lengths, i);
        worst = (BaizeStretch){fmax(worst.mean, own.mean), fmax(worst.max, own.max)};
        if (i + 1 == count || sampled_cloths[i + 1].scene != sampled_cloths[i].scene) {
            review_stretch(world, (size_t)sampled_cloths[i].scene, worst, again);
            worst = (BaizeStretch){0};
        }
    }
    return backend->ops->unmap(backend, BUFFER_sample_lengths, lengths, error);
}

static bool is_animated(const BaizeWorld *world, size_t scene)
{
    bool is = false;
    for (size_t h = 0; h < world->model.mesh_colliders.count; ++h) {
        const MeshCollider *mesh = &world->model.mesh_colliders.items[h];
        is = is || (mesh->scene == (int)scene && scene_now(world, (int)scene) < mesh->posed.end);
    }
    return is;
}

static void review_jitter(BaizeWorld *world, size_t scene, ContactFlags flags, bool is_light)
{
    const Model *model = &world->model;
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    const StepLevel *level = level_for(model, scene, adaptive->substeps);
    double motion =
        fmax(sum_of(flags.motion), is_animated(world, scene) ? ANIMATED_SPEED * ANIMATED_SPEED : 0);
    double jitter = sum_of(flags.jitter) / (motion + SPEED_FLOOR * SPEED_FLOOR);
    bool is_fast = motion > FAST_SPEED * FAST_SPEED;
    double limit =
        is_fast ? MAX_JITTER : fmax(MAX_JITTER * motion / (FAST_SPEED * FAST_SPEED), MIN_JITTER);
    bool at_contact_count = has_contact_substeps(world, scene);
    if (!at_contact_count && jitter > limit) {
        adaptive->wanted = level[-1].substeps;
        adaptive->frames = 0;
    } else if (at_contact_count && !is_fast) {
        adaptive->frames += jitter > limit;
        adaptive->wanted = adaptive->frames >= JITTER_TIME * scene_plan->fps ? scene_plan->substeps
                                                                             : adaptive->wanted;
    } else if (!is_fast || jitter > limit / 2 || !is_light) {
        adaptive->frames = 0;
    } else if (++adaptive->frames >= LEVEL_DELAY * scene_plan->fps) {
        bool is_last = level + 1 == model->levels.items + scene_plan->level_end;
        adaptive->wanted = level[is_last ? 0 : 1].substeps;
        adaptive->frames = 0;
    }
}

static BaizeStatus review_loads(BaizeWorld *world, Load *loads, bool *again, BaizeError *error)
{
    TRY(loads_measure(world, loads, error));
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        const ScenePlan *scene_plan = &world->model.scene_plans.items[s];
        if (scene_plan->particles == 0 ||
            (world->info.frame == 0 && world->info.preroll_frames >= scene_plan->preroll)) {
            continue;
        }
        bool is_light = false;
        TRY(overload_review(world, s, &loads[s], &is_light, again, error));
        const AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[s];
        if (!scene_plan->samples_strain && scene_plan->min_substeps < scene_plan->substeps &&
            adaptive->substeps <= scene_plan->substeps && adaptive->wanted <= adaptive->substeps) {
            review_jitter(world, s, loads[s].contact, is_light);
        }
    }
    return BAIZE_OK;
}

BaizeStatus substeps_review(BaizeWorld *world, bool *again, BaizeError *error)
{
    if (world->frame_start == NULL) {
        return BAIZE_OK;
    }
    Load *loads = calloc(world->model.scene_plans.count, sizeof *loads);
    BaizeStatus status =
        loads != NULL ? review_loads(world, loads, again, error) : FAIL_MEMORY(error);
    free(loads);
    TRY(status);
    return world->info.frame > 0 ? review_strain_samples(world, again, error) : BAIZE_OK;
}
