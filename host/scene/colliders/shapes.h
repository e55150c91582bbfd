/* What the host knows of each collider shape: how a definition becomes the kernels' Collider, and
 * the triangles of its surface. All else about a shape follows from those, and from its signed
 * distance in kernels/colliders/shapes.h. */
#pragma once

#include "backend/buffers.h"
#include "backend/host_lanes.h"
#include "baize/scene.h"

#include "kernels/colliders/shapes.h"

/* A collider before any path has moved it. */
typedef struct RestCollider {
    Collider collider;
    double middle[3]; /* what it turns about, unless its path says otherwise */
} RestCollider;

RestCollider collider_at_rest(const BaizeScene *scene, const BaizeColliderDef *def);

/* From the collider's middle to the kernels' centre, which differs only for a plane. */
static inline Vec3 collider_center_offset(const RestCollider *rest)
{
    return add(sub(splat3(rest->collider.center), splat3(rest->middle)),
               splat3(rest->collider.center_low));
}

#define SHAPE_SIDES 32 /* at least, round a surface of revolution */
#define SHAPE_RINGS 18 /* at most, along it */
#define SHAPE_VERTICES (SHAPE_SIDES * SHAPE_RINGS)

/* Triangles that are wound outward, with their vertices on a shape's surface. */
typedef struct ShapeMesh {
    uint32_t vertex_count;
    uint32_t corner_count;
    Vec3 vertices[SHAPE_VERTICES]; /* from the centre, along the collider's axes */
    uint32_t corners[6 * SHAPE_VERTICES];
} ShapeMesh;

/* A surface of revolution gets enough sides for their chords to be within `tolerance` of it, in
 * metres, or as many as fit. The mesh is empty for a plane, a table and a mesh collider. */
void shape_tessellate(const Collider *collider, double tolerance, ShapeMesh *mesh);

/* Where a point in a collider's own axes is in the world. */
static inline Vec3 collider_point(const Collider *collider, Vec3 local)
{
    Vec3 p = add(splat3(collider->center), splat3(collider->center_low));
    p = add_scaled(p, splat3(collider->axes[0]), local.x);
    p = add_scaled(p, splat3(collider->axes[1]), local.y);
    return add_scaled(p, splat3(collider->axes[2]), local.z);
}

/* From rad/s^2 under Earth's gravity. */
static inline double spin_friction_of(double spin_decay)
{
    return spin_decay / 9.81;
}
