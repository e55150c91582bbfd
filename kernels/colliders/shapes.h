/* The distance to a collider, and the way out of it. */
#pragma once

#include "kernels/math/vector.h"

#include "kernels/layout.h"

/* A plane that touches a shape. A convex one lies wholly behind it. */
typedef struct Surface {
    Vec3 normal;
    Lane gap; /* from the point to the plane; negative inside */
} Surface;

INLINE Surface surface(Vec3 normal, Lane gap)
{
    Surface s = {normal, gap};
    return s;
}

/* Of a sphere at the origin. From its very centre, the way out is `fallback`. */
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

/* Of a box about the origin. From inside, the way out is the nearest face; +y wins a spring joint.
 */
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

/* Takes an upright hole out of a solid. Within a little of its rim, this is not quite the distance.
 */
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

/* How the collider's own point at p, from its centre, moves in the coming substep, to first order.
 */
INLINE Vec3 collider_move(GLOBAL const Collider *collider, Vec3 p)
{
    return add(splat3(collider->move), flush_tiny3(cross3(splat3(collider->turn), p)));
}

/* What that point's curving adds along the surface, for whatever sticks to it. Across the surface
 * it adds nothing: a turning shape brings up new surface as fast as it takes the old away. */
INLINE Vec3 collider_curve(GLOBAL const Collider *collider, Vec3 p, Vec3 normal)
{
    Vec3 turn = splat3(collider->turn);
    Vec3 inward = flush_tiny3(scale(cross3(turn, flush_tiny3(cross3(turn, p))), splat(REAL(0.5))));
    return add_scaled(inward, normal, -dot3(inward, normal));
}

/* Whether p, from the collider's centre, is sure to be further from it than `reach`. It is cheap,
 * and leaves a wide berth for rounding. */
INLINE Mask is_clear_of(GLOBAL const Collider *collider, Vec3 p, Lane reach)
{
    Real extent = collider->shape == SHAPE_CAPSULE ? collider->half_size[0] + collider->radius
                  : collider->shape == SHAPE_BOX
                      ? collider->half_size[0] + collider->half_size[1] + collider->half_size[2]
                      : REAL(1e18);
    reach = vfma(reach + extent, splat(REAL(1.001)), splat(REAL(1e-6)));
    return square(p) > reach * reach;
}

/* p is taken from the collider's centre. */
INLINE Surface collider_surface(GLOBAL const Collider *collider, Vec3 p)
{
    Vec3 up = splat3(collider->axes[1]);
    if (collider->shape == SHAPE_PLANE) {
        return surface(up, dot3(p, up));
    }
    Vec3 along = splat3(collider->axes[0]);
    if (collider->shape == SHAPE_CAPSULE) {
        Lane foot = clamped(dot3(p, along), splat(collider->half_size[0]));
        return sphere_surface(add_scaled(p, along, -foot), splat(collider->radius), up);
    }
    Vec3 side = splat3(collider->axes[2]);
    Vec3 within = flush_tiny3(vec3(dot3(p, along), dot3(p, up), dot3(p, side)));
    bool is_mirrored = collider->shape == SHAPE_TABLE;
    Vec3 folded = vec3(vabs(p.x), p.y, vabs(p.z));
    Surface s = box_surface(
        is_mirrored ? flush_tiny3(sub(folded, splat3(collider->mirrored_center))) : within,
        splat3(collider->half_size));
    if (is_mirrored) {
        for (int hole = 0; hole < 2; ++hole) {
            s = without_hole(s, folded, collider->holes[hole]);
        }
        return surface(vec3(s.normal.x * sign_of(p.x), s.normal.y, s.normal.z * sign_of(p.z)),
                       s.gap);
    }
    s.normal = add_scaled(add_scaled(scale(along, s.normal.x), up, s.normal.y), side, s.normal.z);
    return s;
}
