/* Pushing, striking and placing balls between frames. */
#include "model/balls/balls.h"
#include "model/balls/shots.h"
#include "scene/balls/shot.h"
#include "scene/limits.h"
#include "sim/state/world.h"

#include "kernels/balls/cue.h"

/* A host copy of a ball, between begin_edit and end_edit. */
typedef struct BallEdit {
    Ball ball;
    uint32_t index;
    size_t scene;
    const ScenePlan *plan;
    BallBody body;
    bool is_driven;
    MappedBuffers mapped;
} BallEdit;

static BaizeStatus begin_edit(BaizeWorld *world, uint32_t index, BallEdit *edit, BaizeError *error)
{
    TRY(check_index("ball", index, world->info.ball_count, error));
    const Attachment *attachment = attachments_find(&world->host_state, BAIZE_DRIVEN_BALL, index);
    edit->index = index;
    edit->scene = (size_t)body_scene(&world->model, BAIZE_DRIVEN_BALL, index);
    edit->plan = world_scene(world, edit->scene);
    edit->body = world->model.dynamic_balls.items[index];
    edit->is_driven = attachment != NULL && attachment->is_attached;
    TRY(MAP_BUFFERS(world->backend, &edit->mapped, error, WRITING(balls), WRITING(ball_travel),
                    WRITING(ball_systems)));
    edit->ball = world_ball(world, edit->mapped.balls, index);
    return BAIZE_OK;
}

/* Writes the ball back, unless `status` is a failure. */
static BaizeStatus end_edit(BallEdit *edit, BaizeStatus status, BaizeError *error)
{
    if (status == BAIZE_OK) {
        mapped_set_record(&edit->mapped, BUFFER_balls, edit->index, &edit->ball);
        edit->mapped.ball_travel[edit->scene] = ANY_TRAVEL;
        BallSystemState *state = &edit->mapped.ball_systems[edit->scene];
        state->is_moving |= is_busy(&edit->ball);
        state->was_moving |= is_busy(&edit->ball);
    }
    return backend_unmap(&edit->mapped, status, error);
}

/* Wakes a ball. The next substep classifies its motion properly. */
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
    BallEdit edit;
    TRY(begin_edit(world, ball, &edit, error));
    if (!edit.is_driven && edit.ball.is_parked == 0) {
        Vec3 change = scale(splat3(impulse),
                            edit.body.inverse_mass * world_substep_seconds(world, edit.scene));
        add_to(edit.ball.move, change);
        add_to(edit.ball.roll,
               roll_change(offset != NULL ? scale(splat3(offset), 1 / edit.body.radius) : zero3(),
                           change));
        set_moving(&edit.ball);
    }
    return end_edit(&edit, BAIZE_OK, error);
}

static BaizeStatus refuse_if_driven(const BallEdit *edit, BaizeError *error)
{
    return edit->is_driven
               ? FAIL(error, BAIZE_INVALID_ARGUMENT, "ball %u is driven by a path", edit->index)
               : BAIZE_OK;
}

static BaizeStatus apply_strike(BaizeWorld *world, const BaizeShotDef *shot, BallEdit *edit,
                                BaizeError *error)
{
    Ball *ball = &edit->ball;
    TRY(refuse_if_driven(edit, error));
    if (ball->motion == MOTION_POCKETED) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "ball %u is out of play; place it first",
                    edit->index);
    }
    double step = world_substep_seconds(world, edit->scene);
    Cue cue = cue_of(shot, 1 / edit->body.inverse_mass, step);
    bool slipped = strike(&cue, 1, ball);
    set_moving(ball);
    uint32_t first = edit->plan->first_ball;
    LoggedEvent logged = {{slipped ? BAIZE_EVENT_MISCUE : BAIZE_EVENT_STRIKE,
                           (uint32_t)edit->scene,
                           (int32_t)(edit->index - first),
                           -1,
                           scene_now(world, (int)edit->scene) / edit->plan->rate,
                           {ball->position[0], ball->position[1], ball->position[2]},
                           length_of(splat3(ball->move)) / step},
                          -1,
                          0,
                          world->log.pending.count};
    return world->model.keeps_events ? ARRAY_PUSH(world->log.pending, logged, error) : BAIZE_OK;
}

BaizeStatus baize_world_strike(BaizeWorld *world, const BaizeShotDef *def, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    TRY(def_adopt(&shot, def, "BaizeShotDef", error));
    TRY(shot_check(&shot, error));
    BallEdit edit;
    TRY(begin_edit(world, shot.ball, &edit, error));
    return end_edit(&edit, apply_strike(world, &shot, &edit, error), error);
}

BaizeStatus baize_world_place_ball(BaizeWorld *world, uint32_t ball, const double position[3],
                                   BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(position, error);
    TRY(scene_check_numbers(position, 3, RANGE_COORDINATE, "position", error));
    BallEdit edit;
    TRY(begin_edit(world, ball, &edit, error));
    store3(edit.ball.move, 1, zero3());
    store3(edit.ball.roll, 1, zero3());
    ball_place(&edit.ball, position, edit.body.radius,
               edit.plan->has_table ? &edit.plan->table : NULL);
    return end_edit(&edit, refuse_if_driven(&edit, error), error);
}

BaizeStatus baize_world_count_busy(BaizeWorld *world, uint32_t *count, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(count, error);
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(balls), READING(ball_systems)));
    *count = 0;
    const ScenePlan *plans = world->model.scene_plans.items;
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        bool busy = mapped.ball_systems[s].shots_played < plans[s].shot_count;
        for (size_t b = plans[s].first_ball; b < plans[s].ball_end && !busy; ++b) {
            Ball ball = world_ball(world, mapped.balls, b);
            busy = is_busy(&ball);
        }
        *count += busy;
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}
