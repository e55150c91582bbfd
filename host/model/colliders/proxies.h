/* Proxies: the mesh colliders through which analytic colliders meet the edges and faces of cloth.
 * Particles and balls meet the exact shape.
 *
 * A capsule's proxy is its axis and a sphere's is its centre, and these touch at the radius. Any
 * other shape's is its tessellation. */
#pragma once

#include "backend/host_lanes.h"
#include "model/model.h"

/* It is empty if the collider needs none, as it cannot reach between the particles of any cloth. */
void proxy_create(const BaizeScene *scene, uint32_t collider, ShapeMesh *proxy);

/* The age in ticks until which some cloth is on its way out of the collider; 0 if none is. */
double proxy_depenetration_end(const Model *model, const MeshCollider *proxy);
