/* Measures how deep cloth is pressed into cloth and hulls: in all, and by what is far heavier than
 * its particles. Round 0 is at a frame's end. Round 1 is within it, where a ball's blow may be over
 * by then. */
#include "kernels/contact/pair_distance.h"
#include "kernels/math/fixed_point_sum.h"

/* A couple counts from this share of its thickness. */
#define LEAST_SQUEEZE REAL(0.02)
#define LAYERS_UNDER_BALL 8

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes it
INLINE void note_deepest(GLOBAL unsigned *deepest, Lane depth)
{
    if (any_lane(depth > 0)) {
        ATOMIC_MAX(deepest, (unsigned)(int)(top_lane(depth) * LOAD_UNITS));
    }
}

INLINE Lane inverse_masses_at(const Buffers *buffers, Indices slots)
{
    Numbers numbers;
    for (int lane = 0; lane < LANES; ++lane) {
        numbers.at[lane] = buffers->inverse_mass[slots.at[lane]];
    }
    return load_private(numbers.at);
}

INLINE void measure_couples(const Buffers *buffers, Work work, int scene, Queue *queue)
{
    const Couples couples = dequeue(buffers, work, scene, queue);
    Vec3 points[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        points[k] = load_paired_records(buffers->traces + 4 * TRACE_PLACE, couples.slots[k]).v;
    }
    Span span = span_of(points[0], points[1], points[2], points[3], couples.is_edges);
    Lane distance = most(root(square(nearest_of(span).way)) - couples.rounding, spread(0));
    Lane depth = (couples.thickness - distance) * inverse(couples.full_thickness);
    depth = or_zero(couples.exists & (depth > LEAST_SQUEEZE), depth);
    if (!any_lane(depth > 0)) {
        return;
    }
    Numbers units;
    store_private(units.at, depth * LOAD_UNITS);
    SumBits sum = 0;
    for (int lane = 0; lane < LANES && work.round == 0; ++lane) {
        sum += (unsigned)(int)units.at[lane];
    }
    sum_add(buffers->quilt_flags[scene].depths, sum);
    /* The first two slots are on different sides. */
    Lane lighter = least(inverse_masses_at(buffers, couples.slots[0]),
                         inverse_masses_at(buffers, couples.slots[1]));
    note_deepest(&buffers->quilt_flags[scene].pinch, or_zero(lighter == 0, depth));
    Lane reach = fused(couples.full_thickness, spread(LAYERS_UNDER_BALL),
                       root(most(square(span.sides[0]), square(span.sides[1]))));
    SceneInts ints = buffers->scene_ints[scene];
    Lane deepest = spread(0);
    for (int ball = ints.first_ball; ball < ints.first_ball + ints.ball_count; ++ball) {
        BallBody body = buffers->ball_bodies[ball];
        Lane range = or_zero(spread(body.inverse_mass) > 0, reach + body.radius);
        Mask is_under =
            square(sub(points[0], spread3(buffers->balls[ball].position))) < range * range;
        deepest = most(deepest, or_zero(is_under, depth));
    }
    note_deepest(&buffers->quilt_flags[scene].squeeze, deepest);
}

/* A task is a run of patches. */
KERNEL(measure_squeeze)
{
    Chunk chunk = buffers->chunks[work.task];
    for (int p = chunk.first; p < chunk.first + chunk.count; ++p) {
        PatchList list = buffers->patch_lists[p];
        int scene = buffers->patches[p].scene;
        Queue queue;
        queue.count = 0;
        FOR_LANES (i,
                   work.round == 0 || buffers->scene_ints[scene].ball_count > 0 ? list.count : 0) {
            enqueue(&queue, list.first + i, list.count - i, spread(1) > 0);
            measure_couples(buffers, work, scene, &queue);
        }
    }
}
