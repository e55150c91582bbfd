#include "scene/colliders/overlap.h"

#include <string.h>

#include "kernels/colliders/shapes.h"
#include "kernels/math/closest_point.h"

/* A side of a box adds one corner to a convex polygon, but rounding may leave it less than convex.
 */
#define MAX_CORNERS 16

/* Clips away the part of a polygon beyond `limit` along `normal`, and returns how many corners are
 * left. */
static int clip(Vec3 *corners, int count, Vec3 normal, double limit)
{
    Vec3 kept[MAX_CORNERS];
    int left = 0;
    for (int k = 0; k < count && left + 2 <= MAX_CORNERS; ++k) {
        Vec3 next = corners[(k + 1) % count];
        double from = dot3(corners[k], normal) - limit;
        double to = dot3(next, normal) - limit;
        if (from < 0) {
            kept[left++] = corners[k];
        }
        if ((from < 0) != (to < 0)) {
            kept[left++] = add_scaled(corners[k], sub(next, corners[k]), from / (from - to));
        }
    }
    memcpy(corners, kept, (size_t)left * sizeof *kept);
    return left;
}

/* Here and below, points are from the collider's centre. */
static bool overlaps_flat(const Collider *collider, const Vec3 *p, double margin, Vec3 *point)
{
    Vec3 corners[MAX_CORNERS] = {p[0], p[1], p[2]};
    bool is_box = collider->shape == SHAPE_BOX;
    int count = is_box ? 3 : clip(corners, 3, splat3(collider->axes[1]), margin);
    for (int side = 0; is_box && side < 6 && count > 0; ++side) {
        count = clip(corners, count, scale(splat3(collider->axes[side / 2]), side % 2 * 2 - 1),
                     collider->half_size[side / 2] + margin);
    }
    *point = zero3();
    for (int k = 0; k < count; ++k) {
        *point = add_scaled(*point, corners[k], 1.0 / count);
    }
    return count > 0;
}

/* The point of a triangle that is nearest to the origin. */
static Vec3 weights_towards(const Vec3 *p)
{
    return nearest_weights(p[0], sub(p[1], p[0]), sub(p[2], p[0]));
}

/* The triangle's closest point to the axis is its closest to one of the axis's ends or to the
 * infinite line. If several points tie for the line, they all lie beside the axis or an end wins.
 */
static bool overlaps_round(const Collider *collider, const Vec3 *p, double margin, Vec3 *point)
{
    Vec3 along = splat3(collider->axes[0]);
    for (int end = -1; end <= 1; ++end) {
        Vec3 projected[3];
        for (int k = 0; k < 3; ++k) {
            projected[k] = sub_scaled(p[k], along,
                                      end == 0 ? dot3(p[k], along) : end * collider->half_size[0]);
        }
        *point = blend(p[0], p[1], p[2], weights_towards(projected));
        if (collider_surface(collider, *point).gap < margin) {
            return true;
        }
    }
    return false;
}

bool triangle_overlaps(const Collider *collider, const Vec3 corners[3], double margin, Vec3 *point)
{
    bool is_round = collider->shape == SHAPE_CAPSULE;
    if (!is_round && collider->shape != SHAPE_BOX && collider->shape != SHAPE_PLANE) {
        return false;
    }
    Vec3 center = add(splat3(collider->center), splat3(collider->center_low));
    const Vec3 p[3] = {sub(corners[0], center), sub(corners[1], center), sub(corners[2], center)};
    /* The shape is convex, so it lies behind the plane that touches it nearest to a corner. */
    Surface s = collider_surface(collider, p[0]);
    if (s.gap + fmin(0, fmin(dot3(sub(p[1], p[0]), s.normal), dot3(sub(p[2], p[0]), s.normal))) >
        2 * fabs(margin)) {
        return false;
    }
    bool overlaps = (is_round ? overlaps_round : overlaps_flat)(collider, p, margin, point);
    *point = add(*point, center);
    return overlaps;
}
