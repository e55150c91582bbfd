#include "draw/camera.h"

/* Short of straight up or down, where the picture would have no top. */
#define STEEPEST 1.57F
/* The fraction of the picture that a fitted scene fills. */
#define FILL 0.97F

typedef struct Axes {
    vec3s right;
    vec3s up;
    vec3s back;
} Axes;

vec3s camera_to_eye(const Camera *camera)
{
    float level = cosf(camera->pitch);
    return (vec3s){{level * sinf(camera->yaw), sinf(camera->pitch), level * cosf(camera->yaw)}};
}

static Axes axes_of(const Camera *camera)
{
    Axes axes = {.right = {{cosf(camera->yaw), 0, -sinf(camera->yaw)}},
                 .back = camera_to_eye(camera)};
    axes.up = glms_vec3_cross(axes.back, axes.right);
    return axes;
}

vec3s camera_eye(const Camera *camera)
{
    return along(camera->target, camera_to_eye(camera), camera->distance);
}

/* From how far the target must be seen for the bounds to fit. */
static float fitting_distance(const Camera *camera, const Bounds *bounds, float aspect)
{
    Axes axes = axes_of(camera);
    float half_height = FILL * tanf(camera->fov / 2);
    float distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        vec3s offset = glms_vec3_sub(bounds_corner(bounds, corner), camera->target);
        float aside = fmaxf(fabsf(glms_vec3_dot(offset, axes.right)) / aspect,
                            fabsf(glms_vec3_dot(offset, axes.up)));
        distance = fmaxf(distance, glms_vec3_dot(offset, axes.back) + aside / half_height);
    }
    return fmaxf(distance, 1.1F * bounds_radius(bounds));
}

void camera_fit(Camera *camera, const Bounds *bounds, float aspect)
{
    camera->target = bounds_center(bounds);
    camera->distance = fitting_distance(camera, bounds, aspect);
    /* In perspective, the centre of the bounds does not project to the centre of their image. */
    Axes axes = axes_of(camera);
    for (int pass = 0; pass < 3; ++pass) {
        float top = -INFINITY;
        float bottom = INFINITY;
        for (int corner = 0; corner < 8; ++corner) {
            vec3s sight = glms_vec3_sub(bounds_corner(bounds, corner), camera_eye(camera));
            float height = glms_vec3_dot(sight, axes.up) / -glms_vec3_dot(sight, axes.back);
            top = fmaxf(top, height);
            bottom = fminf(bottom, height);
        }
        camera->target = along(camera->target, axes.up, 0.4F * camera->distance * (top + bottom));
        camera->distance = fitting_distance(camera, bounds, aspect);
    }
}

Camera camera_home(const BaizeCameraDef *def, const Bounds *bounds, vec2s usual, float aspect)
{
    Camera camera = {.target = def->has_target ? to_vec3(def->target) : bounds_center(bounds),
                     .yaw = glm_rad(usual.x),
                     .pitch = glm_rad(usual.y),
                     .fov = glm_rad((float)def->fov)};
    vec3s to_eye = glms_vec3_sub(to_vec3(def->position), camera.target);
    camera.distance = glms_vec3_norm(to_eye);
    if (def->has_position && camera.distance > 0) {
        camera.yaw = atan2f(to_eye.x, to_eye.z);
        camera.pitch = glm_clamp(atan2f(to_eye.y, hypotf(to_eye.x, to_eye.z)), -STEEPEST, STEEPEST);
    } else if (def->has_target) {
        camera.distance = fitting_distance(&camera, bounds, aspect);
    } else {
        camera_fit(&camera, bounds, aspect);
    }
    return camera;
}

mat4s camera_to_clip(const Camera *camera, const Bounds *bounds, float aspect)
{
    vec3s eye = camera_eye(camera);
    float near = 0.04F * fminf(camera->distance, 4 * bounds_radius(bounds));
    float far = glms_vec3_distance(eye, bounds_center(bounds)) + 1000 * bounds_radius(bounds);
    return glms_mat4_mul(glms_perspective(camera->fov, aspect, near, far),
                         glms_lookat(eye, camera->target, axes_of(camera).up));
}

/* The world-space offset of a screen point from the view axis, 1 m from the eye. */
static vec3s across_picture(const Camera *camera, vec2s screen_point)
{
    Axes axes = axes_of(camera);
    return glms_vec3_scale(
        along(glms_vec3_scale(axes.right, screen_point.x), axes.up, screen_point.y),
        tanf(camera->fov / 2));
}

Ray camera_ray(const Camera *camera, vec2s screen_point)
{
    vec3s direction = glms_vec3_sub(across_picture(camera, screen_point), camera_to_eye(camera));
    return (Ray){camera_eye(camera), glms_vec3_normalize(direction)};
}

vec3s camera_point_beside(const Camera *camera, vec2s screen_point, vec3s anchor)
{
    Ray ray = camera_ray(camera, screen_point);
    vec3s back = camera_to_eye(camera);
    float depth = glms_vec3_dot(glms_vec3_sub(anchor, ray.origin), back);
    return along(ray.origin, ray.direction, depth / glms_vec3_dot(ray.direction, back));
}

void camera_refocus(Camera *camera, vec3s point)
{
    vec3s back = camera_to_eye(camera);
    float nearer = glms_vec3_dot(glms_vec3_sub(point, camera->target), back);
    camera->target = along(camera->target, back, nearer);
    camera->distance -= nearer;
}

void camera_orbit(Camera *camera, vec2s move)
{
    const float radians_per_half_height = 1.6F;
    camera->yaw -= radians_per_half_height * move.x;
    camera->pitch =
        glm_clamp(camera->pitch - radians_per_half_height * move.y, -STEEPEST, STEEPEST);
}

void camera_pan(Camera *camera, vec2s move)
{
    camera->target = along(camera->target, across_picture(camera, move), -camera->distance);
}

void camera_zoom(Camera *camera, float factor, vec3s anchor, const Bounds *bounds)
{
    float radius = bounds_radius(bounds);
    float distance =
        glm_clamp(camera->distance * factor, 1e-3F * radius, fmaxf(100 * radius, camera->distance));
    camera->target =
        along(anchor, glms_vec3_sub(camera->target, anchor), distance / camera->distance);
    camera->distance = distance;
}
