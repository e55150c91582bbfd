/* Puts what paths drive where they are at the end of this substep, with their velocity there, and
 * gives each its move for the next. Running it twice changes nothing, so it runs for
 * idle scenes too, and once more after any change of path.
 *
 * That move is the velocity in the middle of the next substep. So a path that jumps takes its thing
 * along at once, but never flings what it touches. */
#include "kernels/balls/ball.h"
#include "kernels/constraints/trajectory.h"

INLINE void drive_collider(GLOBAL Collider *collider, GLOBAL const GripReals *reals, Motion now,
                           Motion soon)
{
    for (int k = 0; k < 3; ++k) {
        store3(collider->axes[k], 1, rotated(now.orientation, spread3(reals->axes[k])));
    }
    store3(collider->turn, 1, soon.spin);
    collider->is_driven = 1;
}

/* After a jump, cloth cannot tell how far it is from the balls. A table may have gone still. */
INLINE void note_leap(const Buffers *buffers, int scene, Point from, Point to)
{
    if (length_bound(offset_from(to, from)) > buffers->scene_reals[scene].ease ||
        buffers->scene_ints[scene].is_plain_table != 0) {
        buffers->ball_travel[scene] = ANY_TRAVEL;
    }
}

/* `motions` are those of now, and of half a substep later. */
INLINE void drive_hold(const Buffers *buffers, Work work, Grip grip, int index,
                       const Motion *motions)
{
    GLOBAL Hold *hold = buffers->holds + index;
    Vec3 arms[2];
    Vec3 moves[2];
    for (int k = 0; k < 2; ++k) {
        arms[k] = settle3(rotated(motions[k].orientation, spread3(hold->arm)));
        moves[k] = add(motions[k].move, cross3(motions[k].spin, arms[k]));
    }
    Point p = point_sum(point(spread3(hold->anchor), add(spread3(hold->anchor_low), arms[0])),
                        motions[0].at);
    store3(hold->position, 1, p.high);
    store3(hold->low, 1, p.low);
    store3(hold->move, 1, moves[1]);
    store3(hold->gain, 1, scale(sub(moves[1], moves[0]), 2));

    int target = buffers->hold_targets[index];
    if (grip.kind == GRIP_PIN) {
        note_leap(buffers, grip.scene, load_point(buffers, work, target), p);
        store3(buffers->position + target, work.stride, p.high);
        store3(buffers->low + target, work.stride, p.low);
        store3(buffers->move + target, work.stride, moves[0]);
        store3(buffers->next + target, work.stride, moves[1]);
    } else if (grip.kind == GRIP_COLLIDER) {
        GLOBAL Collider *collider = buffers->colliders + target;
        store3(collider->center, 1, p.high);
        store3(collider->center_low, 1, p.low);
        store3(collider->move, 1, moves[1]);
        drive_collider(collider, buffers->grip_reals + work.task, motions[0], motions[1]);
    } else if (grip.kind == GRIP_BALL) {
        GLOBAL Ball *ball = buffers->balls + target;
        note_leap(buffers, grip.scene, ball_point(ball), p);
        store3(ball->position, 1, p.high);
        store3(ball->low, 1, p.low);
        store3(ball->move, 1, moves[0]);
        if (grip.tracks.count[TRACK_ROTATION] > 0) {
            store3(ball->roll, 1, scale(motions[0].spin, buffers->ball_bodies[target].radius));
        }
    }
}

KERNEL(drive)
{
    Grip grip = buffers->grips[work.task];
    if (ITEM >= grip.hold_count) {
        return;
    }
    Wide now = ticks_done(buffers, work, grip.scene);
    Real step = buffers->scene_reals[grip.scene].ticks;
    Motion motions[2];
    for (int k = 0; k < 2; ++k) {
        motions[k] = motion_at(buffers->pieces, grip.tracks,
                               wide_add(now, wide_of((Real)k * REAL(0.5) * step)));
        motions[k].move = work.frame < 0 ? zero3() : scale(motions[k].move, step);
        motions[k].spin = work.frame < 0 ? zero3() : scale(motions[k].spin, step);
    }
    FOR_LANES (i, grip.hold_count) {
        drive_hold(buffers, work, grip, grip.first_hold + i, motions);
    }
}
