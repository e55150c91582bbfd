/* The closest point to the origin on a segment or a triangle. One lane only. */
#pragma once

#include "kernels/math/vector.h"

/* a * weights.x + b * weights.y + c * weights.z */
INLINE Vec3 blend(Vec3 a, Vec3 b, Vec3 c, Vec3 weights)
{
    return add_scaled(add_scaled(scale(a, weights.x), b, weights.y), c, weights.z);
}

typedef struct EdgeFoot {
    Real along; /* 0 to 1 */
    Real squared_distance;
} EdgeFoot;

INLINE EdgeFoot edge_foot(Vec3 start, Vec3 edge)
{
    EdgeFoot foot;
    foot.along = vmin(vmax(-dot3(start, edge) * inverse(square(edge)), 0), 1);
    foot.squared_distance = square(add_scaled(start, edge, foot.along));
    return foot;
}

/* Returns barycentric weights. The corners are a, a + ab and a + ac, and may be collinear. */
INLINE Vec3 nearest_weights(Vec3 a, Vec3 ab, Vec3 ac)
{
    Vec3 normal = cross3(ab, ac);
    Real area_squared = square(normal);
    /* A sliver's normal is mostly rounding error, so only its edges are tested. */
    if (area_squared > REAL(1e-8) * square(ab) * square(ac) + 2 * TINY) {
        Real reciprocal = inverse(area_squared);
        Real v = dot3(cross3(ac, a), normal) * reciprocal;
        Real w = dot3(cross3(a, ab), normal) * reciprocal;
        if (v >= 0 && w >= 0 && v + w <= 1) {
            return vec3(1 - (v + w), v, w);
        }
    }
    EdgeFoot to_b = edge_foot(a, ab);
    EdgeFoot to_c = edge_foot(a, ac);
    EdgeFoot across = edge_foot(add(a, ab), sub(ac, ab));
    if (across.squared_distance < vmin(to_b.squared_distance, to_c.squared_distance)) {
        return vec3(0, 1 - across.along, across.along);
    }
    return to_b.squared_distance <= to_c.squared_distance ? vec3(1 - to_b.along, to_b.along, 0)
                                                          : vec3(1 - to_c.along, 0, to_c.along);
}
