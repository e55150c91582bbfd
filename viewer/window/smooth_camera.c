/* Every number of the camera is on a spring of the same frequency. So a zoom keeps its anchor in
 * place on the way, and no number leaves the range of the goals that it has had. */
#include "window/smooth_camera.h"

#include <string.h>

#include "baize/path.h"

#define FREQUENCY 4.0 /* Hz */
/* Radians, or shares of the distance: a fraction of a pixel. */
#define NEAR_ENOUGH 1e-4

enum {
    /* The target comes first. */
    DISTANCE = 3,
    YAW,
    PITCH,
    FOV
};

static void spread(const Camera *camera, double values[GLIDE_AXES])
{
    widen(camera->target, values);
    values[DISTANCE] = camera->distance;
    values[YAW] = camera->yaw;
    values[PITCH] = camera->pitch;
    values[FOV] = camera->fov;
}

static Camera gather(const double values[GLIDE_AXES])
{
    return (Camera){.target = narrow(values),
                    .distance = (float)values[DISTANCE],
                    .yaw = (float)values[YAW],
                    .pitch = (float)values[PITCH],
                    .fov = (float)values[FOV]};
}

static bool is_on_its_way(const Glide *glide, const double goals[GLIDE_AXES])
{
    for (int i = 0; i < GLIDE_AXES; ++i) {
        double coasting = fabs(glide->speeds[i]) / (2 * GLM_PI * FREQUENCY);
        double unit = i <= DISTANCE ? goals[DISTANCE] : 1;
        if (fabs(glide->values[i] - goals[i]) + coasting > NEAR_ENOUGH * unit) {
            return true;
        }
    }
    return false;
}

void glide_follow(Glide *glide, const Camera *goal, double now_ms)
{
    double goals[GLIDE_AXES];
    spread(goal, goals);
    /* From rest it sets out now: the window may have slept long before the goal moved. */
    double seconds = (now_ms - glide->time_ms) / 1000;
    /* A goal that is not finite, as of a cloth that has blown up, is refused, and jumped to. */
    bool can_ease = glide->has_camera;
    for (int i = 0; can_ease && glide->is_moving && i < GLIDE_AXES; ++i) {
        can_ease = baize_damped_spring(FREQUENCY, 1, goals[i], seconds, &glide->values[i],
                                       &glide->speeds[i], NULL) == BAIZE_OK;
    }
    glide->time_ms = now_ms;
    glide->is_moving = can_ease && is_on_its_way(glide, goals);
    glide->has_camera = true;
    if (!glide->is_moving) {
        memcpy(glide->values, goals, sizeof goals);
        memset(glide->speeds, 0, sizeof glide->speeds);
    }
    glide->camera = gather(glide->values);
}

void glide_unwind(Glide *glide, const Camera *goal)
{
    glide->values[YAW] = goal->yaw + remainder(glide->values[YAW] - goal->yaw, 2 * GLM_PI);
}
