/* The way out for a sheet that starts in colliders.
 *
 * The nearest surface differs from particle to particle: a sheet through the middle of a sphere
 * would be pulled outwards in its own plane. So a sheet leaves them all in one direction, whichever
 * of a few is shortest, and one that has no pins is carried out whole. Cloth that wraps a collider,
 * like a tight sleeve, or is pierced by one, has no short way out and gets no such direction. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus depenetration_add(Model *model, const Sheet *sheet, BaizeError *error);
