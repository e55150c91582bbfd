/* Double-float time and position sums, for trajectories and point caches. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/double_float.h"

/* The time in ticks at the end of this substep. It can exceed a float's precision, so it is built
 * from exact parts. In a preroll, time stays at 0. */
INLINE DoubleFloat ticks_done(const Buffers *buffers, Work work, int scene)
{
    if (work.frame < 0) {
        return df_of(0);
    }
    Real ticks = (Real)buffers->scene_ints[scene].ticks;
    int frames = scene_frame(buffers, work, scene);
    DoubleFloat frame = df(splat((Real)(frames & ~0xFFF)), splat((Real)(frames & 0xFFF)));
    Real done = work.substep + 1 < buffers->scene_ints[scene].substeps
                    ? (Real)(work.substep + 1) * buffers->scene_reals[scene].ticks
                    : ticks;
    return df_add(df_mul(frame, df_of(ticks)), df_of(done));
}

/* a + b, by two-sum. */
INLINE Point point_sum(Point a, Point b)
{
    Vec3 high = add(a.high, b.high);
    Vec3 of_b = sub(high, a.high);
    Vec3 lost = add(sub(a.high, sub(high, of_b)), sub(b.high, of_b));
    return advance(point(high, lost), add(a.low, b.low));
}
