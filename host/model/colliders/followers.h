/* Pins that follow a collider. Each of their particles becomes one more point that the collider
 * carries, worked out here for every frame of its cache.
 *
 * A particle keeps its offset from the nearest point of the skin. The offset is a lever on whatever
 * turns it, so it turns with a region of skin that is wider than the lever is long, by the rotation
 * that fits that region best (shape matching). */
#pragma once

#include "model/model.h"

/* After the mesh colliders. */
BaizeStatus followers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
