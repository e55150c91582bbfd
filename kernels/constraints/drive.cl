/* Kinematic targets: sets the pins, colliders and balls that follow trajectories to their position
 * and velocity at the end of this substep, and gives each its next move. It is idempotent, so it
 * also runs for idle scenes, and once more after any change of trajectory.
 *
 * The next move is the velocity at the middle of the next substep. So a trajectory that jumps
 * teleports its target, and never flings what the target touches. */
#include "kernels/balls/ball.h"
#include "kernels/constraints/trajectory.h"

INLINE void drive_collider(GLOBAL Collider *collider, GLOBAL const AttachmentReals *reals,
                           Motion now, Motion soon)
{
    for (int k = 0; k < 3; ++k) {
        store3(collider->axes[k], 1, rotated(now.orientation, splat3(reals->axes[k])));
    }
    store3(collider->turn, 1, soon.spin);
    collider->is_driven = 1;
}

/* A jump invalidates the particles' clearances from the balls. It also wakes a still table. */
INLINE void note_jump(const Buffers *buffers, int scene, Point from, Point to)
{
    if (length_bound(offset_from(to, from)) > buffers->scene_reals[scene].ease ||
        buffers->scene_ints[scene].skips_still_balls != 0) {
        buffers->ball_travel[scene] = ANY_TRAVEL;
    }
}

/* `soon` is half a substep after `now`. */
INLINE void drive_target(const Buffers *buffers, Work work, AttachmentTask task, int index,
                         Motion now, Motion soon)
{
    GLOBAL KinematicTarget *target = buffers->kinematic_targets + index;
    Vec3 arm = flush_tiny3(rotated(now.orientation, splat3(target->arm)));
    Vec3 next_arm = flush_tiny3(rotated(soon.orientation, splat3(target->arm)));
    Vec3 move = add(now.move, cross3(now.spin, arm));
    Vec3 next = add(soon.move, cross3(soon.spin, next_arm));
    Point p =
        point_sum(point(splat3(target->anchor), add(splat3(target->anchor_low), arm)), now.at);
    store3(target->position, 1, p.high);
    store3(target->low, 1, p.low);
    store3(target->move, 1, next);
    store3(target->gain, 1, scale(sub(next, move), 2));

    int driven = buffers->target_indices[index];
    if (task.kind == ATTACH_PIN) {
        note_jump(buffers, task.scene, load_point(buffers, work, driven), p);
        store3(buffers->position + driven, work.stride, p.high);
        store3(buffers->low + driven, work.stride, p.low);
        store3(buffers->move + driven, work.stride, move);
        store3(buffers->next + driven, work.stride, next);
    } else if (task.kind == ATTACH_COLLIDER) {
        GLOBAL Collider *collider = buffers->colliders + driven;
        store3(collider->center, 1, p.high);
        store3(collider->center_low, 1, p.low);
        store3(collider->move, 1, next);
        drive_collider(collider, buffers->attachment_reals + work.task, now, soon);
    } else if (task.kind == ATTACH_BALL) {
        GLOBAL Ball *ball = buffers->balls + driven;
        note_jump(buffers, task.scene, ball_point(ball), p);
        store3(ball->position, 1, p.high);
        store3(ball->low, 1, p.low);
        store3(ball->move, 1, move);
        if (task.tracks.count[TRACK_ROTATION] > 0) {
            store3(ball->roll, 1, scale(now.spin, buffers->ball_bodies[driven].radius));
        }
    }
}

KERNEL(drive)
{
    AttachmentTask task = buffers->attachment_tasks[work.task];
    if (ITEM >= task.target_count) {
        return;
    }
    DoubleFloat time = ticks_done(buffers, work, task.scene);
    Real step = buffers->scene_reals[task.scene].ticks;
    Motion now = no_motion();
    Motion soon = now;
    for (int k = 0; k < 2; ++k) { /* One loop, so that motion_at is compiled only once. */
        now = soon;
        soon = motion_at(buffers->segments, task.tracks,
                         df_add(time, df_of((Real)k * REAL(0.5) * step)));
        soon.move = work.frame < 0 ? zero3() : scale(soon.move, step);
        soon.spin = work.frame < 0 ? zero3() : scale(soon.spin, step);
    }
    FOR_LANES (i, task.target_count) {
        drive_target(buffers, work, task, task.first_target + i, now, soon);
    }
}
