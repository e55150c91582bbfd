#include "sim/systems/overload.h"

#include "backend/host_lanes.h"
#include "sim/state/snapshot.h"
#include "sim/systems/overload_warning.h"
#include "sim/systems/substeps.h"
#include "sim/systems/upload.h"

#include "kernels/math/fixed_point_sum.h"

/* The share of the particles that may be locked in zones, on average over a frame. */
#define MAX_LOCKED 0.03
/* From this share, contact takes more rounds, which cost less than substeps or zones. */
#define EXTRA_ITERATION_FRACTION 0.002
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
#define REDUCE_DELAY 0.1

/* Asks for other substeps: for this frame again, unless its start is from the middle of it. */
static void request_substeps(BaizeWorld *world, size_t scene, uint32_t substeps, bool *again)
{
    AdaptiveSubsteps *adaptive = &world->host_state.adaptive_substeps.items[scene];
    adaptive->wanted = substeps;
    if (substeps != adaptive->substeps && world->frame_start->substep == 0) {
        AdaptiveSubsteps *at_start = &world->frame_start->host_state.adaptive_substeps.items[scene];
        at_start->wanted = substeps;
        at_start->tolerated = adaptive->tolerated;
        at_start->extra_iteration_frames = adaptive->extra_iteration_frames;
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
    double depth = has_contact_substeps(world, scene)
                       ? (double)sum_read(load->contact.depths) / LOAD_UNITS /
                             scene_plan->particles / MAX_DEPTH
                       : 0;
    double overload = fmax(fmax(locked, depth), fmax(load->limit, load->ball));
    double tolerated = (double)adaptive->tolerated / LOAD_UNITS;
    bool is_over = overload > fmax(1, 2 * tolerated);
    FirstAttempt *first = &world->first_attempts.items[scene];
    *is_light = false;
    double pinch = (double)load->contact.pinch / LOAD_UNITS / MIN_PINCH;
    bool had_extra_iterations = adaptive->extra_iteration_frames > 0;
    adaptive->extra_iteration_frames =
        locked * MAX_LOCKED > EXTRA_ITERATION_FRACTION || pinch > 1 || depth > 1
            ? (uint32_t)ceil(2 * REDUCE_DELAY * scene_plan->fps)
            : adaptive->extra_iteration_frames - had_extra_iterations;
    TRY(had_extra_iterations != (adaptive->extra_iteration_frames > 0)
            ? upload_substeps(world, error)
            : BAIZE_OK);
    if (!has_contact_substeps(world, scene) && (is_over || pinch > 1 || jammed > 1)) {
        request_substeps(world, scene, scene_plan->firm_substeps, again);
    } else if (!has_contact_substeps(world, scene) && stuck > MAX_STUCK) {
        request_substeps(
            world, scene,
            (uint32_t)fmin(level_for_excess(world, scene, stuck), scene_plan->firm_substeps),
            again);
    } else if (load->softness > 1 && adaptive->substeps < finest) {
        request_substeps(world, scene, stiffer_level(model, scene, level, load->cloth), again);
    } else if (squeeze > 1 && adaptive->substeps < finest) {
        request_substeps(world, scene, level_for_excess(world, scene, squeeze), again);
    } else if (is_over && adaptive->substeps < finest) {
        *first = first->substeps > 0 ? *first : (FirstAttempt){adaptive->substeps, overload};
        request_substeps(world, scene, level_for_excess(world, scene, overload), again);
    } else if (is_over) {
        bool did_not_help = first->substeps > 0 && overload > first->overload / 2;
        adaptive->tolerated =
            (uint32_t)(fmin(did_not_help ? first->overload : overload, 6e4) * LOAD_UNITS);
        request_substeps(world, scene, did_not_help ? first->substeps : finest, again);
        *first = (FirstAttempt){0};
    } else {
        adaptive->tolerated = (uint32_t)(fmin(tolerated, overload) * LOAD_UNITS);
        *is_light = overload <= fmax(0.2, 1.25 * tolerated) && squeeze < 0.2 &&
                    load->softness_at_half < 0.7 &&
                    (pinch < 0.5 || adaptive->substeps > scene_plan->firm_substeps);
        if (adaptive->substeps > scene_plan->substeps) {
            adaptive->frames = *is_light ? adaptive->frames + 1 : 0;
            adaptive->wanted = adaptive->frames >= REDUCE_DELAY * scene_plan->fps
                                   ? level[1].substeps
                                   : adaptive->wanted;
        }
        *is_light = *is_light && stuck == 0 && jammed < 0.5;
        return overload_warn(world, scene, load,
                             stuck > MAX_STUCK || locked > 1 || load->contact.crushed > 0,
                             fmax(load->limit, load->overstretch) > 1, error);
    }
    return BAIZE_OK;
}
