/* Signed distances and normals of the analytic colliders. */
#pragma once

#include "kernels/math/vector.h"

#include "kernels/layout.h"

/* All but the table are convex. docs/extending.md says how to add one. */
typedef enum Shape {
    SHAPE_PLANE,
    SHAPE_CAPSULE, /* A sphere is a capsule of no length. */
    SHAPE_BOX,
    SHAPE_TABLE,   /* a box with two vertical holes, mirrored in x and in z */
    SHAPE_MESH,    /* only a pose: the surface is in its mesh collider */
    SHAPE_CYLINDER /* along the second axis; its radius is the first half size */
} Shape;

/* The half size of SHAPE_MESH. Treated as a box it is far from everything, so balls need no test to
 * skip it. */
#define NO_EXTENT (-1e8f)

/* A shape's tangent plane. A convex shape lies wholly behind it. */
typedef struct Surface {
    Vec3 normal;
    Lane gap; /* from the point to the plane; negative inside */
} Surface;

INLINE Surface surface(Vec3 normal, Lane gap)
{
    Surface s = {normal, gap};
    return s;
}

/* A sphere at the origin. At its exact centre, the normal is `fallback`. */
INLINE Surface sphere_surface(Vec3 p, Lane radius, Vec3 fallback)
{
    Lane squared = square(p);
    Lane reciprocal = vrsqrt(squared);
    return surface(vselect3(squared > REAL(1e-20), scale(p, reciprocal), fallback),
                   vfma(squared, reciprocal, -radius));
}

INLINE Lane clamped(Lane x, Lane limit)
{
    return vmin(vmax(x, -limit), limit);
}

INLINE Lane sign_of(Lane x)
{
    return vselect(x < 0, splat(-1), splat(1));
}

/* A box centred on the origin. Inside, the normal is the nearest face's; +y wins a tie. */
INLINE Surface box_surface(Vec3 p, Vec3 half_size)
{
    Vec3 beyond = vec3(p.x - clamped(p.x, half_size.x), p.y - clamped(p.y, half_size.y),
                       p.z - clamped(p.z, half_size.z));
    Vec3 gaps = sub(vec3(vabs(p.x), vabs(p.y), vabs(p.z)), half_size);
    Lane zero = splat(0);
    Vec3 side =
        vselect3(gaps.x >= gaps.z, vec3(sign_of(p.x), zero, zero), vec3(zero, zero, sign_of(p.z)));
    Lane side_gap = vmax(gaps.x, gaps.z);
    Vec3 face = vselect3(gaps.y >= side_gap, vec3(zero, sign_of(p.y), zero), side);
    Lane face_gap = vmax(gaps.y, side_gap);
    Surface outside = sphere_surface(beyond, zero, face);
    return surface(outside.normal, vselect(face_gap > 0, outside.gap, face_gap));
}

/* A cylinder about the y axis, centred on the origin. Inside, the normal is that of the side or a
 * cap, whichever is nearer; a cap wins a tie. On the axis, the side's normal is +x. */
INLINE Surface cylinder_surface(Vec3 p, Lane radius, Lane half_height)
{
    Lane zero = splat(0);
    Surface side = sphere_surface(vec3(p.x, zero, p.z), radius, vec3(splat(1), zero, zero));
    Surface cap = surface(vec3(zero, sign_of(p.y), zero), vabs(p.y) - half_height);
    Vec3 face = vselect3(cap.gap >= side.gap, cap.normal, side.normal);
    Vec3 beyond = add_scaled(scale(side.normal, side.gap), cap.normal, cap.gap);
    Surface rim = sphere_surface(flush_tiny3(beyond), zero, face);
    Mask is_rim_nearest = (side.gap > 0) & (cap.gap > 0);
    return surface(vselect3(is_rim_nearest, rim.normal, face),
                   vselect(is_rim_nearest, rim.gap, vmax(side.gap, cap.gap)));
}

/* Subtracts a vertical cylinder from a shape. Near the rim, the distance is approximate. */
INLINE Surface without_hole(Surface shape, Vec3 p, GLOBAL const Real *xzr)
{
    Surface hole = sphere_surface(vec3(xzr[0] - p.x, splat(0), xzr[1] - p.z), splat(xzr[2]),
                                  vec3(splat(1), splat(0), splat(0)));
    Mask is_nearer = (-hole.gap > shape.gap) & (splat(xzr[2]) > 0);
    return surface(vselect3(is_nearer, hole.normal, shape.normal),
                   vselect(is_nearer, -hole.gap, shape.gap));
}

INLINE Point collider_center(GLOBAL const Collider *collider)
{
    return point(splat3(collider->center), splat3(collider->center_low));
}

/* The first-order move in the coming substep of the collider's point at p, from its centre. */
INLINE Vec3 collider_move(GLOBAL const Collider *collider, Vec3 p)
{
    return add(splat3(collider->move), flush_tiny3(cross3(splat3(collider->turn), p)));
}

/* The second-order (centripetal) term of that move, for what sticks to the surface. Only its
 * tangential part counts: a rotating shape brings up new surface as fast as it takes the old
 * away. */
INLINE Vec3 collider_curve(GLOBAL const Collider *collider, Vec3 p, Vec3 normal)
{
    Vec3 turn = splat3(collider->turn);
    Vec3 inward = flush_tiny3(scale(cross3(turn, flush_tiny3(cross3(turn, p))), splat(REAL(0.5))));
    return add_scaled(inward, normal, -dot3(inward, normal));
}

/* Bounding-sphere test: whether p, from the collider's centre, is certainly beyond `reach` of it.
 * It leaves a wide margin for rounding. */
INLINE Mask is_clear_of(GLOBAL const Collider *collider, Vec3 p, Lane reach)
{
    Real extent = collider->shape == SHAPE_PLANE || collider->shape == SHAPE_TABLE
                      ? REAL(1e18)
                      : collider->half_size[0] + collider->half_size[1] + collider->half_size[2] +
                            collider->radius;
    reach = vfma(reach + extent, splat(REAL(1.001)), splat(REAL(1e-6)));
    return square(p) > reach * reach;
}

INLINE Surface table_surface(GLOBAL const Collider *collider, Vec3 p)
{
    Vec3 folded = vec3(vabs(p.x), p.y, vabs(p.z));
    Surface s = box_surface(flush_tiny3(sub(folded, splat3(collider->mirrored_center))),
                            splat3(collider->half_size));
    for (int hole = 0; hole < 2; ++hole) {
        s = without_hole(s, folded, collider->holes[hole]);
    }
    return surface(vec3(s.normal.x * sign_of(p.x), s.normal.y, s.normal.z * sign_of(p.z)), s.gap);
}

/* A point in the collider's own axes. */
INLINE Vec3 to_local(GLOBAL const Collider *collider, Vec3 p)
{
    return flush_tiny3(vec3(dot3(p, splat3(collider->axes[0])), dot3(p, splat3(collider->axes[1])),
                            dot3(p, splat3(collider->axes[2]))));
}

/* A surface that was found in those axes, in the world's. */
INLINE Surface from_local(GLOBAL const Collider *collider, Surface s)
{
    Vec3 normal = add_scaled(scale(splat3(collider->axes[0]), s.normal.x),
                             splat3(collider->axes[1]), s.normal.y);
    return surface(add_scaled(normal, splat3(collider->axes[2]), s.normal.z), s.gap);
}

/* The signed distance from p, which is relative to the collider's centre, and its gradient. */
INLINE Surface collider_surface(GLOBAL const Collider *collider, Vec3 p)
{
    Vec3 up = splat3(collider->axes[1]);
    switch ((Shape)(int)collider->shape) {
    case SHAPE_PLANE:
        break;
    case SHAPE_CAPSULE: {
        Vec3 along = splat3(collider->axes[0]);
        Lane foot = clamped(dot3(p, along), splat(collider->half_size[0]));
        return sphere_surface(add_scaled(p, along, -foot), splat(collider->radius), up);
    }
    case SHAPE_BOX:
    case SHAPE_MESH:
        return from_local(collider,
                          box_surface(to_local(collider, p), splat3(collider->half_size)));
    case SHAPE_CYLINDER:
        return from_local(collider,
                          cylinder_surface(to_local(collider, p), splat(collider->half_size[0]),
                                           splat(collider->half_size[1])));
    case SHAPE_TABLE:
        return table_surface(collider, p);
    }
    return surface(up, dot3(p, up));
}
