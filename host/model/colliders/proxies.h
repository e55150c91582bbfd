/* Proxies: the mesh colliders through which boxes, capsules and spheres meet the edges and faces of
 * cloth.
 *
 * That of a box is its mesh. That of a capsule is its axis, and that of a sphere its centre, which
 * touch at the radius. Particles and balls meet the shape itself. */
#pragma once

#include "backend/host_lanes.h"
#include "model/model.h"

#define BOX_TRIANGLES 12

/* Three vertices for each, wound outward. The third side of each is a diagonal of a face. */
extern const uint32_t BOX_CORNERS[3 * BOX_TRIANGLES];

/* 0 if the collider needs no proxy, as it cannot reach between the particles of any cloth. */
uint32_t proxy_vertex_count(const BaizeScene *scene, uint32_t collider);

/* From the collider's centre, along its axes. */
Vec3 proxy_vertex(const Collider *collider, uint32_t vertex);

/* The age in ticks until which some cloth is on its way out of the collider; 0 if none is. */
double proxy_depenetration_end(const Model *model, const MeshCollider *proxy);
