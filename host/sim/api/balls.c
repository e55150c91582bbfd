/* A caller's hand on the balls: pushing, striking and placing them. */
#include "model/balls/balls.h"
#include "model/balls/shots.h"
#include "scene/balls/shot.h"
#include "scene/limits.h"
#include "sim/state/world.h"

#include "kernels/balls/cue.h"

/* A ball, borrowed from the device. */
typedef struct Handled {
    Ball ball;
    uint32_t index;
    size_t scene;
    const ScenePlan *scene_plan;
    BallBody body;
    bool is_driven;
    void *data[3];
} Handled;

static const Mapping MAPPINGS[] = {{BUFFER_balls, ACCESS_CHANGE},
                                   {BUFFER_ball_travel, ACCESS_CHANGE},
                                   {BUFFER_ball_systems, ACCESS_CHANGE}};

static BaizeStatus take_ball(BaizeWorld *world, uint32_t index, Handled *handled, BaizeError *error)
{
    TRY(check_index("ball", index, world->info.ball_count, error));
    const Attachment *attachment = attachments_find(&world->host_state, BAIZE_DRIVEN_BALL, index);
    *handled = (Handled){.index = index,
                         .scene_plan = world->model.scene_plans.items,
                         .body = world->model.free_balls.items[index],
                         .is_driven = attachment != NULL && attachment->is_holding};
    for (; index >= handled->scene_plan->ball_end; ++handled->scene_plan) {
        ++handled->scene;
    }
    TRY(backend_map(world->backend, MAPPINGS, COUNT_OF(MAPPINGS), handled->data, error));
    handled->ball = world_ball(world, handled->data[0], index);
    return BAIZE_OK;
}

/* Keeps the changes unless `status` is a failure. */
static BaizeStatus put_back(BaizeWorld *world, Handled *handled, BaizeStatus status,
                            BaizeError *error)
{
    if (status == BAIZE_OK) {
        world_set_record(world, BUFFER_balls, handled->data[0], handled->index, &handled->ball);
        ((unsigned *)handled->data[1])[handled->scene] = ANY_TRAVEL;
        BallSystemState *state = (BallSystemState *)handled->data[2] + handled->scene;
        state->is_moving |= is_busy(&handled->ball);
        state->was_moving |= is_busy(&handled->ball);
    }
    return backend_unmap(world->backend, MAPPINGS, COUNT_OF(MAPPINGS), handled->data, status,
                         error);
}

/* The next substep will name its motion better. */
static void set_moving(Ball *ball)
{
    ball->calm = 0;
    ball->motion = ball->motion == MOTION_AIRBORNE || ball->motion == MOTION_POCKETED
                       ? ball->motion
                       : MOTION_SLIDING;
}

BaizeStatus baize_world_push_ball(BaizeWorld *world, uint32_t ball, const double impulse[3],
                                  const double offset[3], BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(impulse, error);
    TRY(scene_check_numbers(impulse, 3, RANGE_IMPULSE, "impulse", error));
    TRY(offset != NULL ? scene_check_numbers(offset, 3, RANGE_COORDINATE, "offset", error)
                       : BAIZE_OK);
    Handled handled;
    TRY(take_ball(world, ball, &handled, error));
    if (!handled.is_driven && handled.ball.is_parked == 0) {
        Vec3 change = scale(splat3(impulse), handled.body.inverse_mass *
                                                 world_substep_seconds(world, handled.scene));
        add_to(handled.ball.move, change);
        add_to(
            handled.ball.roll,
            roll_change(offset != NULL ? scale(splat3(offset), 1 / handled.body.radius) : zero3(),
                        change));
        set_moving(&handled.ball);
    }
    return put_back(world, &handled, BAIZE_OK, error);
}

static BaizeStatus refuse_if_driven(const Handled *handled, BaizeError *error)
{
    return handled->is_driven
               ? FAIL(error, BAIZE_INVALID_ARGUMENT, "ball %u is driven by a path", handled->index)
               : BAIZE_OK;
}

static BaizeStatus strike_handled(BaizeWorld *world, const BaizeShotDef *shot, Handled *handled,
                                  BaizeError *error)
{
    Ball *ball = &handled->ball;
    TRY(refuse_if_driven(handled, error));
    if (ball->motion == MOTION_POCKETED) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "ball %u is out of play; place it first",
                    handled->index);
    }
    double step = world_substep_seconds(world, handled->scene);
    Cue cue = cue_of(shot, 1 / handled->body.inverse_mass, step);
    bool slipped = strike(&cue, 1, ball);
    set_moving(ball);
    uint32_t first = handled->scene_plan->first_ball;
    Logged logged = {{slipped ? BAIZE_EVENT_MISCUE : BAIZE_EVENT_STRIKE,
                      (uint32_t)handled->scene,
                      (int32_t)(handled->index - first),
                      -1,
                      scene_now(world, (int)handled->scene) / handled->scene_plan->rate,
                      {ball->position[0], ball->position[1], ball->position[2]},
                      length_of(splat3(ball->move)) / step},
                     -1,
                     0,
                     world->log.callers.count};
    return world->model.keeps_events ? ARRAY_PUSH(world->log.callers, logged, error) : BAIZE_OK;
}

BaizeStatus baize_world_strike(BaizeWorld *world, const BaizeShotDef *def, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    TRY(def_adopt(&shot, def, "BaizeShotDef", error));
    TRY(shot_check(&shot, error));
    Handled handled;
    TRY(take_ball(world, shot.ball, &handled, error));
    return put_back(world, &handled, strike_handled(world, &shot, &handled, error), error);
}

BaizeStatus baize_world_place_ball(BaizeWorld *world, uint32_t ball, const double position[3],
                                   BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(position, error);
    TRY(scene_check_numbers(position, 3, RANGE_COORDINATE, "position", error));
    Handled handled;
    TRY(take_ball(world, ball, &handled, error));
    store3(handled.ball.move, 1, zero3());
    store3(handled.ball.roll, 1, zero3());
    ball_place(&handled.ball, position, handled.body.radius,
               handled.scene_plan->has_table ? &handled.scene_plan->table : NULL);
    return put_back(world, &handled, refuse_if_driven(&handled, error), error);
}

BaizeStatus baize_world_count_busy(BaizeWorld *world, uint32_t *count, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(count, error);
    const Mapping mappings[] = {{BUFFER_balls, ACCESS_READ}, {BUFFER_ball_systems, ACCESS_READ}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    *count = 0;
    const ScenePlan *scene_plans = world->model.scene_plans.items;
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        bool busy = ((const BallSystemState *)data[1])[s].shots_played < scene_plans[s].shot_count;
        for (size_t b = scene_plans[s].first_ball; b < scene_plans[s].ball_end && !busy; ++b) {
            Ball ball = world_ball(world, data[0], b);
            busy = is_busy(&ball);
        }
        *count += busy;
    }
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}
