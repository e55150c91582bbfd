/* Proxies: the meshes through which analytic colliders touch the edges and faces of cloth.
 * Particles and balls collide with the exact shape.
 *
 * A capsule's proxy is its axis and a sphere's is its centre, both inflated by the radius. Any
 * other shape's proxy is its tessellation, which is finer for thinner cloth. */
#pragma once

#include "backend/host_lanes.h"
#include "model/model.h"

/* False if the collider is too blunt to poke between any cloth's particles. */
bool proxy_is_needed(const BaizeScene *scene, const Collider *shape);

/* The proxy is empty if none is needed. */
void proxy_create(const BaizeScene *scene, uint32_t collider, ShapeMesh *proxy);

/* The time in ticks until which some cloth is leaving the collider; 0 if none starts in it. */
double proxy_depenetration_end(const Model *model, const MeshCollider *proxy);
