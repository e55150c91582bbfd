/* Depenetration: how a cloth that starts inside analytic colliders gets out.
 *
 * Pushing each particle to its nearest surface would stretch a sheet through the middle of a sphere
 * in its own plane. So the whole sheet exits in one direction, the shortest of a few candidates,
 * and a sheet with no pins is translated rigidly. Cloth that wraps a collider, like a tight sleeve,
 * or is pierced by one, has no short exit and gets no direction. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus depenetration_add(Model *model, const Sheet *sheet, BaizeError *error);
/* The whole of that translation, for a cloth of half thickness `radius` that is put among posed
 * colliders later. It is zero if the cloth has no short exit, or is hardly inside. */
Vec3 depenetration_lift(const BaizeMeshDef *mesh, double radius, const Collider *colliders,
                        int collider_count, Vec3 gravity);
