/* Ear clipping, starting from each face's second corner, so that a convex face becomes a fan. */
#include "mesh/polygons.h"

#include <string.h>

#include "backend/host_lanes.h"

/* Ear clipping is quadratic or worse, so a larger face is assumed to be convex. */
#define MAX_CORNERS 512

typedef struct Polygon {
    const BaizeMeshDef *mesh;
    uint32_t *corners; /* those left */
    uint32_t count;
    Vec3 normal;
} Polygon;

static Vec3 corner_at(const Polygon *polygon, uint32_t k)
{
    const BaizeMeshDef *mesh = polygon->mesh;
    return splat3(mesh->positions +
                  3 * (size_t)mesh->corners[polygon->corners[k % polygon->count]]);
}

static double turn_of(const Polygon *polygon, Vec3 a, Vec3 b, Vec3 c)
{
    return dot3(cross3(sub(b, a), sub(c, a)), polygon->normal);
}

static bool is_ear(const Polygon *polygon, uint32_t k)
{
    Vec3 a = corner_at(polygon, k - 1);
    Vec3 b = corner_at(polygon, k);
    Vec3 c = corner_at(polygon, k + 1);
    double area = turn_of(polygon, a, b, c);
    /* Rounding must not make an ear of a straight corner, nor hide a corner on the cut. */
    double slack = 1e-9 * square(polygon->normal);
    for (uint32_t other = k + 2; area > slack && other < k - 1 + polygon->count; ++other) {
        Vec3 p = corner_at(polygon, other);
        if (turn_of(polygon, a, b, p) > slack && turn_of(polygon, b, c, p) > slack &&
            turn_of(polygon, c, a, p) > -slack) {
            return false;
        }
    }
    return area > slack;
}

/* A self-intersecting face may have no ear. Then the second corner is clipped. */
static uint32_t next_ear(const Polygon *polygon)
{
    for (uint32_t k = 1; polygon->count > 3 && k <= polygon->count; ++k) {
        if (is_ear(polygon, k)) {
            return k;
        }
    }
    return 1;
}

static uint32_t *clip_face(const BaizeMeshDef *mesh, uint32_t first, uint32_t count, uint32_t *out)
{
    uint32_t corners[MAX_CORNERS];
    Polygon polygon = {mesh, corners, count, zero3()};
    for (uint32_t k = 0; k < count; ++k) {
        corners[k] = first + k;
    }
    for (uint32_t k = 2; k < count; ++k) {
        Vec3 hub = corner_at(&polygon, 0);
        polygon.normal = add(polygon.normal, cross3(sub(corner_at(&polygon, k - 1), hub),
                                                    sub(corner_at(&polygon, k), hub)));
    }
    for (; polygon.count >= 3; --polygon.count) {
        uint32_t ear = next_ear(&polygon);
        for (uint32_t k = 0; k < 3; ++k) {
            *out++ = corners[(ear - 1 + k) % polygon.count];
        }
        ear %= polygon.count;
        memmove(corners + ear, corners + ear + 1, (polygon.count - 1 - ear) * sizeof *corners);
    }
    return out;
}

void polygons_triangulate(const BaizeMeshDef *mesh, uint32_t *corners)
{
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        uint32_t first = mesh->face_starts[face];
        uint32_t count = mesh->face_starts[face + 1] - first;
        if (count > 3 && count <= MAX_CORNERS) {
            corners = clip_face(mesh, first, count, corners);
            continue;
        }
        for (uint32_t k = 2; k < count; ++k) {
            *corners++ = first;
            *corners++ = first + k - 1;
            *corners++ = first + k;
        }
    }
}
