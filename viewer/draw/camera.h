/* A camera that orbits a point, with y up. */
#pragma once

#include "stage/bounds.h"

typedef struct Camera {
    vec3s target;
    float distance; /* m */
    float yaw;      /* radians about +y; at 0 the eye is on the target's +z side */
    float pitch;    /* radians above the target */
    float fov;      /* radians, bottom to top */
} Camera;

typedef struct Ray {
    vec3s origin;
    vec3s direction; /* unit */
} Ray;

/* As the scene says; what it leaves open is chosen to fit the bounds. `usual` is the yaw and
 * pitch to take if it gives no position, in degrees, and `aspect` is width / height. */
Camera camera_home(const BaizeCameraDef *def, const Bounds *bounds, vec2s usual, float aspect);
/* Keeps the direction of view. */
void camera_fit(Camera *camera, const Bounds *bounds, float aspect);

vec3s camera_eye(const Camera *camera);
/* Unit, from the target. */
vec3s camera_to_eye(const Camera *camera);
mat4s camera_to_clip(const Camera *camera, const Bounds *bounds, float aspect);

/* A `screen_point`, here and below, is measured from the picture's centre, with y up, in half
 * heights. */
Ray camera_ray(const Camera *camera, vec2s screen_point);
/* Unprojects a screen point at the depth of `anchor`. */
vec3s camera_point_beside(const Camera *camera, vec2s screen_point, vec3s anchor);

/* Moves the target along the line of sight, to the depth of a point. The picture stays the same. */
void camera_refocus(Camera *camera, vec3s point);
void camera_orbit(Camera *camera, vec2s move);
void camera_pan(Camera *camera, vec2s move);
/* Scales the distance, within float precision, and keeps `anchor` fixed on screen. */
void camera_zoom(Camera *camera, float factor, vec3s anchor, const Bounds *bounds);
