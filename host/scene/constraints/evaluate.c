/* Paths and the exact spring for callers that have no world. They run the kernels' code in double.
 */
#include <stdlib.h>

#include "motion/create.h"
#include "motion/trajectory.h"
#include "scene/constraints/path.h"
#include "scene/limits.h"

#define RANGE_ANY ((Range){-1e100, 1e100, ""})

BaizeStatus baize_damped_spring(double frequency, double damping_ratio, double target, double time,
                                double *position, double *velocity, BaizeError *error)
{
    if (position == NULL || velocity == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_damped_spring: position or velocity is NULL");
    }
    TRY(scene_check_number(frequency, (Range){0, 1e6, " Hz"}, "frequency", error));
    TRY(scene_check_number(damping_ratio, (Range){0, 1e6, ""}, "damping_ratio", error));
    TRY(scene_check_number(time, RANGE_ELAPSED, "time", error));
    TRY(scene_check_number(target, RANGE_ANY, "target", error));
    TRY(scene_check_number(*position, RANGE_ANY, "position", error));
    TRY(scene_check_number(*velocity, RANGE_ANY, "velocity", error));
    if (time == 0) {
        return BAIZE_OK;
    }
    double rate = 2 * M_PI * frequency;
    Swing swing = swing_after(df_of(rate * time), df_of(2 * damping_ratio));
    double a = rate > 0 ? swing.a.high : 0;
    double b = swing.b.high;
    double offset = *position - target;
    *position = target + a * offset + (rate > 0 ? b / rate * *velocity : 0);
    *velocity = (a - 2 * damping_ratio * b) * *velocity - b * rate * offset;
    return BAIZE_OK;
}

BaizeStatus baize_path_evaluate(const BaizePathDef *path, const double *times, uint32_t count,
                                BaizePose *poses, BaizeError *error)
{
    if (path == NULL || (count > 0 && (times == NULL || poses == NULL))) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_path_evaluate: path, times or poses is NULL");
    }
    for (uint32_t i = 0; i < count; ++i) {
        TRY(scene_check_number(times[i], RANGE_ELAPSED, "time", error));
    }
    BaizePathDef *own = NULL;
    TRY(path_adopt(path, false, &own, error));
    Trajectory trajectory;
    BaizeStatus status = trajectory_create(own, 1, &trajectory, error);
    for (uint32_t i = 0; status == BAIZE_OK && i < count; ++i) {
        poses[i] = pose_of(trajectory_motion(&trajectory, ticks_of(times[i], 1)), 1);
    }
    trajectory_free(&trajectory);
    free(own);
    return status;
}
