/* Measures contact penetration, to detect an overload: in total, under balls, and against pins and
 * mesh colliders. Round 0 is at a frame's end. Round 1 is in mid-frame, since a ball's impact may
 * be over by the end. */
#include "kernels/contact/pair_distance.h"
#include "kernels/math/fixed_point_sum.h"

/* Depths under this fraction of the thickness are ignored. */
#define MIN_SQUEEZE REAL(0.02)
#define LAYERS_UNDER_BALL 8

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes it
INLINE void keep_deepest(GLOBAL unsigned *deepest, Lane depth)
{
    if (any_lane(depth > 0)) {
        ATOMIC_MAX(deepest, (unsigned)(int)(max_lane(depth) * LOAD_UNITS));
    }
}

INLINE Lane inverse_masses_at(const Buffers *buffers, Indices slots)
{
    LaneArray numbers;
    for (int lane = 0; lane < LANES; ++lane) {
        numbers.at[lane] = buffers->inverse_mass[slots.at[lane]];
    }
    return load_private(numbers.at);
}

INLINE void measure_pairs(const Buffers *buffers, Work work, int scene, PairQueue *queue)
{
    const ContactPairs pairs = dequeue(buffers, work, scene, queue);
    Vec3 points[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        points[k] = load_paired_records(buffers->traces + 4 * TRACE_POSITION, pairs.slots[k]).v;
    }
    Span span = span_of(points[0], points[1], points[2], points[3], pairs.is_edges);
    Lane distance = vmax(vsqrt(square(closest_points(span).delta)) - pairs.rounding, splat(0));
    Lane depth = (pairs.thickness - distance) * inverse(pairs.full_thickness);
    depth = or_zero(pairs.exists & (depth > MIN_SQUEEZE), depth);
    if (!any_lane(depth > 0)) {
        return;
    }
    LaneArray units;
    store_private(units.at, depth * LOAD_UNITS);
    SumBits sum = 0;
    for (int lane = 0; lane < LANES && work.round == 0; ++lane) {
        sum += (unsigned)(int)units.at[lane];
    }
    sum_add(buffers->contact_flags[scene].depths, sum);
    /* The first two slots are on different sides. */
    Lane min_inverse_mass = vmin(inverse_masses_at(buffers, pairs.slots[0]),
                                 inverse_masses_at(buffers, pairs.slots[1]));
    keep_deepest(&buffers->contact_flags[scene].pinch, or_zero(min_inverse_mass == 0, depth));
    Lane reach = vfma(pairs.full_thickness, splat(LAYERS_UNDER_BALL),
                      vsqrt(vmax(square(span.sides[0]), square(span.sides[1]))));
    SceneInts ints = buffers->scene_ints[scene];
    Lane deepest = splat(0);
    for (int ball = ints.first_ball; ball < ints.first_ball + ints.ball_count; ++ball) {
        BallBody body = buffers->ball_bodies[ball];
        Lane range = or_zero(splat(body.inverse_mass) > 0, reach + body.radius);
        Mask is_under =
            square(sub(points[0], splat3(buffers->balls[ball].position))) < range * range;
        deepest = vmax(deepest, or_zero(is_under, depth));
    }
    keep_deepest(&buffers->contact_flags[scene].squeeze, deepest);
}

/* A task is a run of patches. */
KERNEL(measure_squeeze)
{
    Chunk chunk = buffers->chunks[work.task];
    for (int p = chunk.first; p < chunk.first + chunk.count; ++p) {
        PatchList list = buffers->patch_lists[p];
        int scene = buffers->patches[p].scene;
        bool is_sampled =
            buffers->scene_ints[scene].ball_count > 0 && !is_idle(buffers, work, scene);
        FOR_LANES (i, work.round == 0 || is_sampled ? list.count : 0) {
            PairQueue queue;
            queue.count = 0;
            enqueue(&queue, list.first + i, list.count - i, splat(1) > 0);
            measure_pairs(buffers, work, scene, &queue);
        }
    }
}
