/* Eases a camera to its goal, on a critically damped spring. */
#pragma once

#include "draw/camera.h"

enum {
    SMOOTH_CAMERA_AXES = 7 /* the numbers of a Camera */
};

/* Zeroed, it has no camera yet, and takes its first goal at once. */
typedef struct SmoothCamera {
    Camera camera; /* where it has got to; exactly the goal, once it has arrived */
    double values[SMOOTH_CAMERA_AXES];
    double speeds[SMOOTH_CAMERA_AXES];
    double time_ms; /* of those */
    bool has_camera;
    bool is_moving;
} SmoothCamera;

/* The goal may differ from one call to the next. */
void smooth_camera_follow(SmoothCamera *smooth_camera, const Camera *goal, double now_ms);
/* Removes whole turns of yaw between the camera and a goal. The picture does not change. */
void smooth_camera_unwind(SmoothCamera *smooth_camera, const Camera *goal);
