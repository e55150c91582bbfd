#include "motion/turns.h"

#define SEGMENT_DEGREES 120

/* The fraction of a turn's angle that is complete at u in [0, 1], and its derivative. */
static double progress(const BaizeTurnDef *turn, double u, double *slope)
{
    *slope = turn->ease ? 6 * u * (1 - u) : 1;
    return turn->ease ? u * u * (3 - 2 * u) : u;
}

BaizeStatus trajectory_add_turn(Trajectory *trajectory, const BaizeTurnDef *turn, BaizeError *error)
{
    Track *track = &trajectory->tracks[TRACK_ROTATION];
    Interval whole = {ticks_of(turn->begin, trajectory->rate),
                      ticks_of(turn->end, trajectory->rate)};
    Quaternion before = track->count > 0 ? trajectory_motion(trajectory, whole.begin).orientation
                                         : quaternion(zero3(), 1);
    Vec3 axis = scale(splat3(turn->axis), 1 / length_of(splat3(turn->axis)));
    Vec3 radians = scale(axis, turn->angle * (M_PI / 180));
    int count = 1 + (int)(fabs(turn->angle) / SEGMENT_DEGREES);
    Interval interval = {0, whole.begin};
    for (int i = 0; i < count; ++i) {
        double slopes[2];
        double from = progress(turn, (double)i / count, &slopes[0]);
        double to = progress(turn, (double)(i + 1) / count, &slopes[1]);
        interval = (Interval){interval.end,
                              whole.end - (whole.end - whole.begin) * (count - 1 - i) / count};
        Segment segment =
            segment_of_cubic(interval, zero3(), scale(radians, slopes[0] / count),
                             scale(radians, to - from), scale(radians, slopes[1] / count));
        quaternion_put(segment.base,
                       followed_by(before, quaternion_about(axis, turn->angle * from)));
        TRY(track_append(track, segment, interval.end, error));
    }
    return ARRAY_PUSH(trajectory->intervals, whole, error);
}
