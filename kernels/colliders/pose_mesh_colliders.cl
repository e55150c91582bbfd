/* Posing: sets the vertices of mesh colliders, and the pins that follow a collider, to their
 * positions at the end of this substep, with their last and next moves. It interpolates the point
 * cache, then applies the collider's transform. It runs after `drive`, and is idempotent too. */
#include "kernels/colliders/posing.h"
#include "kernels/colliders/shapes.h"
#include "kernels/math/records.h"

/* A time, as a linear blend of two cache frames. */
typedef struct FrameBlend {
    int from;
    int to;
    Lane fraction;
} FrameBlend;

INLINE FrameBlend frame_blend(GLOBAL const PoseClock *clock, int frames, DoubleFloat now)
{
    DoubleFloat u = df_mul(df_sub(now, df_at(clock->start)), df_at(clock->rate));
    FrameBlend at;
    at.from = (int)max_lane(vmin(vmax(u.high, splat(0)), splat((Real)(frames - 1))));
    /* The low part may put it just before a frame. */
    at.from -= at.from > 0 && any_lane((u.high - (Real)at.from) + u.low < 0) ? 1 : 0;
    at.to = at.from + 1 < frames ? at.from + 1 : at.from;
    at.fraction = flush_tiny(vmin(vmax((u.high - (Real)at.from) + u.low, splat(0)), splat(1)));
    return at;
}

/* The high part is the earlier frame's position, so that a difference keeps all of a small move. */
INLINE Point point_between(GLOBAL const Real *points, int stride, FrameBlend at)
{
    Vec3 from = load_triples(points + at.from * stride, counting_from(0)).v;
    return point(
        from, flush_tiny3(scale(
                  flush_tiny3(sub(load_triples(points + at.to * stride, counting_from(0)).v, from)),
                  at.fraction)));
}

INLINE Vec3 along_axes(GLOBAL const Collider *collider, Vec3 v)
{
    v = flush_tiny3(v);
    return flush_tiny3(add_scaled(
        add_scaled(scale(splat3(collider->axes[0]), v.x), splat3(collider->axes[1]), v.y),
        splat3(collider->axes[2]), v.z));
}

/* The move over a substep of a point at `arm` from the centre, which the cache moves by `change`.
 * `sign` is 1 for the coming substep, and -1 for the last. */
INLINE Vec3 posed_move(GLOBAL const Collider *collider, Vec3 arm, Vec3 change, Real sign)
{
    Vec3 ahead =
        add_scaled(change, flush_tiny3(cross3(splat3(collider->turn), arm)), splat(REAL(0.5)));
    return add(collider_move(collider, flush_tiny3(add_scaled(arm, ahead, splat(sign)))), change);
}

/* `times` are one substep ago, now, and one substep ahead. */
INLINE void pose_points(const Buffers *buffers, Work work, PoseTask task, int index,
                        const FrameBlend *times)
{
    GLOBAL const Collider *collider = buffers->colliders + task.collider;
    Point own[3];
    for (int k = 0; k < 3; ++k) {
        own[k] = point_between(buffers->posed_points + 3 * (task.first_point + index),
                               3 * task.frame_points, times[k]);
    }
    Point arm = point(along_axes(collider, own[1].high), along_axes(collider, own[1].low));
    Point p = point_sum(collider_center(collider), arm);
    int slot = buffers->posed_slots[task.first_slot] + index;
    int count = task.count - index;
    if (buffers->scene_ints[task.scene].ball_count > 0) {
        Point was = point(load3_first(buffers->position + slot, work.stride, count),
                          load3_first(buffers->low + slot, work.stride, count));
        store_first(buffers->clearance + slot,
                    flush_tiny(load_first(buffers->clearance + slot, count) -
                               length_bound(offset_from(p, was))),
                    count);
    }
    Vec3 moves[2];
    UNROLL
    for (int k = 0; k < 2; ++k) {
        moves[k] =
            posed_move(collider, add(arm.high, arm.low),
                       along_axes(collider, offset_from(own[k + 1], own[k])), (Real)(2 * k - 1));
    }
    store3_first(buffers->position + slot, work.stride, p.high, count);
    store3_first(buffers->low + slot, work.stride, p.low, count);
    store3_first(buffers->move + slot, work.stride, moves[0], count);
    store3_first(buffers->next + slot, work.stride, moves[1], count);
}

KERNEL(pose_mesh_colliders)
{
    PoseTask task = buffers->pose_tasks[work.task];
    if (ITEM >= task.count) {
        return;
    }
    DoubleFloat now = ticks_done(buffers, work, task.scene);
    Real step = work.frame < 0 ? 0 : buffers->scene_reals[task.scene].ticks;
    FrameBlend times[3];
    for (int k = 0; k < 3; ++k) {
        times[k] = frame_blend(buffers->pose_clocks + work.task, task.frames,
                               df_add(now, df_of((Real)(k - 1) * step)));
    }
    FOR_LANES (i, task.count) {
        pose_points(buffers, work, task, i, times);
    }
}
