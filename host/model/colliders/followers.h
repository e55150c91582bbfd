/* Pins that follow a collider. Each pinned particle becomes an extra posed point of the collider,
 * computed here for every frame of its point cache.
 *
 * A particle keeps its offset from the closest point of the surface. That offset amplifies any
 * noise in the local rotation, so the rotation is fitted (by shape matching) to a region of the
 * surface that is wider than the offset is long. */
#pragma once

#include "model/model.h"

/* Call it after mesh_colliders_add. */
BaizeStatus followers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
