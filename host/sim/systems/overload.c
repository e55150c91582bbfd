#include "sim/systems/overload.h"

#include "backend/host_lanes.h"
#include "sim/state/snapshot.h"
#include "sim/systems/substeps.h"
#include "sim/systems/upload.h"
#include "sim/systems/yielding.h"

#include "kernels/math/fixed_point_sum.h"

/* The share of the particles that may be locked in zones, on average over a frame. */
#define MAX_LOCKED 0.03
/* From this share, contact takes more rounds, which cost less than substeps or zones. */
#define CROWDED 0.002
/* Below the firm substeps, the number that may be stuck to a mesh or a pin, which drags them. */
#define MAX_STUCK 1
/* Likewise the stitches, for each particle, that a fold may hold open. A stitch pulls before the
 * filter and contact answers after it, and in long substeps the two would set the cloth spinning.
 */
#define MAX_JAMMED 0.002
/* The share of its thickness by which a ball may press a layer into the next. */
#define MAX_SQUEEZE 0.2
/* The same shares for all contact pairs, added up, for each particle. */
#define MAX_DEPTH 0.08
/* Where a collider on a path presses cloth by this share of its thickness, contact gets its firm
 * substeps and its most rounds. Cloth then pushes back with kilopascals, as real cloth does, and
 * can be gripped. */
#define MIN_PINCH 0.1
/* Seconds with room to spare, after which it goes down a level. */
#define PATIENCE 0.1

/* Asks for other substeps: for this frame again, unless its start is from the middle of it. */
static void ask_for(BaizeWorld *world, size_t scene, uint32_t substeps, bool *again)
{
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    adaptive->wanted = substeps;
    if (substeps != adaptive->substeps && world->start->substep == 0) {
        AdaptiveSubsteps *at_start = &world->start->host_state.adaptive_substeps.items[scene];
        at_start->wanted = substeps;
        at_start->tolerated = adaptive->tolerated;
        at_start->extra_round_frames = adaptive->extra_round_frames;
        *again = true;
    }
}

/* What contact and limits bear grows as the square of the substeps. */
static uint32_t level_for_excess(const BaizeWorld *world, size_t scene, double excess)
{
    double substeps =
        world->host_state.adaptive_substeps.items[scene].substeps * (excess > 3 ? 3 : 1.5);
    return level_for(&world->model, scene, (uint32_t)ceil(substeps))->substeps;
}

/* The first level above the scene's own at which a cloth stiffens further. */
static uint32_t stiffer_level(const Model *model, size_t scene, const StepLevel *level,
                              size_t cloth)
{
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    const LevelCloth *cloths = model->level_cloths.items + cloth - scene_plan->first_cloth;
    double span = cloths[level->first_cloth].fabric.stiffen_span;
    while (level > model->levels.items + scene_plan->first_level) {
        --level;
        if (cloths[level->first_cloth].fabric.stiffen_span > span + MAX_EXCESS / 2) {
            break;
        }
    }
    return level->substeps;
}

BaizeStatus overload_review(BaizeWorld *world, size_t scene, const Load *load, bool *is_light,
                            bool *again, BaizeError *error)
{
    const Model *model = &world->model;
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    const StepLevel *level = level_for(model, scene, adaptive->substeps);
    uint32_t finest = model->levels.items[scene_plan->first_level].substeps;
    double stuck = (double)load->contact.stuck / adaptive->substeps;
    double locked = (double)load->contact.member_substeps / adaptive->substeps /
                    scene_plan->particles / MAX_LOCKED;
    double jammed =
        (double)load->contact.jammed / adaptive->substeps / scene_plan->particles / MAX_JAMMED;
    double squeeze = (double)load->contact.squeeze / LOAD_UNITS / MAX_SQUEEZE;
    double depth = substeps_is_firm(world, scene)
                       ? (double)sum_read(load->contact.depths) / LOAD_UNITS /
                             scene_plan->particles / MAX_DEPTH
                       : 0;
    double overload = fmax(fmax(locked, depth), fmax(load->limit, load->ball));
    double tolerated = (double)adaptive->tolerated / LOAD_UNITS;
    bool is_over = overload > fmax(1, 2 * tolerated);
    FirstTry *trial = &world->trials.items[scene];
    *is_light = false;
    double pinch = (double)load->contact.pinch / LOAD_UNITS / MIN_PINCH;
    bool had_extra_rounds = adaptive->extra_round_frames > 0;
    adaptive->extra_round_frames = locked * MAX_LOCKED > CROWDED || pinch > 1 || depth > 1
                                       ? (uint32_t)ceil(2 * PATIENCE * scene_plan->fps)
                                       : adaptive->extra_round_frames - had_extra_rounds;
    TRY(had_extra_rounds != (adaptive->extra_round_frames > 0) ? upload_substeps(world, error)
                                                               : BAIZE_OK);
    if (!substeps_is_firm(world, scene) && (is_over || pinch > 1 || jammed > 1)) {
        ask_for(world, scene, scene_plan->firm_substeps, again);
    } else if (!substeps_is_firm(world, scene) && stuck > MAX_STUCK) {
        ask_for(world, scene,
                (uint32_t)fmin(level_for_excess(world, scene, stuck), scene_plan->firm_substeps),
                again);
    } else if (load->softness > 1 && adaptive->substeps < finest) {
        ask_for(world, scene, stiffer_level(model, scene, level, load->cloth), again);
    } else if (squeeze > 1 && adaptive->substeps < finest) {
        ask_for(world, scene, level_for_excess(world, scene, squeeze), again);
    } else if (is_over && adaptive->substeps < finest) {
        *trial = trial->substeps > 0 ? *trial : (FirstTry){adaptive->substeps, overload};
        ask_for(world, scene, level_for_excess(world, scene, overload), again);
    } else if (is_over) {
        bool is_in_vain = trial->substeps > 0 && overload > trial->overload / 2;
        adaptive->tolerated =
            (uint32_t)(fmin(is_in_vain ? trial->overload : overload, 6e4) * LOAD_UNITS);
        ask_for(world, scene, is_in_vain ? trial->substeps : finest, again);
        *trial = (FirstTry){0};
    } else {
        adaptive->tolerated = (uint32_t)(fmin(tolerated, overload) * LOAD_UNITS);
        *is_light = overload <= fmax(0.2, 1.25 * tolerated) && squeeze < 0.2 &&
                    load->with_half < 0.7 &&
                    (pinch < 0.5 || adaptive->substeps > scene_plan->firm_substeps);
        if (adaptive->substeps > scene_plan->substeps) {
            adaptive->frames = *is_light ? adaptive->frames + 1 : 0;
            adaptive->wanted = adaptive->frames >= PATIENCE * scene_plan->fps ? level[1].substeps
                                                                              : adaptive->wanted;
        }
        *is_light = *is_light && stuck == 0 && jammed < 0.5;
        return yielding_note(world, scene, load,
                             stuck > MAX_STUCK || locked > 1 || load->contact.crushed > 0,
                             fmax(load->limit, load->overstretch) > 1, error);
    }
    return BAIZE_OK;
}
