#include "scene/pinhole.h"

#include <string.h>

#include "backend/host_lanes.h"
#include "base/maths.h"
#include "scene/limits.h"
#include "scene/scene.h"

#define RANGE_PIXELS ((Range){1, 16384, " pixels"})
#define RANGE_FOV ((Range){0.01, 179, " degrees"})
/* Directions at less than this sine are parallel. */
#define PARALLEL 1e-6

BaizeStatus pinhole_adopt(const BaizePinholeDef *given, BaizePinholeDef *def, BaizeError *error)
{
    *def = (BaizePinholeDef)BAIZE_PINHOLE_DEF_INIT;
    TRY(def_adopt(def, given, "BaizePinholeDef", error));
    TRY(scene_check_number(def->width, RANGE_PIXELS, "width", error));
    TRY(scene_check_number(def->height, RANGE_PIXELS, "height", error));
    TRY(scene_check_numbers(def->position, 3, RANGE_COORDINATE, "position", error));
    TRY(scene_check_numbers(def->target, 3, RANGE_COORDINATE, "target", error));
    TRY(scene_check_numbers(def->up, 3, (Range){-1e9, 1e9, ""}, "up", error));
    TRY(scene_check_number(def->fov, RANGE_FOV, "fov", error));
    TRY(scene_check_number(def->near_plane, RANGE_LENGTH, "near_plane", error));
    TRY(scene_check_number(def->far_plane, RANGE_LENGTH, "far_plane", error));
    if (def->far_plane <= def->near_plane) {
        return FAIL_KEY(error, "far_plane", "far_plane is %g; use more than near_plane, %g m",
                        def->far_plane, def->near_plane);
    }
    if (point_distance(def->position, def->target) < SCENE_MIN_LENGTH) {
        return FAIL_KEY(error, "target",
                        "target is the camera's position; give a point to look at");
    }
    return vector_length(def->up) > 1e-9 ? BAIZE_OK
                                         : FAIL_KEY(error, "up", "up is zero; give a direction");
}

static double tan_half_fov(const BaizePinholeDef *def)
{
    double sine = 0;
    double cosine = 0;
    sin_cos_degrees(def->fov / 2, &sine, &cosine);
    return sine / cosine;
}

Pinhole pinhole_of(const BaizePinholeDef *def)
{
    Vec3 forward = unit(sub(splat3(def->target), splat3(def->position)));
    const Vec3 ups[] = {unit(splat3(def->up)), vec3(0, 0, -1), vec3(0, 1, 0)};
    Vec3 right = zero3();
    for (size_t k = 0; k < COUNT_OF(ups) && length_of(right) < PARALLEL; ++k) {
        right = cross3(forward, ups[k]);
    }
    right = unit(right);
    const Vec3 axes[] = {right, cross3(forward, right), forward};
    double focal = def->height / (2 * tan_half_fov(def));
    Pinhole pinhole = {.principal = {(def->width - 1) / 2.0, (def->height - 1) / 2.0},
                       .focal = focal,
                       .pixel_size = 1 / focal,
                       .near_plane = def->near_plane,
                       .far_plane = def->far_plane};
    Vec3 sun = unit(vec3(-0.35, 0.8, 0.5));
    for (int k = 0; k < 3; ++k) {
        split_coordinate(def->position[k], &pinhole.position[k], &pinhole.low[k]);
        vector_put(pinhole.axes[k], axes[k]);
        pinhole.sky[k] = axes[k].y;
        pinhole.sun[k] = dot3(axes[k], sun);
    }
    return pinhole;
}

BaizeStatus baize_pinhole_matrices(const BaizePinholeDef *pinhole, double intrinsics[9],
                                   double extrinsics[16], BaizeError *error)
{
    BaizePinholeDef def;
    TRY(pinhole_adopt(pinhole, &def, error));
    Pinhole p = pinhole_of(&def);
    if (intrinsics != NULL) {
        const double rows[3][3] = {
            {p.focal, 0, p.principal[0]}, {0, p.focal, p.principal[1]}, {0, 0, 1}};
        memcpy(intrinsics, rows, sizeof rows);
    }
    if (extrinsics != NULL) {
        double rows[4][4] = {[3] = {0, 0, 0, 1}};
        for (int k = 0; k < 3; ++k) {
            memcpy(rows[k], p.axes[k], sizeof p.axes[k]);
            rows[k][3] = -dot3(splat3(p.axes[k]), splat3(def.position));
        }
        memcpy(extrinsics, rows, sizeof rows);
    }
    return BAIZE_OK;
}

typedef struct Extent {
    Vec3 low;
    Vec3 high;
} Extent;

static void include(Extent *subject, Vec3 center, double radius)
{
    Vec3 low = sub(center, vec3(radius, radius, radius));
    Vec3 high = add(center, vec3(radius, radius, radius));
    subject->low =
        vec3(fmin(subject->low.x, low.x), fmin(subject->low.y, low.y), fmin(subject->low.z, low.z));
    subject->high = vec3(fmax(subject->high.x, high.x), fmax(subject->high.y, high.y),
                         fmax(subject->high.z, high.z));
}

/* Colliders are left out, since a floor or a bench would dwarf what lies on it. */
static Extent subject_of(const BaizeScene *scene)
{
    Extent subject = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (size_t c = 0; c < scene->cloths.count; ++c) {
        include(&subject, splat3(scene->cloths.items[c]->low), 0);
        include(&subject, splat3(scene->cloths.items[c]->high), 0);
    }
    for (size_t b = 0; b < scene->balls.count; ++b) {
        include(&subject, splat3(scene->balls.items[b].position), scene->balls.items[b].radius);
    }
    for (int side = -1; scene->has_table && side <= 1; side += 2) {
        include(&subject, scale(vec3(scene->table.length, 0, scene->table.width), side / 2.0),
                scene->layout.rail_width);
    }
    if (subject.low.x > subject.high.x) {
        include(&subject, zero3(), 0.5);
    }
    return subject;
}

BaizeStatus baize_scene_aim_pinhole(const BaizeScene *scene, BaizePinholeDef *pinhole,
                                    BaizeError *error)
{
    if (scene == NULL || pinhole == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "baize_scene_aim_pinhole: scene or pinhole is NULL");
    }
    BaizePinholeDef def;
    TRY(pinhole_adopt(pinhole, &def, error));
    const BaizeCameraDef *camera = &scene->camera;
    Extent subject = subject_of(scene);
    Vec3 middle = scale(add(subject.low, subject.high), 0.5);
    Vec3 target = camera->has_target ? splat3(camera->target) : middle;
    def.fov = camera->fov;
    /* A sphere about the target that holds the subject just fits the narrower side of the image. */
    double radius = length_of(sub(subject.high, middle)) + length_of(sub(middle, target));
    double tangent = tan_half_fov(&def) * fmin((double)def.width / def.height, 1);
    double distance = fmax(radius * sqrt(1 + 1 / (tangent * tangent)), radius + def.near_plane);
    vector_put(def.target, target);
    vector_put(def.position, camera->has_position
                                 ? splat3(camera->position)
                                 : add_scaled(target, unit(vec3(0.4, 0.6, 0.7)), distance));
    double farthest = point_distance(def.position, def.target) + radius;
    def.far_plane = fmin(fmax(def.far_plane, 2 * farthest), SCENE_MAX_COORDINATE);
    return result_deliver(pinhole, &def, "BaizePinholeDef", error);
}
