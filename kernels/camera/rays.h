/* Where a ray meets a triangle or an analytic shape. One lane only. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/colliders/shapes.h"

/* A depth beyond any far plane. */
#define NO_DEPTH REAL(1e30)

INLINE Vec3 onto_axes(GLOBAL const Real (*axes)[3], Vec3 v)
{
    return flush_tiny3(
        vec3(dot3(v, splat3(axes[0])), dot3(v, splat3(axes[1])), dot3(v, splat3(axes[2]))));
}

INLINE Vec3 pixel_ray(GLOBAL const Pinhole *pinhole, int x, int y)
{
    return vec3(((Real)x - pinhole->principal[0]) * pinhole->pixel_size,
                ((Real)y - pinhole->principal[1]) * pinhole->pixel_size, 1);
}

/* 1 / x, which is huge and finite for 0. */
INLINE Real finite_inverse(Real x)
{
    return inverse(vabs(x) > REAL(1e-24) ? x : REAL(1e-24));
}

/* A triangle's corners, in camera space. */
typedef struct Facet {
    Vec3 a, b, c;
} Facet;

INLINE Facet facet_at(const Buffers *buffers, int triangle)
{
    GLOBAL const int *vertices = buffers->render_triangles[triangle].vertices;
    Facet facet = {splat3(buffers->view_vertices[vertices[0]].position),
                   splat3(buffers->view_vertices[vertices[1]].position),
                   splat3(buffers->view_vertices[vertices[2]].position)};
    return facet;
}

/* The normal, times twice the area. */
INLINE Vec3 facet_area(Facet facet)
{
    return flush_tiny3(cross3(sub(facet.b, facet.a), sub(facet.c, facet.a)));
}

/* The barycentric weights of a pixel's ray, times a common factor of either sign. This is the
 * watertight test of Woop, Benthin and Wald (2013): a shear puts the ray on the z axis, and moves a
 * vertex alike in all its triangles. Each weight's sign is then right, or it is zero, so no ray
 * slips between neighbours. An fma in cross3 would break that. Corners may be behind the camera. */
INLINE Vec3 facet_weights(Facet facet, Vec3 ray)
{
    Vec3 depths = vec3(facet.a.z, facet.b.z, facet.c.z);
    return cross3(sub_scaled(vec3(facet.a.x, facet.b.x, facet.c.x), depths, ray.x),
                  sub_scaled(vec3(facet.a.y, facet.b.y, facet.c.y), depths, ray.y));
}

INLINE Real total_of(Vec3 v)
{
    return v.x + v.y + v.z;
}

INLINE Real facet_depth(Facet facet, Vec3 ray)
{
    Vec3 weights = facet_weights(facet, ray);
    Real least = vmin(vmin(weights.x, weights.y), weights.z);
    Real most = vmax(vmax(weights.x, weights.y), weights.z);
    Real sum = total_of(weights);
    Real depth = dot3(weights, vec3(facet.a.z, facet.b.z, facet.c.z)) * finite_inverse(sum);
    return (((least >= 0) | (most <= 0)) & (vabs(sum) > REAL(1e-24))) != 0 ? depth : NO_DEPTH;
}

/* The part of a line that is inside a convex solid. It is empty if enter > leave. */
typedef struct Chord {
    Real enter;
    Real leave;
} Chord;

INLINE Chord chord(Real enter, Real leave)
{
    Chord result = {enter, leave};
    return result;
}

INLINE Chord chord_overlap(Chord a, Chord b)
{
    Chord both = chord(vmax(a.enter, b.enter), vmin(a.leave, b.leave));
    return both.enter <= both.leave ? both : chord(NO_DEPTH, -NO_DEPTH);
}

/* For two parts of one convex solid. */
INLINE Chord chord_union(Chord a, Chord b)
{
    return chord(vmin(a.enter, b.enter), vmax(a.leave, b.leave));
}

/* Through |x| <= half_size. */
INLINE Chord slab_chord(Real from, Real along, Real half_size)
{
    Real reciprocal = finite_inverse(along);
    Real a = (-half_size - from) * reciprocal;
    Real b = (half_size - from) * reciprocal;
    return chord(vmin(a, b), vmax(a, b));
}

/* Through a sphere at the origin or, with one coordinate of both vectors zeroed, through an endless
 * cylinder. Working from the nearest point avoids the cancellation in the quadratic formula. */
INLINE Chord round_chord(Vec3 from, Vec3 along, Real radius)
{
    Real reciprocal = inverse(square(along) + REAL(1e-20));
    Real middle = -dot3(from, along) * reciprocal;
    Real spare = radius * radius - square(add_scaled(from, along, middle));
    if (spare < 0) {
        return chord(NO_DEPTH, -NO_DEPTH);
    }
    Real reach = vsqrt(spare * reciprocal);
    return chord(middle - reach, middle + reach);
}

INLINE Chord upright_chord(Vec3 from, Vec3 along, Real radius)
{
    return round_chord(vec3(from.x, 0, from.z), vec3(along.x, 0, along.z), radius);
}

INLINE Chord box_chord(Vec3 from, Vec3 along, Vec3 half_size)
{
    return chord_overlap(chord_overlap(slab_chord(from.x, along.x, half_size.x),
                                       slab_chord(from.y, along.y, half_size.y)),
                         slab_chord(from.z, along.z, half_size.z));
}

INLINE Chord capsule_chord(Vec3 from, Vec3 along, Real half_length, Real radius)
{
    Chord end = round_chord(vec3(from.x - half_length, from.y, from.z), along, radius);
    if (half_length == 0) {
        return end;
    }
    Chord other_end = round_chord(vec3(from.x + half_length, from.y, from.z), along, radius);
    Chord tube = round_chord(vec3(0, from.y, from.z), vec3(0, along.y, along.z), radius);
    return chord_union(chord_union(end, other_end),
                       chord_overlap(tube, slab_chord(from.x, along.x, half_length)));
}

/* A camera that is inside a solid sees its surface from within. */
INLINE Real first_crossing(Chord inside, Real near_plane)
{
    Real depth = inside.enter >= near_plane ? inside.enter : inside.leave;
    return depth >= near_plane ? depth : NO_DEPTH;
}

/* A table's bed is a box less its six holes. */
INLINE Real bed_depth(GLOBAL const Table *table, Vec3 from, Vec3 along, Vec3 half_size,
                      Real near_plane)
{
    Chord box = box_chord(from, along, half_size);
    Chord faces = box;
    Real wall = NO_DEPTH;
    for (int k = 0; k < POCKETS && box.enter <= box.leave; ++k) {
        Vec3 center = vec3(table->pockets[k][0], 0, table->pockets[k][1]);
        Chord hole = upright_chord(sub(from, center), along, table->pocket_radii[k]);
        faces.enter = box.enter > hole.enter && box.enter < hole.leave ? -NO_DEPTH : faces.enter;
        faces.leave = box.leave > hole.enter && box.leave < hole.leave ? -NO_DEPTH : faces.leave;
        Real depth = first_crossing(hole, vmax(near_plane, box.enter));
        wall = depth <= box.leave ? vmin(wall, depth) : wall;
    }
    return vmin(first_crossing(faces, near_plane), wall);
}

INLINE GLOBAL const Table *table_of_scene(const Buffers *buffers, int scene)
{
    return buffers->tables + buffers->scene_ints[scene].table;
}

/* Where a pixel's ray first crosses a shape's surface, beyond the near plane. */
INLINE Real shape_depth(const Buffers *buffers, int scene, GLOBAL const ViewShape *view, Vec3 ray)
{
    Real near_plane = buffers->pinholes[scene].near_plane;
    Vec3 from = splat3(view->eye);
    Vec3 along = onto_axes(view->axes, ray);
    Vec3 half_size = splat3(view->half_size);
    switch ((Shape)(int)view->shape) {
    case SHAPE_PLANE:
        return first_crossing(chord(-from.y * finite_inverse(along.y), NO_DEPTH), near_plane);
    case SHAPE_CAPSULE:
        return first_crossing(capsule_chord(from, along, half_size.x, view->radius), near_plane);
    case SHAPE_BOX:
        return first_crossing(box_chord(from, along, half_size), near_plane);
    case SHAPE_CYLINDER:
        return first_crossing(chord_overlap(upright_chord(from, along, half_size.x),
                                            slab_chord(from.y, along.y, half_size.y)),
                              near_plane);
    case SHAPE_TABLE:
        return bed_depth(table_of_scene(buffers, scene), from, along, half_size, near_plane);
    case SHAPE_MESH:
        break;
    }
    return NO_DEPTH;
}
