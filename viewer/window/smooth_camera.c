/* All camera parameters follow springs of one frequency. So a zoom keeps its anchor fixed
 * throughout, and no parameter overshoots its goals. */
#include "window/smooth_camera.h"

#include <string.h>

#include "baize/path.h"

#define FREQUENCY 4.0 /* Hz */
/* Radians, or fractions of the distance: a fraction of a pixel. */
#define NEAR_ENOUGH 1e-4

enum {
    /* The target comes first. */
    DISTANCE = 3,
    YAW,
    PITCH,
    FOV
};

static void to_values(const Camera *camera, double values[SMOOTH_CAMERA_AXES])
{
    to_doubles(camera->target, values);
    values[DISTANCE] = camera->distance;
    values[YAW] = camera->yaw;
    values[PITCH] = camera->pitch;
    values[FOV] = camera->fov;
}

static Camera from_values(const double values[SMOOTH_CAMERA_AXES])
{
    return (Camera){.target = to_vec3(values),
                    .distance = (float)values[DISTANCE],
                    .yaw = (float)values[YAW],
                    .pitch = (float)values[PITCH],
                    .fov = (float)values[FOV]};
}

static bool is_still_moving(const SmoothCamera *smooth_camera,
                            const double goals[SMOOTH_CAMERA_AXES])
{
    for (int i = 0; i < SMOOTH_CAMERA_AXES; ++i) {
        double overshoot = fabs(smooth_camera->speeds[i]) / (2 * GLM_PI * FREQUENCY);
        double unit = i <= DISTANCE ? goals[DISTANCE] : 1;
        if (fabs(smooth_camera->values[i] - goals[i]) + overshoot > NEAR_ENOUGH * unit) {
            return true;
        }
    }
    return false;
}

void smooth_camera_follow(SmoothCamera *smooth_camera, const Camera *goal, double now_ms)
{
    double goals[SMOOTH_CAMERA_AXES];
    to_values(goal, goals);
    /* From rest, start moving now: the window may have slept for long before the goal moved. */
    double seconds = (now_ms - smooth_camera->time_ms) / 1000;
    /* A goal that is not finite, as of a cloth that has blown up, is refused, and jumped to. */
    bool can_ease = smooth_camera->has_camera;
    for (int i = 0; can_ease && smooth_camera->is_moving && i < SMOOTH_CAMERA_AXES; ++i) {
        can_ease = baize_damped_spring(FREQUENCY, 1, goals[i], seconds, &smooth_camera->values[i],
                                       &smooth_camera->speeds[i], NULL) == BAIZE_OK;
    }
    smooth_camera->time_ms = now_ms;
    smooth_camera->is_moving = can_ease && is_still_moving(smooth_camera, goals);
    smooth_camera->has_camera = true;
    if (!smooth_camera->is_moving) {
        memcpy(smooth_camera->values, goals, sizeof goals);
        memset(smooth_camera->speeds, 0, sizeof smooth_camera->speeds);
    }
    smooth_camera->camera = from_values(smooth_camera->values);
}

void smooth_camera_unwind(SmoothCamera *smooth_camera, const Camera *goal)
{
    smooth_camera->values[YAW] =
        goal->yaw + remainder(smooth_camera->values[YAW] - goal->yaw, 2 * GLM_PI);
}
