#include "scene/colliders/overlap.h"

#include <string.h>

#include "kernels/math/closest_point.h"

/* Each cut about halves the polygon, and adds at most one corner to it. */
#define MAX_CUTS 64
#define MAX_CORNERS (MAX_CUTS + 5)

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

/* The cutting-plane method. A convex shape lies behind its tangent plane at any probe, so the part
 * of the triangle in front of that plane can go. The first probe is the point nearest to the
 * centre, and each later one is the middle of what is left, until one is in the shape or nothing is
 * left. */
bool triangle_overlaps(const Collider *collider, const Vec3 corners[3], double margin, Vec3 *point)
{
    if (collider->shape == SHAPE_TABLE || collider->shape == SHAPE_MESH) {
        return false;
    }
    /* A box keeps its sharp edges, so the margin goes into its size. */
    Collider grown = *collider;
    if (collider->shape == SHAPE_BOX) {
        vector_put(grown.half_size, add(splat3(grown.half_size), vec3(margin, margin, margin)));
        margin = 0;
    }
    Vec3 center = add(splat3(collider->center), splat3(collider->center_low));
    Vec3 polygon[MAX_CORNERS];
    for (int k = 0; k < 3; ++k) {
        polygon[k] = sub(corners[k], center);
    }
    Vec3 weights =
        nearest_weights(polygon[0], sub(polygon[1], polygon[0]), sub(polygon[2], polygon[0]));
    Vec3 probe = blend(polygon[0], polygon[1], polygon[2], weights);
    for (int cut = 0, count = 3; cut < MAX_CUTS && count > 0; ++cut) {
        Surface s = collider_surface(&grown, probe);
        if (s.gap < margin) {
            *point = add(probe, center);
            return true;
        }
        count = clip(polygon, count, s.normal, dot3(probe, s.normal) - s.gap + margin);
        probe = zero3();
        for (int k = 0; k < count; ++k) {
            probe = add_scaled(probe, polygon[k], 1.0 / count);
        }
    }
    return false;
}

bool crosses_shape(const Collider *shape, const double *const corners[3], double point[3])
{
    const Vec3 p[3] = {splat3(corners[0]), splat3(corners[1]), splat3(corners[2])};
    Vec3 within = zero3();
    bool crosses = triangle_overlaps(shape, p, -TOUCHING, &within);
    store3(point, 1, within);
    return crosses;
}

void crossings_find_in_shape(const BaizeMeshDef *triangles, const Collider *shape, int32_t collider,
                             Crossings *found)
{
    for (size_t t = 0; t < triangles->face_count; ++t) {
        const uint32_t *v = triangles->corners + 3 * t;
        const double *const corners[3] = {triangles->positions + 3 * (size_t)v[0],
                                          triangles->positions + 3 * (size_t)v[1],
                                          triangles->positions + 3 * (size_t)v[2]};
        BaizeCrossing place = {.triangle = {v[0], v[1], v[2]},
                               .edge_collider = collider,
                               .triangle_collider = BAIZE_CROSSING_CLOTH};
        if (v[0] < found->first_collider_vertex && crosses_shape(shape, corners, place.point) &&
            found->count++ < found->capacity) {
            found->places[found->count - 1] = place;
        }
    }
}
