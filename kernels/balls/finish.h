/* The end of a ball's substep, once its impacts are resolved. */
#pragma once

#include "kernels/balls/impact.h"

#define LINER_DEPTH REAL(0.06) /* m */

INLINE void classify_motion(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Vec3 move = splat3(ball->move);
    Vec3 roll = splat3(ball->roll);
    Real still = sys->reals->still;
    if (ball->pocket != IN_PLAY && ball->pocket != NOT_IN_PLAY) {
        ball->motion = MOTION_POCKETED;
    } else if (sys->buffers->ball_work[i].is_on_bed != 0) {
        ball->motion = (Real)bed_motion(move, roll, is_table_only(sys, i) ? 0 : still);
    } else if (ball->motion != MOTION_AIRBORNE && length_bound(move) < still) {
        ball->motion = length_bound(roll) > 2 * still ? MOTION_SPINNING : MOTION_REST;
    }
    /* On a plain table, rest is exact, and only another ball can end it. */
    bool is_exact = is_table_only(sys, i) && sys->buffers->ball_work[i].is_on_bed != 0;
    bool is_slow = is_exact ? ball->motion == MOTION_REST
                            : length_bound(move) < still && length_bound(roll) < 2 * still;
    ball->calm = !is_slow ? 0 : is_exact ? 1 : vmin(ball->calm + sys->reals->calm_rate, 1);
}

/* A ball enters play over the bed, and leaves play where it comes down elsewhere. In an open
 * pocket, the liner keeps it over the hole. */
INLINE void update_pocket(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Real radius = sys->buffers->ball_bodies[i].radius;
    Vec3 p = splat3(ball->position);
    bool is_over = is_over_bed(sys->table, p);
    int pocket = (int)ball->pocket - 1;
    if (ball->pocket == NOT_IN_PLAY && is_over && p.y >= radius) {
        ball->pocket = IN_PLAY;
    } else if (is_on_table(sys, i) && !is_over && p.y < radius + sys->table->nose_height) {
        leave_play(sys, i, POCKETS);
    } else if (pocket >= 0 && pocket < POCKETS && p.y > -LINER_DEPTH) {
        Surface wall = sphere_surface(level(sub(p, on_bed(sys->table->pockets[pocket]))),
                                      sys->table->pocket_radii[pocket], zero3());
        if (wall.gap > 0 && wall.gap < radius) {
            shift_ball(sys, i, scale(wall.normal, -wall.gap));
            add_to(ball->move, scale(wall.normal, -vmax(dot3(splat3(ball->move), wall.normal), 0)));
        }
    }
}

/* Returns a bound on both the step that it made and its next; 0 only if it is completely still. */
INLINE Real finish_ball(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    Real radius = sys->buffers->ball_bodies[i].radius;
    if (work->is_still == 0) {
        Real time = vmin(work->impact_time, 1);
        apply_motion(sys, i, motion_to(sys, i, time), time);
    }
    Vec3 back = work->slack > 0 ? sweep_correction(sys->buffers, i, work->slack) : zero3();
    if (length_bound(back) > 0) {
        shift_ball(sys, i, back);
    }
    Vec3 turned = splat3(work->turned);
    if (length_bound(turned) > 0) {
        turn_ball(ball, scale(turned, inverse(radius)));
    }
    if (sys->ints.table >= 0) {
        update_pocket(sys, i);
    }
    classify_motion(sys, i);
    if (sys->work.substep == sys->ints.substeps - 1 && has_diverged(ball_point(ball))) {
        ATOMIC_ADD(sys->buffers->not_finite + sys->scene, 1U);
    }
    Vec3 next = add(splat3(ball->move),
                    ball->is_parked + work->is_on_bed == 0 ? splat3(sys->reals->gravity) : zero3());
    return vmax(work->travelled, length_bound(next)) + (work->is_still == 0 ? REAL(1e-9) : 0);
}
