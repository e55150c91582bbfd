/* Plays each scene's cue shots when they are due, and logs when its balls have come to rest. */
#include "kernels/balls/cue.h"
#include "kernels/balls/events.h"

INLINE void play_shot(const Buffers *buffers, Work work, int scene, int number)
{
    SceneInts ints = buffers->scene_ints[scene];
    int index = buffers->shots[ints.first_shot + number].ball;
    GLOBAL Ball *ball = buffers->balls + index;
    EventDef def = {EVENT_SKIP, index, number, FIRST_ORDER, 0, 0};
    if (ball->motion != MOTION_POCKETED && buffers->ball_bodies[index].inverse_mass > 0) {
        def.kind = strike(buffers->cues + ints.first_shot + number,
                          buffers->scene_reals[scene].ticks, ball)
                       ? EVENT_MISCUE
                       : EVENT_STRIKE;
        def.speed = length3(splat3(ball->move));
        ball->calm = 0;
        buffers->ball_systems[scene].is_moving = 1;
        buffers->ball_systems[scene].was_moving = 1;
        buffers->ball_travel[scene] = ANY_TRAVEL;
    }
    log_event(buffers, work, scene, def);
}

INLINE bool is_due(Shot shot, int frame, Real tick, bool is_moving)
{
    return shot.frame < 0 ? !is_moving
                          : frame > shot.frame || (frame == shot.frame && tick >= (Real)shot.tick);
}

KERNEL(play_shots)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, chunk.count) {
        int scene = chunk.first + i;
        if (is_idle(buffers, work, scene)) {
            continue;
        }
        SceneInts ints = buffers->scene_ints[scene];
        GLOBAL BallSystemState *state = buffers->ball_systems + scene;
        while (state->shots_played < ints.shot_count &&
               is_due(buffers->shots[ints.first_shot + state->shots_played],
                      scene_frame(buffers, work, scene),
                      (Real)work.substep * buffers->scene_reals[scene].ticks,
                      state->is_moving != 0)) {
            play_shot(buffers, work, scene, state->shots_played++);
        }
        state->is_moving = 0;
    }
}

KERNEL(note_rest)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, chunk.count) {
        int scene = chunk.first + i;
        GLOBAL BallSystemState *state = buffers->ball_systems + scene;
        if (is_idle(buffers, work, scene)) {
            continue;
        }
        if (state->was_moving != 0 && state->is_moving == 0) {
            EventDef def = {EVENT_REST, -1, -1, LAST_ORDER, 1, 0};
            log_event(buffers, work, scene, def);
        }
        state->was_moving = state->is_moving;
    }
}
