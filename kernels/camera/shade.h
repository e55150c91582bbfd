/* The colour of a pixel: diffuse light from the sky, the sun and a lamp at the camera, with no
 * shadows. Colours stay in sRGB, which is taken to have a gamma of 2. */
#pragma once

#include "kernels/camera/rays.h"

#define BACKDROP_COLOR 0xE4E3E0
#define RAIL_COLOR 0x6A3A20

/* cos 30 degrees. A collider's vertex normal that is farther from a face's is at a crease. */
#define SMOOTH_COSINE REAL(0.866)

typedef struct Spot {
    Vec3 color;  /* 0 to 255 */
    Vec3 normal; /* a unit vector in camera space, on either side */
} Spot;

INLINE Vec3 unpack_color(int color)
{
    return vec3((Real)(color >> 16 & 255), (Real)(color >> 8 & 255), (Real)(color & 255));
}

INLINE int color_byte(Real value)
{
    return (int)(vmin(vmax(value, 0), 255) + REAL(0.5));
}

/* A level surface that is seen from above has about its own colour. */
INLINE int lit_color(GLOBAL const Pinhole *pinhole, Spot spot, Vec3 ray)
{
    Real facing = dot3(spot.normal, ray) * vrsqrt(square(ray));
    Vec3 normal = scale(spot.normal, facing > 0 ? -1 : 1);
    Real light = REAL(0.24) + REAL(0.1) * dot3(normal, splat3(pinhole->sky)) +
                 REAL(0.55) * vmax(dot3(normal, splat3(pinhole->sun)), 0) +
                 REAL(0.25) * vabs(facing);
    Vec3 color = scale(spot.color, vsqrt(light));
    return color_byte(color.x) << 16 | color_byte(color.y) << 8 | color_byte(color.z);
}

/* Of period 2, from 1 at even numbers to 0 at odd ones. */
INLINE Real triangle_wave(Real x)
{
    x = vmin(vabs(x), REAL(1e7));
    return vabs(x - 2 * (Real)(int)(x * REAL(0.5)) - 1);
}

/* A square wave of -1 and 1, averaged over a pixel so that fine squares do not alias. `places` has
 * the coordinate at the corners, and the others are the weights at the pixel and its neighbours. */
INLINE Real filtered_stripes(Vec3 places, Vec3 here, Vec3 beside, Vec3 below)
{
    Real place = dot3(places, here);
    Real width = vabs(dot3(places, beside) - place) + vabs(dot3(places, below) - place);
    Real reach = vmin(vmax(REAL(0.5) * width, REAL(0.01)), 1);
    return (triangle_wave(place + reach) - triangle_wave(place - reach)) * inverse(2 * reach);
}

INLINE Vec3 barycentric(Facet facet, Vec3 ray)
{
    Vec3 weights = facet_weights(facet, ray);
    return flush_tiny3(scale(weights, finite_inverse(total_of(weights))));
}

INLINE Vec3 checker_places(GLOBAL const RenderTriangle *triangle, int axis)
{
    return scale(vec3((Real)triangle->checker[0][axis], (Real)triangle->checker[1][axis],
                      (Real)triangle->checker[2][axis]),
                 REAL(1.0) / CHECKER_UNITS);
}

/* The fraction of the pixel that pale squares cover. */
INLINE Real checker_fraction(GLOBAL const RenderTriangle *triangle, Facet facet, Vec3 here,
                             Vec3 ray, Real pixel_size)
{
    Vec3 beside = barycentric(facet, vec3(ray.x + pixel_size, ray.y, 1));
    Vec3 below = barycentric(facet, vec3(ray.x, ray.y + pixel_size, 1));
    return REAL(0.5) - REAL(0.5) *
                           filtered_stripes(checker_places(triangle, 0), here, beside, below) *
                           filtered_stripes(checker_places(triangle, 1), here, beside, below);
}

/* A vertex's normal, on the side of the face's. */
INLINE Vec3 corner_normal(const Buffers *buffers, int vertex, Vec3 face, Real least_cosine)
{
    Vec3 normal = splat3(buffers->view_vertices[vertex].normal);
    Real cosine = dot3(normal, face);
    return vabs(cosine) > least_cosine ? scale(normal, cosine < 0 ? -1 : 1) : face;
}

INLINE Spot triangle_spot(const Buffers *buffers, int index, Vec3 ray)
{
    GLOBAL const RenderTriangle *triangle = buffers->render_triangles + index;
    RenderObject object = buffers->render_objects[triangle->object];
    Facet facet = facet_at(buffers, index);
    Vec3 face = normalize3(facet_area(facet));
    Vec3 weights = barycentric(facet, ray);
    Real least = object.kind == RENDER_CLOTH ? 0 : SMOOTH_COSINE;
    Vec3 normal = scale(corner_normal(buffers, triangle->vertices[0], face, least), weights.x);
    normal =
        add_scaled(normal, corner_normal(buffers, triangle->vertices[1], face, least), weights.y);
    normal =
        add_scaled(normal, corner_normal(buffers, triangle->vertices[2], face, least), weights.z);
    Spot spot = {unpack_color(object.kind == RENDER_TABLE ? RAIL_COLOR : object.color),
                 normalize3(normal)};
    if (object.kind == RENDER_CLOTH) {
        Real pale = checker_fraction(triangle, facet, weights, ray,
                                     buffers->pinholes[object.scene].pixel_size);
        spot.color =
            add_scaled(spot.color, add_scaled(vec3(14, 14, 14), spot.color, REAL(0.08)), pale);
        /* The back is duller, so that a fold reads as one. */
        spot.color = add_scaled(spot.color, sub(vec3(174, 170, 162), spot.color),
                                dot3(face, ray) > 0 ? REAL(0.33) : 0);
    }
    return spot;
}

INLINE Vec3 bed_normal(GLOBAL const Table *table, Vec3 p, Vec3 half_size)
{
    Surface nearest = box_surface(p, half_size);
    for (int k = 0; k < POCKETS; ++k) {
        Surface wall =
            sphere_surface(vec3(p.x - table->pockets[k][0], 0, p.z - table->pockets[k][1]),
                           table->pocket_radii[k], nearest.normal);
        nearest = vabs(wall.gap) < vabs(nearest.gap) ? wall : nearest;
    }
    return nearest.normal;
}

/* At a point of its surface, and in its own axes. */
INLINE Vec3 shape_normal(const Buffers *buffers, int scene, GLOBAL const ViewShape *view, Vec3 p)
{
    Vec3 half_size = splat3(view->half_size);
    switch ((Shape)(int)view->shape) {
    case SHAPE_CAPSULE:
        return normalize3(vec3(p.x - clamped(p.x, half_size.x), p.y, p.z));
    case SHAPE_BOX:
        return box_surface(p, half_size).normal;
    case SHAPE_CYLINDER:
        return cylinder_surface(p, half_size.x, half_size.y).normal;
    case SHAPE_TABLE:
        return bed_normal(table_of_scene(buffers, scene), p, half_size);
    case SHAPE_PLANE:
    case SHAPE_MESH:
        break;
    }
    return vec3(0, 1, 0);
}

INLINE Spot shape_spot(const Buffers *buffers, int index, Vec3 ray, Real depth)
{
    RenderObject object = buffers->render_objects[index];
    GLOBAL const ViewShape *view = buffers->view_shapes + index;
    Vec3 p = flush_tiny3(add_scaled(splat3(view->eye), onto_axes(view->axes, ray), depth));
    Vec3 own = shape_normal(buffers, object.scene, view, p);
    Vec3 normal = add_scaled(scale(splat3(view->axes[0]), own.x), splat3(view->axes[1]), own.y);
    Spot spot = {unpack_color(object.color), add_scaled(normal, splat3(view->axes[2]), own.z)};
    return spot;
}
