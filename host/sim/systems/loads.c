#include "sim/systems/loads.h"

#include "backend/host_lanes.h"
#include "model/cloth/fabric/stiffening.h"
#include "sim/systems/substeps.h"

#include "kernels/math/fixed_point_sum.h"

/* A heavy ball's blow lasts for more substeps than these. */
#define SQUEEZE_INTERVAL 32
/* The share of its radius by which a substep may press cloth into a ball. Beyond it, contact gains
 * energy, and from about 2 the ball gets through. */
#define MAX_BALL_LOAD 0.12
/* As MAX_EXCESS, but beyond all their stiffening, at which real yarns would have parted. */
#define BREAKING_EXCESS 0.1

/* In one scene, or with -1 in any. */
static bool has_driven_collider(const BaizeWorld *world, int scene)
{
    bool has = false;
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        has = has || (attachment->kind == BAIZE_DRIVEN_COLLIDER &&
                      (scene < 0 || attachment->scene == scene));
    }
    return has;
}

static BaizeStatus measure_squeeze(BaizeWorld *world, int round, BaizeError *error)
{
    Pass pass = *world_pass(world, KERNEL_find_pairs);
    pass.kernel = KERNEL_measure_squeeze;
    pass.round = round;
    return world_launch_on_demand(world, &pass, error);
}

BaizeStatus loads_sample(BaizeWorld *world, BaizeError *error)
{
    return world->info.substep % SQUEEZE_INTERVAL == 0 && world->info.ball_count > 0 &&
                   world->model.patch_count > 0
               ? measure_squeeze(world, 1, error)
               : BAIZE_OK;
}

static BaizeStatus measure_contact(BaizeWorld *world, Load *loads, BaizeError *error)
{
    Pass jitter = *world_pass(world, KERNEL_apply_impulses);
    jitter.kernel = KERNEL_measure_jitter;
    TRY(world_launch_on_demand(world, &jitter, error));
    bool is_wanted = world->info.ball_count > 0 || has_driven_collider(world, -1);
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        is_wanted = is_wanted || has_contact_substeps(world, s);
    }
    TRY(is_wanted ? measure_squeeze(world, 0, error) : BAIZE_OK);
    void *flags = NULL;
    Backend *backend = world->backend;
    TRY(backend->ops->map(backend, BUFFER_contact_flags, ACCESS_READ, &flags, error));
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        loads[s].contact = ((const ContactFlags *)flags)[s];
        loads[s].contact.pinch = has_driven_collider(world, (int)s) ? loads[s].contact.pinch : 0;
    }
    return backend->ops->unmap(backend, BUFFER_contact_flags, flags, error);
}

static void add_strain(const BaizeWorld *world, size_t cloth, ClothStrain strain, Load *load)
{
    const Model *model = &world->model;
    const ClothPlan *plan = &model->cloth_plans.items[cloth];
    size_t scene = (size_t)plan->ints.scene;
    double worst = fmax(load->limit, fmax(load->softness, load->overstretch));
    if (plan->strain.slack > 0) {
        double passed = (double)strain.peak / LOAD_UNITS - plan->strain.limit;
        load->limit = fmax(load->limit, passed / plan->strain.slack);
    }
    if (plan->strain.area > 0) {
        double excess[2];
        for (int k = 0; k < 2; ++k) {
            excess[k] =
                sqrt(fabs(sum_of(strain.excess[k])) / AREA_WEIGHT / plan->strain.area) / MAX_EXCESS;
        }
        const StepLevel *level =
            level_for(model, scene, world->host_state.adaptive_substeps.items[scene].substeps);
        size_t place = level->first_cloth + cloth - model->scene_plans.items[scene].first_cloth;
        bool is_whole = model->level_cloths.items[place].fabric.stiffen_span >= WHOLE_STIFFENING;
        double *measure = is_whole ? &load->overstretch : &load->softness;
        *measure = fmax(*measure, is_whole ? excess[0] * MAX_EXCESS / BREAKING_EXCESS : excess[0]);
        const LevelCloth *next = &model->level_cloths.items[place];
        next += level + 1 < model->levels.items + model->scene_plans.items[scene].level_end
                    ? level[1].first_cloth - level->first_cloth
                    : 0;
        load->softness_at_half = fmax(load->softness_at_half,
                                      next->fabric.stiffen_span < WHOLE_STIFFENING ? excess[1] : 0);
    }
    load->cloth =
        fmax(load->limit, fmax(load->softness, load->overstretch)) > worst ? cloth : load->cloth;
}

static BaizeStatus measure_strain(BaizeWorld *world, Load *loads, BaizeError *error)
{
    const Model *model = &world->model;
    TRY(world_clear(world, BUFFER_cloth_strains, model->cloth_plans.count, error));
    for (size_t p = 0; p < model->passes.count; ++p) {
        const Pass *pass = &model->passes.items[p];
        TRY(pass->kernel == KERNEL_measure_edges || pass->kernel == KERNEL_measure_yarns
                ? world_launch_on_demand(world, pass, error)
                : BAIZE_OK);
    }
    void *strains = NULL;
    Backend *backend = world->backend;
    TRY(backend->ops->map(backend, BUFFER_cloth_strains, ACCESS_READ, &strains, error));
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        add_strain(world, c, ((const ClothStrain *)strains)[c],
                   &loads[model->cloth_plans.items[c].ints.scene]);
    }
    return backend->ops->unmap(backend, BUFFER_cloth_strains, strains, error);
}

static BaizeStatus measure_balls(BaizeWorld *world, Load *loads, BaizeError *error)
{
    const Model *model = &world->model;
    void *sums = NULL;
    Backend *backend = world->backend;
    TRY(backend->ops->map(backend, BUFFER_ball_sums, ACCESS_READ, &sums, error));
    for (size_t s = 0; s < model->scene_plans.count; ++s) {
        const ScenePlan *scene_plan = &model->scene_plans.items[s];
        for (size_t b = scene_plan->first_ball; b < scene_plan->ball_end; ++b) {
            double depth = ldexp(((const BallSums *)sums)[b].load, -32);
            loads[s].ball =
                fmax(loads[s].ball, depth / model->free_balls.items[b].radius / MAX_BALL_LOAD);
        }
    }
    return backend->ops->unmap(backend, BUFFER_ball_sums, sums, error);
}

BaizeStatus loads_measure(BaizeWorld *world, Load *loads, BaizeError *error)
{
    TRY(world->info.ball_count > 0 && world->model.cloth_plans.count > 0
            ? measure_balls(world, loads, error)
            : BAIZE_OK);
    TRY(world->model.patch_count > 0 ? measure_contact(world, loads, error) : BAIZE_OK);
    return world->backend->is_unused[BUFFER_cloth_strains] ? BAIZE_OK
                                                           : measure_strain(world, loads, error);
}
